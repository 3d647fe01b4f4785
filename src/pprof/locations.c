#include "pprof/locations.h"

#include "pprof/symbolizer.h"

/* The indexes of the locations in one file. */
typedef VEC(size_t) location_list;

static void add_lines(struct message *message, struct message_location *location,
                      const source_frames *frames)
{
    location->first_line = message->lines.len;
    location->line_count = frames->len;
    for (size_t i = 0; i < frames->len; i++) {
        const struct source_frame *frame = &frames->at[i];
        /* pprof demangles a name that equals the system name, and shows any other as it is. */
        string_id name = message_string(message, frame->name);
        struct message_function function = {
            .name = frame->qualified_name ? message_string(message, frame->qualified_name) : name,
            .system_name = name,
            .filename = message_string(message, frame->file),
            .start_line = frame->start_line,
        };
        VEC_PUSH(message->lines,
                 (struct message_line){message_function(message, function), frame->line});
    }
}

/* `go tool pprof` takes a mapping to start at its segment's address rounded down to the segment's
 * alignment, which may be more than a page. */
static void align_start(struct message_mapping *mapping, const GElf_Phdr *segment)
{
    uint64_t excess = segment->p_align ? mapping->start % segment->p_align : 0;
    if (excess <= mapping->file_offset) {
        mapping->start -= excess;
        mapping->file_offset -= excess;
    }
}

/* Files from different processes, or one unloaded and its successor, may have had the same
 * addresses, and pprof's source and disassembly views know code by address alone. */
static uint64_t choose_bias(const struct message *message, const struct message_mapping *mapping,
                            uint64_t bias)
{
    const uint64_t step = UINT64_C(1) << 30;
    bool overlaps = false;
    uint64_t top = 0;
    for (size_t i = 0; i < message->mappings.len; i++) {
        const struct message_mapping *other = &message->mappings.at[i];
        overlaps |= mapping->start + bias < other->limit && other->start < mapping->limit + bias;
        top = other->limit > top ? other->limit : top;
    }
    return overlaps ? (top / step + 1) * step : bias;
}

static void place_mapping(struct message *message, struct message_mapping mapping, uint64_t bias,
                          const location_list *list)
{
    /* A file may have more executable segments than the one that a dump describes. */
    for (size_t i = 0; i < list->len; i++)
        if (message->locations.at[list->at[i]].address >= mapping.limit)
            mapping.limit = message->locations.at[list->at[i]].address + 1;
    bias = choose_bias(message, &mapping, bias);
    mapping.start += bias;
    mapping.limit += bias;
    VEC_PUSH(message->mappings, mapping);
    for (size_t i = 0; i < list->len; i++) {
        message->locations.at[list->at[i]].mapping = message->mappings.len;
        message->locations.at[list->at[i]].address += bias;
    }
}

static void identify(struct message *message, struct message_mapping *mapping,
                     const struct model_file *file)
{
    /* pprof takes the first file that is neither a library nor in brackets for the main binary,
     * which a harness must not become. */
    bool bracket = file->is_hidden && mapping->has_functions;
    char *name = bracket ? xformat("[%s]", basename(file->path)) : xstrdup(file->path);
    mapping->filename = message_string(message, name);
    free(name);

    /* `go tool pprof` cannot read build ids, so for a mapping that has one it rejects every file in
     * PPROF_BINARY_PATH. Where such a file is needed, the id goes in a comment, hidden by its #. */
    char *id = build_id_hex(&file->build_id);
    if (mapping->has_functions) {
        mapping->build_id = message_string(message, id);
    } else if (*id) {
        char *comment = xformat("# build id of %s: %s", file->path, id);
        VEC_PUSH(message->comments, message_string(message, comment));
        free(comment);
    }
    free(id);
}

static void name_locations(struct message *message, struct message_mapping *mapping,
                           const struct model_file *file, const location_list *list,
                           strings *warnings)
{
    struct symbolizer symbolizer;
    symbolizer_open(&symbolizer, file->path, &file->build_id, warnings);
    bool all_named = true;
    for (size_t i = 0; i < list->len; i++) {
        struct message_location *location = &message->locations.at[list->at[i]];
        add_lines(message, location, symbolizer_find(&symbolizer, location->address));
        all_named &= location->line_count > 0;
    }
    /* Without this flag pprof names the addresses from whatever has the file's path by then. That
     * helps a stripped file only: it would undo our inlined frames, or read the wrong build. */
    mapping->has_functions = all_named || symbolizer.source != SYMBOLS_EXPORTED;
    mapping->has_debug_info = symbolizer.source == SYMBOLS_DWARF;
    align_start(mapping, &symbolizer.code_segment);
    symbolizer_close(&symbolizer);
}

static void add_file(struct message *message, const struct model_file *file,
                     const location_list *list, strings *warnings)
{
    struct message_mapping mapping = {.start = file->start,
                                      .limit = file->limit,
                                      .file_offset = file->file_offset,
                                      .has_functions = true};
    if (list->len)
        name_locations(message, &mapping, file, list, warnings);
    identify(message, &mapping, file);
    place_mapping(message, mapping, file->bias, list);
}

static size_t find_main(const struct profile *profile)
{
    for (size_t i = 0; i < profile->files.len; i++) {
        const struct model_file *file = &profile->files.at[i];
        if (profile->main_path ? strcmp(file->path, profile->main_path) == 0 : file->is_program)
            return i;
    }
    return INTERN_NONE;
}

void locations_build(const struct profile *profile, struct message *message, strings *warnings)
{
    location_list *lists = xcalloc(profile->files.len + 1, sizeof *lists);
    for (size_t i = 0; i < profile->places.keys.len; i++) {
        const struct model_place *place = (const void *)profile->places.keys.at[i].data;
        VEC_PUSH(message->locations, (struct message_location){.address = place->address});
        if (place->file != INTERN_NONE)
            VEC_PUSH(lists[place->file], i);
    }

    size_t main_file = find_main(profile);
    if (main_file != INTERN_NONE)
        add_file(message, &profile->files.at[main_file], &lists[main_file], warnings);
    else if (profile->main_path)
        add_file(message, &(struct model_file){.path = profile->main_path}, &(location_list){0},
                 warnings);
    for (size_t i = 0; i < profile->files.len; i++) {
        if (i != main_file && lists[i].len)
            add_file(message, &profile->files.at[i], &lists[i], warnings);
        free(lists[i].at);
    }
    free(lists);
}
