/* Takes the calling thread's stack. On x86-64 each return address is shown to libunwind once, and
 * what it does there is cached as a rule for all threads; elsewhere libunwind does every step. */
#ifndef PRELOAD_STACK_H
#define PRELOAD_STACK_H

#include "preload/shim.h"

enum { STACK_MOST_FRAMES = 256 };

/* Call it muted. Returns NULL, or what is wrong. */
const char *stack_prepare(void);

/* Fills in frames of a dump, innermost first, less the shim's own. Call it muted. */
size_t stack_capture(uint64_t frames[STACK_MOST_FRAMES]);

/* Bracket dlclose: other code may take the same addresses as soon as they are free. */
void stack_before_unload(void);
void stack_after_unload(void);
void stack_after_fork(void);

#endif
