/* A table of distinct stacks, each with four counters. One thread at a time adds to it; any thread
 * or signal handler may walk it meanwhile. Sites are never freed. */
#ifndef PRELOAD_SITES_H
#define PRELOAD_SITES_H

#include "preload/shim.h"

struct site {
    _Atomic uint64_t counters[4];
    struct site *next;
    uint32_t hash, depth;
    uint64_t frames[];
};

/* Zeroed, it is empty. */
struct sites {
    struct site *_Atomic first;
    struct site **slots;
    size_t size, used;
};

/* Returns NULL when out of memory. */
struct site *sites_find_or_add(struct sites *sites, const uint64_t *frames, size_t depth);
void sites_zero(struct sites *sites);

/* For a counter that only the calling thread writes. */
INLINE void site_add(struct site *site, int counter, uint64_t amount)
{
    store_relaxed(&site->counters[counter], load_relaxed(&site->counters[counter]) + amount);
}

#endif
