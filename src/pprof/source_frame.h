/* What an address means in the source: one frame for each function that it is inlined through. */
#ifndef PPROF_SOURCE_FRAME_H
#define PPROF_SOURCE_FRAME_H

#include "util/mem.h"

#include <stdbool.h>
#include <string.h>

/* Any of the strings may be NULL. */
struct source_frame {
    const char *name;           /* mangled where the compiler recorded that */
    const char *qualified_name; /* of a C++ function whose name is not mangled */
    const char *file;
    int line, start_line;
};

/* Innermost first. */
typedef VEC(struct source_frame) source_frames;

/* As C++ or Rust does it. */
static inline bool is_mangled(const char *name)
{
    return name && (strncmp(name, "_Z", 2) == 0 || strncmp(name, "_R", 2) == 0);
}

#endif
