#include "pprof/debug_info.h"

#include "pprof/dwarf_names.h"
#include "pprof/elf_file.h"
#include "pprof/line_table.h"
#include "util/prefix.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

/* A function's code, or one inlined copy of it. */
struct scope {
    Dwarf_Die die;
    uint32_t caller; /* the scope that it is inlined into, or RANGES_NONE */
};

struct unit {
    Dwarf_Die root; /* with split DWARF, the skeleton */
    bool indexed, is_cxx;
    VEC(struct scope) scopes;
    ranges extents; /* of scopes, ranked by depth */
    struct line_table lines;
    Dwarf_Files *files;
};

struct debug_info {
    Dwarf *dwarf;
    Elf_Data *line_section;
    uint64_t code_start;
    VEC(struct unit) units;
    ranges extents; /* of units */
    struct dwarf_names names;
    struct intern paths;
};

static const char *section_name(Elf *elf, Elf_Scn *section)
{
    size_t names;
    GElf_Shdr header;
    const char *name = NULL;
    if (elf_getshdrstrndx(elf, &names) == 0 && gelf_getshdr(section, &header))
        name = elf_strptr(elf, names, header.sh_name);
    return name ? name : "";
}

/* libdw inflates every compressed section that it knows at once, which is most of what a small
 * profile costs. The change is to our private mapping only. */
static void hide_unused_sections(Elf *elf)
{
    static const char *const unused[] = {".debug_loc",   ".debug_mac",     ".debug_pub",
                                         ".debug_frame", ".debug_aranges", NULL};
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_COMPRESSED))
            continue;
        const char *name = section_name(elf, section);
        header.sh_type = SHT_NOBITS;
        if (starts_with_any(name, unused))
            gelf_update_shdr(section, &header);
    }
}

/* libdw takes whatever file has the name of dwz's shared part, and a stale one gives wrong names.
 */
static bool has_right_alt_file(Dwarf *dwarf)
{
    const char *name;
    const void *bytes;
    ssize_t len = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &bytes);
    if (len <= 0)
        return true;
    struct build_id id;
    id.len = (size_t)len < sizeof id.bytes ? (size_t)len : sizeof id.bytes;
    memcpy(id.bytes, bytes, id.len);
    Dwarf *alt = dwarf_getalt(dwarf);
    return alt && elf_file_matches(dwarf_getelf(alt), &id);
}

/* Returns whether the entry has code. What the linker discarded is still described, at or near
 * address 0, from where it can reach over real code. */
static bool add_extents(const struct debug_info *info, ranges *set, Dwarf_Die *die, size_t item,
                        uint32_t rank)
{
    size_t before = set->len;
    Dwarf_Addr base, low, high;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &low, &high)) > 0;)
        if (low > 1 && low >= info->code_start)
            ranges_add(set, low, high, (uint32_t)item, rank);
    return set->len > before;
}

/* From the units themselves, since clang writes no .debug_aranges. */
static void list_units(struct debug_info *info)
{
    Dwarf_Die root;
    uint8_t type;
    for (Dwarf_CU *cu = NULL; dwarf_get_units(info->dwarf, cu, &cu, NULL, &type, &root, NULL) == 0;)
        if ((type == DW_UT_compile || type == DW_UT_skeleton) &&
            add_extents(info, &info->extents, &root, info->units.len, 0))
            VEC_PUSH(info->units, (struct unit){.root = root});
    ranges_sort(&info->extents);
}

/* Comes after libdw has inflated it. */
static Elf_Data *find_line_section(Elf *elf)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name = section_name(elf, section);
        if (strcmp(name, ".debug_line") == 0 || strcmp(name, ".zdebug_line") == 0)
            return elf_getdata(section, NULL);
    }
    return NULL;
}

struct debug_info *debug_info_open(Elf *elf)
{
    if (!elf)
        return NULL;
    hide_unused_sections(elf);
    struct debug_info *info = xcalloc(1, sizeof *info);
    info->code_start = elf_file_code_segment(elf).p_vaddr;
    info->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    info->line_section = find_line_section(elf);
    if (info->dwarf && has_right_alt_file(info->dwarf))
        list_units(info);
    if (info->units.len)
        return info;
    debug_info_close(info);
    return NULL;
}

