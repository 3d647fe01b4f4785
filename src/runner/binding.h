/* Makes a library bind as the same code would in a program.
 *
 * A loaded library comes after libc in symbol lookup, so libc would silently stand in for an
 * allocator that it links, or for any function of the same name. Where that would happen, its
 * dependencies are preloaded in a program's order; where that cannot help, it is refused. */
#ifndef RUNNER_BINDING_H
#define RUNNER_BINDING_H

#include "util/error.h"
#include "util/mem.h"

#include <stdbool.h>

struct binding {
    size_t span;     /* of the library in memory */
    strings preload; /* fit for LD_PRELOAD, in order */
    bool countable;  /* the shim would see all of its allocations */
    /* The library itself heads that list, and goes before the user's preloads. */
    bool own_allocator;
    char *versions; /* of what it is linked with, as far as file names tell */
    /* Real paths of its dependencies, but for the system's and those that the user preloads. */
    strings private_files;
};

/* `path` is absolute. Warns, under the name `shown`, of what would distort the figures. */
int binding_plan(const char *path, const char *shown, struct binding *out, struct error *err);

#endif
