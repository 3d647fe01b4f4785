/* The files that would be loaded with a library if it were a program, in symbol lookup's order. */
#ifndef RUNNER_LINKAGE_H
#define RUNNER_LINKAGE_H

#include "runner/inspect.h"

struct dependency {
    char *path;
    struct inspection elf;
    bool is_runtime; /* the system's C or C++ runtime */
    bool is_sanitizer;
    bool behind_libc;
};

struct linkage {
    VEC(struct dependency) files; /* the user's preloads first; libc is one of them */
    bool complete;                /* else loading the library will say what is missing */
};

/* Runs no code of the library's or of its dependencies. */
struct linkage linkage_read(const char *path);
void linkage_free(struct linkage *linkage);

/* The first file that exports the name, or NULL. */
const struct dependency *linkage_find(const struct linkage *linkage, const char *name);

#endif
