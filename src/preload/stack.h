/* Takes the calling thread's stack. On x86-64 it follows the rules of steps.h, and stops where it
 * finds the rest of its previous stack unchanged; elsewhere libunwind does every step. */
#ifndef PRELOAD_STACK_H
#define PRELOAD_STACK_H

#include "preload/shim.h"

enum { STACK_MOST_FRAMES = 256 };

struct stack {
    const uint64_t *frames; /* of a dump, innermost first, less the shim's own */
    size_t depth;
    uint64_t hash;  /* as sites_hash gives it */
    bool unchanged; /* if true, it is the walker's previous stack */
};

/* Call it muted. Returns NULL, or what is wrong. */
const char *stack_prepare(void);

/* What one thread remembers between stacks. It is never freed; NULL when out of memory. */
struct walker *stack_new_walker(void);
/* The result lasts until the walker's next. Call it muted. */
const struct stack *stack_capture(struct walker *walker);

/* Bracket dlclose: other code may take the same addresses as soon as they are free. */
void stack_before_unload(void);
void stack_after_unload(void);
void stack_after_fork(void);

#endif
