/* Names the addresses of one file, from the best that there is: DWARF, in the file or beside it,
 * then the symbol table, then the dynamic one. No name is better than a wrong one. */
#ifndef PPROF_SYMBOLIZER_H
#define PPROF_SYMBOLIZER_H

#include "pprof/debug_info.h"
#include "pprof/elf_file.h"
#include "pprof/symtab.h"

enum symbol_source {
    SYMBOLS_NONE,     /* the file is gone, or is another build by now */
    SYMBOLS_EXPORTED, /* it is stripped */
    SYMBOLS_TABLE,
    SYMBOLS_DWARF,
};

struct symbolizer {
    enum symbol_source source;
    GElf_Phdr code_segment; /* zeroed with SYMBOLS_NONE */
    struct elf_file binary, debug;
    struct debug_info *debug_info;
    struct symtab symtab;
    source_frames frames;
};

/* `id` is that of the build that ran. SYMBOLS_NONE comes with a warning. */
void symbolizer_open(struct symbolizer *symbolizer, const char *path, const struct build_id *id,
                     strings *warnings);
void symbolizer_close(struct symbolizer *symbolizer);

/* Takes an address as the file has it. Every frame has a name; all is good until the next call. */
const source_frames *symbolizer_find(struct symbolizer *symbolizer, uint64_t address);

#endif
