/* The kernel's random addresses. Header-only, so that the worker can use it. */
#ifndef UTIL_ASLR_H
#define UTIL_ASLR_H

#include <stdbool.h>
#include <sys/personality.h>

/* Applies to the programs that this process goes on to execute. The system may refuse. */
static inline void aslr_set(bool random)
{
    const unsigned long query = 0xffffffffUL, fixed = ADDR_NO_RANDOMIZE;
    int persona = personality(query);
    if (persona != -1)
        personality(random ? (unsigned long)persona & ~fixed : (unsigned long)persona | fixed);
}

#endif
