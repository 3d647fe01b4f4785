#include "runner/inspect.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern const ElfW(Ehdr) __ehdr_start;

struct section {
    Elf *elf;
    GElf_Shdr header;
    Elf_Data *data;
};

static bool open_section(Elf *elf, Elf_Scn *handle, struct section *out)
{
    out->elf = elf;
    return handle && gelf_getshdr(handle, &out->header) && (out->data = elf_getdata(handle, NULL));
}

static const char *string_in(const struct section *section, size_t offset)
{
    const char *text = elf_strptr(section->elf, section->header.sh_link, offset);
    return text ? text : "";
}

static bool defines_function(const GElf_Sym *symbol)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && (type == STT_FUNC || type == STT_GNU_IFUNC);
}

/* Absolute objects are the names of symbol versions. */
static bool defines_variable(const GElf_Sym *symbol)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
           (type == STT_OBJECT || type == STT_TLS);
}

static void add_export(const GElf_Sym *symbol, const char *name, struct inspection *out)
{
    /* Some linkers export these two from every file, and nothing looks them up. */
    if (!strcmp(name, "_init") || !strcmp(name, "_fini"))
        return;
    intern_add_str(&out->exports, name);
    if (GELF_ST_BIND(symbol->st_info) == STB_GLOBAL)
        intern_add_str(&out->strong, name);
}

static void read_symbols(const struct section *table, struct inspection *out)
{
    GElf_Sym symbol;
    bool dynamic = table->header.sh_type == SHT_DYNSYM;
    for (int i = 1; gelf_getsym(table->data, i, &symbol); i++) {
        const char *name = string_in(table, symbol.st_name);
        if (dynamic && symbol.st_shndx == SHN_UNDEF)
            intern_add_str(&out->imports, name);
        if (dynamic && (defines_function(&symbol) || defines_variable(&symbol)))
            add_export(&symbol, name, out);
        if (!defines_function(&symbol))
            continue;
        out->has_malloc |= !strcmp(name, "malloc");
        out->has_new |= !strcmp(name, "_Znwm");
        out->has_cxx_runtime |= !strcmp(name, "_ZSt15get_new_handlerv");
    }
}

/* Stripping or a prefix hides the name of a linked-in allocator, but not its messages. */
static bool holds_allocator(const Elf_Data *constants)
{
    /* Not in .rodata, or cbench would find them in itself. */
    static char messages[][40] __attribute__((section(".data"))) = {
        "<jemalloc>: Malformed conf string", "mimalloc: warning: ", "tcmalloc: allocation failed"};
    for (size_t i = 0; i < COUNT_OF(messages) && constants->d_buf; i++)
        if (memmem(constants->d_buf, constants->d_size, messages[i], strlen(messages[i])))
            return true;
    return false;
}

static void read_relocations(const struct section *table, struct inspection *out)
{
    struct section symbols;
    GElf_Rela relocation;
    GElf_Sym symbol;
    if (!open_section(table->elf, elf_getscn(table->elf, table->header.sh_link), &symbols) ||
        symbols.header.sh_type != SHT_DYNSYM)
        return;
    for (int i = 0; gelf_getrela(table->data, i, &relocation); i++) {
        if (!gelf_getsym(symbols.data, (int)GELF_R_SYM(relocation.r_info), &symbol))
            continue;
        if (defines_variable(&symbol))
            VEC_PUSH(out->own_variables, xstrdup(string_in(&symbols, symbol.st_name)));
        if (!defines_function(&symbol))
            continue;
        char *name = xstrdup(string_in(&symbols, symbol.st_name));
        VEC_PUSH(out->own_functions, name);
        /* Only the PLT's relocations name the section that they apply to. */
        if (table->header.sh_info && (!out->plt_sample || GELF_ST_BIND(symbol.st_info) != STB_WEAK))
            out->plt_sample = name;
    }
}

