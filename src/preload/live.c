#include "preload/live.h"

#include <string.h>

enum { SHARD_BITS = 8, OWN_SLOTS = 8, FIRST_SLOTS = 128, STUCK = UINT8_MAX };

/* Open addressing with linear probing, at most half full. */
static struct shard {
    _Alignas(128) _Atomic bool locked;
    struct live_block *slots;
    size_t size, used;
    struct live_block own_slots[OWN_SLOTS]; /* enough for most sampled profiles */
} shards[1 << SHARD_BITS];

_Atomic uint8_t live_filter[LIVE_FILTER_SIZE];

static bool unfiltered;

void live_drop_filter(void)
{
    unfiltered = true;
}

/* Not a mutex, whose unlocking takes a second atomic instruction. */
static COLD void await(struct shard *shard)
{
    enum { SPINS = 2000 };
    do
        for (int tries = 0; load_relaxed(&shard->locked); tries += tries < SPINS)
            if (tries == SPINS)
                shim_nap();
    while (atomic_exchange_explicit(&shard->locked, true, memory_order_acquire));
}

INLINE void lock(struct shard *shard)
{
    if (unlikely(atomic_exchange_explicit(&shard->locked, true, memory_order_acquire)))
        await(shard);
}

INLINE void unlock(struct shard *shard)
{
    atomic_store_explicit(&shard->locked, false, memory_order_release);
}

static uint64_t mix(uintptr_t bits)
{
    return bits * UINT64_C(0x9e3779b97f4a7c15);
}

/* Neighbouring blocks mostly belong to one thread, so they share a shard. */
static struct shard *shard_of(const void *address)
{
    return &shards[mix((uintptr_t)address >> 16) >> (64 - SHARD_BITS)];
}

static size_t home_of(const struct shard *shard, const void *address)
{
    return mix((uintptr_t)address >> 3) >> 32 & (shard->size - 1);
}

static size_t probe(const struct shard *shard, const void *address)
{
    size_t i = home_of(shard, address);
    while (shard->slots[i].address && shard->slots[i].address != address)
        i = (i + 1) & (shard->size - 1);
    return i;
}

static bool grow(struct shard *shard)
{
    struct live_block *old = shard->slots;
    size_t old_size = shard->size;
    size_t size = !old ? OWN_SLOTS : old == shard->own_slots ? FIRST_SLOTS : 2 * old_size;
    struct live_block *slots = old ? pages_map_table(size * sizeof *slots) : shard->own_slots;
    if (!slots)
        return false;
    shard->slots = slots;
    shard->size = size;
    for (size_t i = 0; old && i < old_size; i++)
        if (old[i].address)
            slots[probe(shard, old[i].address)] = old[i];
    if (old != shard->own_slots)
        pages_unmap(old, old_size * sizeof *old);
    return true;
}

/* A counter that reaches its top has lost count, and stays there. */
static void filter_add(const void *address, int change)
{
    if (unfiltered)
        return;
    _Atomic uint8_t *entry = live_filter_entry(address);
    uint8_t old = load_relaxed(entry);
    while (old != STUCK && !atomic_compare_exchange_weak(entry, &old, (uint8_t)(old + change)))
        continue;
}

bool live_add(const struct live_block *block, struct live_block *stale)
{
    struct shard *shard = shard_of(block->address);
    stale->address = NULL;
    lock(shard);
    bool room = 2 * shard->used < shard->size || grow(shard);
    if (room) {
        struct live_block *slot = &shard->slots[probe(shard, block->address)];
        *stale = *slot;
        *slot = *block;
        if (!stale->address) {
            shard->used++;
            filter_add(block->address, 1);
        }
    }
    unlock(shard);
    return room;
}

/* Moves later records of the run back over the hole, so that no probe ends early. */
static void close_hole(struct shard *shard, size_t hole)
{
    size_t mask = shard->size - 1;
    for (size_t i = (hole + 1) & mask; shard->slots[i].address; i = (i + 1) & mask) {
        if (((i - home_of(shard, shard->slots[i].address)) & mask) >= ((i - hole) & mask)) {
            shard->slots[hole] = shard->slots[i];
            hole = i;
        }
    }
    shard->slots[hole].address = NULL;
}

bool live_remove(const void *address, struct live_block *removed)
{
    struct shard *shard = shard_of(address);
    lock(shard);
    size_t i = shard->used ? probe(shard, address) : 0;
    bool found = shard->used && shard->slots[i].address;
    if (found) {
        *removed = shard->slots[i];
        close_hole(shard, i);
        shard->used--;
        filter_add(address, -1);
    }
    unlock(shard);
    return found;
}

void live_after_fork(void)
{
    memset(shards, 0, sizeof shards);
    memset((void *)live_filter, 0, sizeof live_filter);
}
