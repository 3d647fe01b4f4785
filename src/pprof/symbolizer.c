#include "pprof/symbolizer.h"

#include <errno.h>

/* Returns why the file cannot be used, or NULL. */
static const char *open_binary(struct elf_file *binary, const char *path, const struct build_id *id)
{
    if (elf_file_open(binary, path) < 0)
        return strerror(errno);
    if (elf_file_matches(binary->elf, id))
        return NULL;
    elf_file_close(binary);
    return "it has changed since it ran";
}

static enum symbol_source load_symbols(struct symbolizer *symbolizer)
{
    Elf *binary = symbolizer->binary.elf, *debug = symbolizer->debug.elf;
    bool has_table = symtab_load(&symbolizer->symtab, binary, SHT_SYMTAB) ||
                     symtab_load(&symbolizer->symtab, debug, SHT_SYMTAB);
    if (!has_table)
        symtab_load(&symbolizer->symtab, binary, SHT_DYNSYM);
    if (symbolizer->debug_info)
        return SYMBOLS_DWARF;
    if (has_table)
        return SYMBOLS_TABLE;
    return binary ? SYMBOLS_EXPORTED : SYMBOLS_NONE;
}

void symbolizer_open(struct symbolizer *symbolizer, const char *path, const struct build_id *id,
                     strings *warnings)
{
    *symbolizer = (struct symbolizer){.debug.fd = -1};
    const char *fault = open_binary(&symbolizer->binary, path, id);
    symbolizer->debug_info = debug_info_open(symbolizer->binary.elf);
    if (!symbolizer->debug_info &&
        elf_file_open_debug(&symbolizer->debug, id, &symbolizer->binary, path))
        symbolizer->debug_info = debug_info_open(symbolizer->debug.elf);
    symbolizer->source = load_symbols(symbolizer);
    if (symbolizer->source == SYMBOLS_NONE)
        VEC_PUSH(*warnings, xformat("cannot name the functions in %s: %s; the profile has their "
                                    "addresses only",
                                    path, fault));
    else if (symbolizer->binary.elf)
        symbolizer->code_segment = elf_file_code_segment(symbolizer->binary.elf);
}

void symbolizer_close(struct symbolizer *symbolizer)
{
    free(symbolizer->frames.at);
    symtab_free(&symbolizer->symtab);
    debug_info_close(symbolizer->debug_info);
    elf_file_close(&symbolizer->debug);
    elf_file_close(&symbolizer->binary);
}

/* A mangled symbol says more than a name pieced together from DWARF: it tells lambdas apart. */
static void name_from_symbol(struct symbolizer *symbolizer, uint64_t address,
                             struct source_frame *frame)
{
    if (is_mangled(frame->name))
        return;
    const char *symbol = symtab_find(&symbolizer->symtab, address);
    if (!frame->name || is_mangled(symbol)) {
        frame->name = symbol;
        frame->qualified_name = NULL;
    }
}

const source_frames *symbolizer_find(struct symbolizer *symbolizer, uint64_t address)
{
    source_frames *frames = &symbolizer->frames;
    frames->len = 0;
    if (symbolizer->debug_info)
        debug_info_find(symbolizer->debug_info, address, frames);
    if (!frames->len)
        VEC_PUSH(*frames, (struct source_frame){0});
    name_from_symbol(symbolizer, address, &frames->at[frames->len - 1]);

    size_t named = 0;
    for (size_t i = 0; i < frames->len; i++)
        if (frames->at[i].name)
            frames->at[named++] = frames->at[i];
    frames->len = named;
    return frames;
}
