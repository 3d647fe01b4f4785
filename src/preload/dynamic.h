/* Reads the dynamic sections of loaded objects. Unlike dlsym this sees libraries outside the global
 * scope, never allocates, and does not wait for another thread's dlopen to run its constructors. */
#ifndef PRELOAD_DYNAMIC_H
#define PRELOAD_DYNAMIC_H

#include "preload/shim.h"

/* The first definition of a function in an object loaded after the shim, and that object's path. */
void *dynamic_find_next(const char *name, const char **file);

struct redirect {
    const char *name; /* NULL ends a list */
    void *to;
};

/* Makes one library, given by its dlopen handle, call other functions in place of some that it
 * imports. Nothing else in the process is affected. */
bool dynamic_redirect(void *library, const struct redirect *redirects);

#endif
