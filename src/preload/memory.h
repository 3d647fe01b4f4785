/* Tells whether an address can be read, without a descriptor or a fault. An unwinder needs it
 * wherever it has to guess, or the unwind tables are wrong. Async-signal-safe. */
#ifndef PRELOAD_MEMORY_H
#define PRELOAD_MEMORY_H

#include "preload/shim.h"

/* A run of pages that were readable when they were tried. */
struct span {
    uintptr_t low, size;
};

/* Asks the kernel, and on success grows or replaces the span. */
bool memory_try(struct span *known, uintptr_t address);

INLINE bool memory_readable(struct span *known, uintptr_t address)
{
    return likely(address - known->low < known->size) || memory_try(known, address);
}

#endif
