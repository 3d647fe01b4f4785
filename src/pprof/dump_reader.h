/* Checks one raw dump and takes it apart. */
#ifndef PPROF_DUMP_READER_H
#define PPROF_DUMP_READER_H

#include "pprof/dump.h"
#include "util/error.h"
#include "util/intern.h"

struct parsed_module {
    struct dump_module head;
    const char *path;
};

struct parsed_stack {
    struct dump_stack head;
    const char *frames; /* perhaps unaligned: see dump_frame */
    size_t depth;
};

struct parsed_frame {
    size_t module; /* an index into modules, or INTERN_NONE for code in no file */
    uint64_t address;
};

/* Points into the bytes that it was read from. */
struct parsed_dump {
    struct dump_begin begin;
    VEC(struct parsed_module) modules;
    VEC(struct parsed_stack) stacks;
    struct intern module_ids; /* numbered as modules are */
    size_t size;              /* in bytes; the next dump starts there */
};

/* Reads the first dump in the bytes. After a failure there is nothing to free. */
int dump_parse(struct parsed_dump *dump, const void *bytes, size_t len, struct error *err);
struct parsed_frame dump_frame(const struct parsed_dump *dump, const struct parsed_stack *stack,
                               size_t index);
void dump_free(struct parsed_dump *dump);

#endif