void debug_info_close(struct debug_info *info)
{
    if (!info)
        return;
    for (size_t i = 0; i < info->units.len; i++) {
        free(info->units.at[i].scopes.at);
        free(info->units.at[i].extents.at);
        line_table_free(&info->units.at[i].lines);
    }
    free(info->units.at);
    free(info->extents.at);
    dwarf_names_free(&info->names);
    intern_free(&info->paths);
    dwarf_end(info->dwarf);
    free(info);
}

/* Goes into every entry: a lambda's code is described in a type in a function that may have none.
 */
static void index_scopes(const struct debug_info *info, struct unit *unit, Dwarf_Die *parent,
                         uint32_t enclosing, uint32_t depth)
{
    Dwarf_Die die;
    if (depth > DWARF_MAX_DEPTH || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        uint32_t scope = tag == DW_TAG_subprogram ? RANGES_NONE : enclosing;
        bool inlined = tag == DW_TAG_inlined_subroutine && enclosing != RANGES_NONE;
        if ((tag == DW_TAG_subprogram || inlined) &&
            add_extents(info, &unit->extents, &die, unit->scopes.len, depth)) {
            VEC_PUSH(unit->scopes, (struct scope){die, scope});
            scope = (uint32_t)unit->scopes.len - 1;
        }
        index_scopes(info, unit, &die, scope, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static void index_lines(const struct debug_info *info, struct unit *unit)
{
    const Elf_Data *section = info->line_section;
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    if (section && section->d_buf && dwarf_getsrcfiles(&unit->root, &unit->files, NULL) == 0 &&
        dwarf_formudata(dwarf_attr(&unit->root, DW_AT_stmt_list, &attribute), &offset) == 0 &&
        offset < section->d_size)
        line_table_load(&unit->lines, (const char *)section->d_buf + offset,
                        section->d_size - offset, info->code_start);
}

static void index_unit(const struct debug_info *info, struct unit *unit)
{
    Dwarf_Die split = {0};
    dwarf_cu_info(unit->root.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    Dwarf_Die *root = split.addr ? &split : &unit->root;
    int language = dwarf_srclang(root);
    unit->is_cxx = language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
                   language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
    index_scopes(info, unit, root, RANGES_NONE, 0);
    ranges_sort(&unit->extents);
    index_lines(info, unit);
    unit->indexed = true;
}

static const char *full_path(struct debug_info *info, struct unit *unit, size_t number)
{
    const char *file = dwarf_filesrc(unit->files, number, NULL, NULL);
    Dwarf_Attribute attribute;
    const char *dir = dwarf_formstring(dwarf_attr(&unit->root, DW_AT_comp_dir, &attribute));
    if (!file || file[0] == '/' || !dir || dir[0] != '/')
        return file;
    while (strncmp(file, "./", 2) == 0)
        file += 2;
    char *path = xformat("%s/%s", dir, file);
    size_t index = intern_add_str(&info->paths, path);
    free(path);
    return info->paths.keys.at[index].data;
}

static struct source_frame position_at(struct debug_info *info, struct unit *unit, uint64_t address)
{
    const struct line_row *row = line_table_find(&unit->lines, address);
    if (!row)
        return (struct source_frame){0};
    return (struct source_frame){.file = full_path(info, unit, row->file), .line = (int)row->line};
}

static struct source_frame position_of_call(struct debug_info *info, struct unit *unit,
                                            Dwarf_Die *inlined)
{
    struct source_frame frame = {0};
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &number) == 0)
        frame.line = (int)number;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &number) == 0)
        frame.file = full_path(info, unit, number);
    return frame;
}

void debug_info_find(struct debug_info *info, uint64_t address, source_frames *frames)
{
    uint32_t index = ranges_find(&info->extents, address);
    if (index == RANGES_NONE)
        return;
    struct unit *unit = &info->units.at[index];
    if (!unit->indexed)
        index_unit(info, unit);

    struct source_frame frame = position_at(info, unit, address);
    index = ranges_find(&unit->extents, address);
    if (index == RANGES_NONE)
        VEC_PUSH(*frames, frame);
    for (; index != RANGES_NONE; index = unit->scopes.at[index].caller) {
        Dwarf_Die *die = &unit->scopes.at[index].die;
        frame.name = dwarf_names_function(die);
        if (unit->is_cxx && frame.name && !is_mangled(frame.name))
            frame.qualified_name = dwarf_names_qualified(&info->names, die);
        dwarf_decl_line(die, &frame.start_line);
        VEC_PUSH(*frames, frame);
        frame = position_of_call(info, unit, die);
    }
}
