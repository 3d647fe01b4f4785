/* Per-thread counters.
 *
 * Each thread owns a slot that is never freed or cleared, so the totals are a sum that anyone can
 * take at any moment, without a lock. A new thread takes over the slot of one that the kernel says
 * is gone. There is no exit handler, and so no late allocation that could come after it. */
#ifndef PRELOAD_THREAD_H
#define PRELOAD_THREAD_H

#include "preload/control.h"
#include "preload/shim.h"

#include <sys/types.h>

/* Which frees take the slow path. */
enum watching { WATCH_NONE, WATCH_FILTERED, WATCH_ALL };

struct thread {
    /* Written by the owner alone, but that the tracker may change `limit` and `watching`. */
    uint64_t allocs, bytes, frees;
    uint64_t limit;   /* an allocation that brings `bytes` up to this takes the slow path */
    uint8_t watching; /* an enum watching */

    bool muted;
    _Atomic pid_t owner;
    struct thread *next;
    uint64_t sample_at; /* as `limit`, for the next heap sample */
    uint64_t rng;
    _Atomic bool counting; /* in the slow path, where the counts may be ahead of the profile */
    struct sampler *_Atomic sampler;
};

/* Never NULL. Before a thread's first call, and while it is muted, this is a shared slot that sends
 * everything to the slow path and is never written. */
extern THREAD_LOCAL struct thread *thread_self;

extern struct thread thread_unborn HIDDEN, thread_muted HIDDEN;

struct thread *thread_claim(void);

/* The calling thread's slot, claimed if need be; a muted one inside our own code. */
INLINE struct thread *thread_get(void)
{
    struct thread *self = thread_self;
    return likely(self != &thread_unborn) ? self : thread_claim();
}

static inline void *thread_mute(void)
{
    struct thread *token = thread_self;
    thread_self = &thread_muted;
    atomic_signal_fence(memory_order_seq_cst);
    return token;
}

static inline void thread_unmute(void *token)
{
    atomic_signal_fence(memory_order_seq_cst);
    thread_self = token;
}

/* All slots, through `next`. */
struct thread *thread_first(void);

bool thread_totals(struct control_counts *counts);
/* In a forked child: counts from zero. */
void thread_after_fork(void);

#endif
