/* The unwinding rules that have been learned, by return address, for all threads. x86-64 only. */
#ifndef PRELOAD_STEPS_H
#define PRELOAD_STEPS_H

#include "pprof/dump.h"
#include "preload/unwinder.h"

/* A `struct rule` and its address's module, in one word. */
union step {
    uint64_t word;
    struct {
        uint64_t kind : 3, bp : 2;
        uint64_t lasting : 1; /* it holds until a library is unloaded */
        int64_t bp_offset : 16;
        uint64_t module : 16;
        int64_t cfa_offset : 26; /* last, where one shift extracts it */
    };
};

enum { STEPS_WAYS = 4 };

/* `check` is the key xor the step, so a pair that is half written matches no key. */
struct steps_entry {
    _Atomic uint64_t check, step;
};

/* It begins small, since every page that is touched costs a fault, and is replaced as it fills. */
extern struct steps_table {
    size_t mask;
    _Atomic size_t evictions;
    _Alignas(64) struct steps_entry buckets[][STEPS_WAYS];
} * _Atomic steps_table HIDDEN;

/* Once, before the rest. Returns false when out of memory. */
bool steps_prepare(void);

/* Keys hold only the low bits of a generation, so this empties the table when they come round. */
void steps_renew(uint64_t generation);

/* Asks libunwind, and keeps the answer. */
union step steps_learn(uintptr_t address, uint64_t generation);

INLINE struct steps_entry *steps_bucket(struct steps_table *table, uintptr_t address)
{
    return table->buckets[(address ^ address >> 11) & table->mask];
}

INLINE uint64_t steps_key(uintptr_t address, uint64_t generation)
{
    return address ^ generation << DUMP_MODULE_SHIFT;
}

/* `generation` changes when a library is unloaded, and is 0 while that is under way. */
INLINE union step steps_at(uintptr_t address, uint64_t generation)
{
    struct steps_entry *bucket = steps_bucket(steps_table, address);
    for (int way = 0; likely(generation) && way < STEPS_WAYS; way++) {
        uint64_t word = load_relaxed(&bucket[way].step);
        if (likely((load_relaxed(&bucket[way].check) ^ word) == steps_key(address, generation)))
            return (union step){word};
    }
    return steps_learn(address, generation);
}

#endif
