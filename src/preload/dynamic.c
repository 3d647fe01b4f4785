#include "preload/dynamic.h"

#include "preload/notes.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct object {
    uintptr_t bias;
    const ElfW(Dyn) * dynamic;
};

static struct object object_of(const struct dl_phdr_info *info)
{
    struct object object = {info->dlpi_addr, NULL};
    for (int i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
            object.dynamic = (const void *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
    return object;
}

static uintptr_t value_of(struct object object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object.dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader relocates these entries, except where the section is read-only. */
static const void *table_of(struct object object, ElfW(Sxword) tag)
{
    uintptr_t address = value_of(object, tag);
    return (const void *)(address && address < object.bias ? address + object.bias : address);
}

/* Narrows the symbol table to the run [first, end) where the name must be, if anywhere. */
static void candidates(struct object object, const char *name, uint32_t *first, uint32_t *end)
{
    const uint32_t *gnu = table_of(object, DT_GNU_HASH);
    const uint32_t *sysv = table_of(object, DT_HASH);
    *first = 0;
    *end = !gnu && sysv ? sysv[1] : 0;
    if (!gnu || !gnu[0])
        return;
    uint32_t hash = 5381;
    for (const char *c = name; *c; c++)
        hash = hash * 33 + (unsigned char)*c;
    const uint32_t *buckets = gnu + 4 + gnu[2] * (sizeof(ElfW(Addr)) / 4);
    const uint32_t *chains = buckets + gnu[0];
    *first = *end = buckets[hash % gnu[0]];
    while (*first && !(chains[(*end)++ - gnu[1]] & 1))
        continue;
}

static void *find_function(struct object object, const char *name)
{
    const ElfW(Sym) *symbols = table_of(object, DT_SYMTAB);
    const char *names = table_of(object, DT_STRTAB);
    uint32_t i, end;
    candidates(object, name, &i, &end);
    for (; i < end; i++)
        if (symbols[i].st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
            !strcmp(names + symbols[i].st_name, name))
            return (void *)(object.bias + symbols[i].st_value);
    return NULL;
}

struct search {
    const char *name, *file;
    void *found;
    bool past_shim;
};

static int search_after_shim(struct dl_phdr_info *info, size_t size, void *arg)
{
    (void)size;
    struct search *search = arg;
    if (!search->past_shim) {
        search->past_shim = info->dlpi_addr == (uintptr_t)__ehdr_start;
        return 0;
    }
    search->file = info->dlpi_name;
    search->found = find_function(object_of(info), search->name);
    return search->found != NULL;
}

void *dynamic_find_next(const char *name, const char **file)
{
    struct search search = {.name = name};
    if (dl_iterate_phdr(search_after_shim, &search))
        *file = search.file;
    return search.found;
}

static int search_before_shim(struct dl_phdr_info *info, size_t size, void *arg)
{
    (void)size;
    struct search *search = arg;
    if (info->dlpi_addr == (uintptr_t)__ehdr_start)
        return 1;
    search->found = find_function(object_of(info), search->name);
    return search->found != NULL;
}

bool dynamic_defined_before_shim(const char *name)
{
    struct search search = {.name = name};
    dl_iterate_phdr(search_before_shim, &search);
    return search.found != NULL;
}

static int search_notes(struct dl_phdr_info *info, size_t size, void *arg)
{
    (void)size;
    struct search *search = arg;
    for (int i = 0; i < info->dlpi_phnum && !search->found; i++)
        search->found = (void *)notes_find(info->dlpi_addr, &info->dlpi_phdr[i], search->name, -1,
                                           &(size_t){0});
    return 1; /* the program comes first */
}

bool dynamic_program_has_note(const char *owner)
{
    struct search search = {.name = owner};
    dl_iterate_phdr(search_notes, &search);
    return search.found != NULL;
}

struct span dynamic_loader;
size_t dynamic_own_tls_modules = 1;

void dynamic_start(void)
{
    struct dl_find_object loader;
    if (_dl_find_object((void *)_r_debug.r_brk, &loader) == 0)
        dynamic_loader =
            (struct span){(uintptr_t)loader.dlfo_map_start,
                          (uintptr_t)loader.dlfo_map_end - (uintptr_t)loader.dlfo_map_start};
}

static int count_tls_module(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(size_t *)count += info->dlpi_tls_modid != 0;
    return 0;
}

void *dynamic_open(const char *name, int flags)
{
    size_t before = 0, after = 0;
    dl_iterate_phdr(count_tls_module, &before);
    void *library = dlopen(name, flags);
    if (!library)
        dlerror(); /* the program must not find our failure there */
    dl_iterate_phdr(count_tls_module, &after);
    dynamic_own_tls_modules += after - before;
    return library;
}

/* The page stays writable: it may hold the library's data too. */
static bool overwrite(void **slot, void *value)
{
    uintptr_t page = (uintptr_t)getpagesize();
    if (mprotect((void *)((uintptr_t)slot & ~(page - 1)), page, PROT_READ | PROT_WRITE) != 0)
        return false;
    *slot = value;
    return true;
}

static bool redirect_in(struct object object, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag,
                        const struct redirect *redirects)
{
    const ElfW(Rela) *relocations = table_of(object, table_tag);
    const ElfW(Sym) *symbols = table_of(object, DT_SYMTAB);
    const char *names = table_of(object, DT_STRTAB);
    size_t count = relocations ? value_of(object, size_tag) / sizeof *relocations : 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
        for (const struct redirect *redirect = redirects; redirect->name; redirect++)
            if (!strcmp(name, redirect->name) &&
                !overwrite((void **)(object.bias + relocations[i].r_offset), redirect->to))
                return false;
    }
    return true;
}

bool dynamic_redirect(void *library, const struct redirect *redirects)
{
    struct link_map *map;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0)
        return false;
    struct object object = {map->l_addr, map->l_ld};
    return redirect_in(object, DT_JMPREL, DT_PLTRELSZ, redirects) &&
           redirect_in(object, DT_RELA, DT_RELASZ, redirects);
}
