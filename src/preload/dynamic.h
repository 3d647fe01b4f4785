/* Reads the dynamic sections of loaded objects. Unlike dlsym this sees libraries outside the global
 * scope, never allocates, and does not wait for another thread's dlopen to run its constructors. */
#ifndef PRELOAD_DYNAMIC_H
#define PRELOAD_DYNAMIC_H

#include "preload/memory.h"

/* The first definition of a function in an object loaded after the shim, and that object's path. */
void *dynamic_find_next(const char *name, const char **file);

/* Whether the program, or an object loaded ahead of the shim, defines the function. */
bool dynamic_defined_before_shim(const char *name);
/* Whether the program has an ELF note from this owner. */
bool dynamic_program_has_note(const char *owner);

/* The loader's own addresses; empty until dynamic_start. */
extern struct span dynamic_loader;
void dynamic_start(void);

INLINE bool dynamic_in_loader(uintptr_t code)
{
    return code - dynamic_loader.low < dynamic_loader.size;
}

/* Modules with thread-local storage that would not be here without the shim. */
extern size_t dynamic_own_tls_modules;
/* dlopen, keeping that count. */
void *dynamic_open(const char *name, int flags);

struct redirect {
    const char *name; /* NULL ends a list */
    void *to;
};

/* Makes one library, given by its dlopen handle, call other functions in place of some that it
 * imports. Nothing else in the process is affected. */
bool dynamic_redirect(void *library, const struct redirect *redirects);

#endif
