/* A longjmp that runs C++ destructors on its way. */
#ifndef WORKER_ESCAPE_H
#define WORKER_ESCAPE_H

#include <cbench.h>
#include <setjmp.h>

/* Borrows the library's unwinder, if it has one: the worker links none. */
void escape_configure(const struct cbench_entry_ *entries);

/* Unwinds every frame below the one whose canonical frame address is given, then jumps. */
_Noreturn void escape_to(jmp_buf target, uintptr_t frame);

#endif
