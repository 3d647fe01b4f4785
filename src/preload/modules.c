#include "preload/modules.h"

#include "preload/memory.h"
#include "preload/notes.h"
#include "preload/text.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MOST_IDS = 1 << (64 - DUMP_MODULE_SHIFT) };

static struct module *_Atomic modules;
static _Atomic uint64_t last_id;

static bool find_segments(struct module *module, const struct dl_find_object *object)
{
    if (module->info.is_program) {
        module->segments = (const void *)getauxval(AT_PHDR);
        module->segment_count = (ElfW(Half))getauxval(AT_PHNUM);
        return true;
    }
    /* Of a file with holes between its segments, the loader gives just the one segment. */
    const ElfW(Ehdr) *header = object->dlfo_map_start;
    if ((uintptr_t)header != module->info.bias && module->info.bias &&
        memory_try(&(struct span){0}, module->info.bias) &&
        !memcmp((const void *)module->info.bias, ELFMAG, SELFMAG))
        header = (const void *)module->info.bias;
    if (memcmp(header, ELFMAG, SELFMAG) != 0)
        return false;
    module->segments = (const void *)((const char *)header + header->e_phoff);
    module->segment_count = header->e_phnum;
    return true;
}

static void read_build_id(struct dump_module *info, const ElfW(Phdr) * segment)
{
    size_t len;
    const void *id = notes_find(info->bias, segment, "GNU", NT_GNU_BUILD_ID, &len);
    if (id && len <= sizeof info->build_id) {
        memcpy(info->build_id, id, len);
        info->build_id_len = (uint32_t)len;
    }
}

static void read_segments(struct module *module)
{
    struct dump_module *info = &module->info;
    uint64_t mask = getauxval(AT_PAGESZ) - 1;
    for (int i = 0; i < module->segment_count; i++) {
        const ElfW(Phdr) *segment = &module->segments[i];
        if (segment->p_type == PT_NOTE)
            read_build_id(info, segment);
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) && !info->limit) {
            info->start = (info->bias + segment->p_vaddr) & ~mask;
            info->limit = (info->bias + segment->p_vaddr + segment->p_filesz + mask) & ~mask;
            info->file_offset = segment->p_offset & ~mask;
        }
    }
}

/* The kernel's name for the file holds after a chdir, which the loader's may not. */
static void find_path(const struct module *module, char *path, size_t size)
{
    char space[64];
    struct text link = TEXT_IN(space);
    text_add(&link, "/proc/self/map_files/");
    text_add_number(&link, module->info.start, 16);
    text_add(&link, "-");
    text_add_number(&link, module->info.limit, 16);
    ssize_t len = readlink(link.start, path, size - 1);
    if (len <= 0 && module->info.is_program)
        len = readlink("/proc/self/exe", path, size - 1);
    if (len > 0 && (size_t)len < size - 1) {
        static const char gone[] = " (deleted)";
        size_t kept = (size_t)len - (sizeof gone - 1);
        bool deleted = (size_t)len >= sizeof gone && !memcmp(path + kept, gone, sizeof gone - 1);
        path[deleted ? kept : (size_t)len] = '\0';
        return;
    }
    struct text whole = {path, 0, size};
    bool vdso = module->info.start == getauxval(AT_SYSINFO_EHDR);
    text_add(&whole, vdso ? "[vdso]" : module->loaded_as);
}

static const struct module *add(const struct module *found)
{
    enum { PATH_ROOM = 1024 };
    size_t name_size = strlen(found->loaded_as) + 1;
    struct module *module = arena_alloc(sizeof *module + PATH_ROOM + 2 * name_size);
    if (!module)
        return NULL;
    *module = *found;
    module->loaded_as = memcpy(module->path + PATH_ROOM + name_size, found->loaded_as, name_size);
    find_path(module, module->path, PATH_ROOM + name_size);
    module->info.id = ++last_id;
    module->next = modules;
    while (!atomic_compare_exchange_weak(&modules, &module->next, module))
        continue;
    return module;
}

static bool is_same(const struct module *a, const struct module *b)
{
    return a->info.start == b->info.start && a->info.limit == b->info.limit &&
           a->segment_count == b->segment_count && !strcmp(a->loaded_as, b->loaded_as) &&
           !memcmp(a->info.build_id, b->info.build_id, sizeof a->info.build_id);
}

const struct module *modules_find(uintptr_t address)
{
    struct dl_find_object object;
    if (_dl_find_object((void *)address, &object) != 0)
        return NULL;
    const struct link_map *map = object.dlfo_link_map;
    struct module found = {
        .info = {.bias = map->l_addr, .is_program = !map->l_prev && !*map->l_name},
        .loaded_as = map->l_name};
    if (!find_segments(&found, &object))
        return NULL;
    read_segments(&found);
    for (const struct module *module = modules; module; module = module->next)
        if (is_same(module, &found))
            return module;
    return add(&found);
}

const struct module *modules_first(void)
{
    return modules;
}

uint64_t modules_frame(uintptr_t address)
{
    const struct module *module = modules_find(address);
    uint64_t id = module && module->info.id < MOST_IDS ? module->info.id : 0;
    return DUMP_FRAME_ADDRESS(address) | id << DUMP_MODULE_SHIFT;
}