static void read_dynamic(const struct section *table, struct inspection *out)
{
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(table->data, i, &entry); i++)
        if (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE))
            out->is_library = false;
}

static void read_sections(Elf *elf, struct inspection *out)
{
    struct section section;
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *handle = NULL; (handle = elf_nextscn(elf, handle));) {
        if (!open_section(elf, handle, &section))
            continue;
        const char *name = elf_strptr(elf, names, section.header.sh_name);
        out->is_go |= name && !strcmp(name, ".go.buildinfo");
        out->has_malloc |= name && !strcmp(name, ".rodata") && holds_allocator(section.data);
        if (section.header.sh_type == SHT_DYNSYM || section.header.sh_type == SHT_SYMTAB)
            read_symbols(&section, out);
        else if (section.header.sh_type == SHT_RELA)
            read_relocations(&section, out);
        else if (section.header.sh_type == SHT_DYNAMIC)
            read_dynamic(&section, out);
    }
}

static int read_segments(Elf *elf, struct inspection *out, struct error *err)
{
    size_t size;
    const char *image = elf_rawfile(elf, &size);
    GElf_Phdr segment;
    for (int i = 0; image && gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_offset > size || segment.p_filesz > size - segment.p_offset)
            return error_set(err, "the file is cut short; build or copy it again");
        if (segment.p_type == PT_LOAD && segment.p_vaddr + segment.p_memsz > out->span)
            out->span = segment.p_vaddr + segment.p_memsz;
        if (segment.p_type == PT_INTERP && !out->interpreter)
            out->interpreter = xstrndup(image + segment.p_offset, segment.p_filesz);
    }
    return 0;
}

static int read_elf(Elf *elf, struct inspection *out, struct error *err)
{
    GElf_Ehdr header;
    if (!elf || elf_kind(elf) != ELF_K_ELF || !gelf_getehdr(elf, &header))
        return error_set(err, "not a shared library; build one with `cc -shared -fPIC`");
    if (header.e_machine != __ehdr_start.e_machine ||
        header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS])
        return error_set(err, "built for another architecture; rebuild it for this machine");
    out->is_library = header.e_type == ET_DYN;
    read_sections(elf, out);
    return read_segments(elf, out, err);
}

int inspect_file(const char *path, struct inspection *out, struct error *err)
{
    struct stat info;
    *out = (struct inspection){0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_set(err, "%s; check the path", strerror(errno));
    elf_version(EV_CURRENT);
    bool regular = fstat(fd, &info) == 0 && S_ISREG(info.st_mode);
    Elf *elf = regular ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
    int status = read_elf(elf, out, err);
    elf_end(elf);
    close(fd);
    return status;
}

enum file_kind inspect_kind(const char *path)
{
    struct stat info;
    char magic[SELFMAG];
    /* Merely opening a FIFO would be felt at its other end. */
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return FILE_NONE;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FILE_NONE;
    ssize_t len = read(fd, magic, SELFMAG);
    close(fd);
    if (len == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG))
        return FILE_ELF;
    return len >= 2 && !memcmp(magic, "\x1F\x8B", 2) ? FILE_GZIP : FILE_OTHER;
}

int inspect_check_overwrite(const char *path, struct error *err)
{
    if (inspect_kind(path) != FILE_ELF)
        return 0;
    return error_set(err,
                     "will not overwrite %s, which is a library or program; was the name of "
                     "the output file left out?",
                     path);
}

bool inspection_exports(const struct inspection *inspection, const char *name)
{
    return intern_find_str(&inspection->exports, name) != INTERN_NONE;
}

bool inspection_imports(const struct inspection *inspection, const char *name)
{
    return intern_find_str(&inspection->imports, name) != INTERN_NONE;
}

void inspection_free(struct inspection *inspection)
{
    intern_free(&inspection->exports);
    intern_free(&inspection->strong);
    intern_free(&inspection->imports);
    strings_free(&inspection->own_functions);
    strings_free(&inspection->own_variables);
    free(inspection->interpreter);
}
