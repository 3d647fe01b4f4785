/* The blocks that are being followed to their free: a hash table in independently locked shards. */
#ifndef PRELOAD_LIVE_H
#define PRELOAD_LIVE_H

#include "preload/shim.h"

struct live_block {
    void *address;
    size_t size;
    struct site *site; /* where it was allocated, if it was sampled */
    uint32_t era;      /* when it was allocated, in the tracker's terms */
    bool in_peak;
};

enum { LIVE_FILTER_SIZE = 1 << 16 };
extern _Atomic uint8_t live_filter[LIVE_FILTER_SIZE] HIDDEN;

INLINE _Atomic uint8_t *live_filter_entry(const void *address)
{
    uintptr_t bits = (uintptr_t)address;
    return &live_filter[(bits >> 6 ^ bits >> 22) % LIVE_FILTER_SIZE];
}

/* While the filter is kept, 0 if the block is certainly not in the table. Takes no lock. */
INLINE unsigned live_filtered(const void *address)
{
    return load_relaxed(live_filter_entry(address));
}

/* For when nearly every block is going to be in the table: the filter is no longer kept up. */
void live_drop_filter(void);

/* Returns false when out of memory. A record of the same address, whose free we never saw, is
 * moved to `stale`; else stale->address is NULL. */
bool live_add(const struct live_block *block, struct live_block *stale);
bool live_remove(const void *address, struct live_block *removed);
/* In a forked child, where other threads' locks stay locked for ever. */
void live_after_fork(void);

#endif
