/* A table of distinct stacks, each with its counters. One thread at a time adds to it; any thread
 * or signal handler may walk it meanwhile. Sites are never freed. */
#ifndef PRELOAD_SITES_H
#define PRELOAD_SITES_H

#include "preload/shim.h"

enum { SITE_COUNTERS = 6 };

struct site {
    _Atomic uint64_t counters[SITE_COUNTERS];
    const struct sites *table;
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

/* Of frames that are innermost first. It is built from the outermost, a callee at a time. */
uint64_t sites_hash(const uint64_t *frames, size_t depth);

INLINE uint64_t sites_hash_callee(uint64_t hash, uint64_t frame)
{
    return (hash << 7 | hash >> 57) + frame * UINT64_C(0x9e3779b97f4a7c15);
}

/* Returns NULL when out of memory. */
struct site *sites_find_or_add(struct sites *sites, const uint64_t *frames, size_t depth,
                               uint64_t whole_hash);
void sites_zero(struct sites *sites);

/* For a counter that only the calling thread writes. */
INLINE void site_add(struct site *site, int counter, uint64_t amount)
{
    store_relaxed(&site->counters[counter], load_relaxed(&site->counters[counter]) + amount);
}

#endif
