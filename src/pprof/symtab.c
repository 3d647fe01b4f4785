#include "pprof/symtab.h"

#include <string.h>

/* Among aliases, the name that a programmer would write: strdup before __strdup. */
static uint32_t rank_of(const GElf_Sym *symbol, const char *name)
{
    return 2 * (GELF_ST_BIND(symbol->st_info) != STB_LOCAL) + (name[0] != '_');
}

static void load_section(struct symtab *symtab, Elf *elf, Elf_Scn *section, size_t names_section)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        /* An IFUNC symbol is left out: it covers the resolver, not the function that it names. */
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
            continue;
        const char *name = elf_strptr(elf, names_section, symbol.st_name);
        if (!name || !*name)
            continue;
        ranges_add(&symtab->extents, symbol.st_value, symbol.st_value + symbol.st_size,
                   (uint32_t)symtab->names.len, rank_of(&symbol, name));
        VEC_PUSH(symtab->names, name);
    }
}

bool symtab_load(struct symtab *symtab, Elf *elf, GElf_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            load_section(symtab, elf, section, header.sh_link);
    ranges_sort(&symtab->extents);
    return symtab->extents.len > 0;
}

/* Not simply up to the first dot: Rust's and Go's names have dots of their own. */
static size_t length_without_suffix(const char *name)
{
    static const char *const suffixes[] = {".cold",      ".part.", ".isra.",     ".constprop.",
                                           ".lto_priv.", ".llvm.", ".localalias"};
    size_t len = strcspn(name, "@");
    for (const char *dot = name; (dot = strchr(dot + 1, '.')) && dot < name + len;) {
        for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
            size_t size = strlen(suffixes[i]);
            if (strncmp(dot, suffixes[i], size) == 0 && strchr(".0123456789", dot[size]))
                return (size_t)(dot - name);
        }
    }
    return len;
}

const char *symtab_find(struct symtab *symtab, uint64_t address)
{
    uint32_t index = ranges_find(&symtab->extents, address);
    if (index == RANGES_NONE)
        return NULL;
    const char *name = symtab->names.at[index];
    buf_set_len(&symtab->found, 0);
    buf_add(&symtab->found, name, length_without_suffix(name));
    return buf_str(&symtab->found);
}

void symtab_free(struct symtab *symtab)
{
    free(symtab->names.at);
    free(symtab->extents.at);
    buf_free(&symtab->found);
}
