/* The fast path that all hooks share: thread-local additions behind one threshold test. */
#ifndef PRELOAD_COUNT_H
#define PRELOAD_COUNT_H

#include "preload/tracker.h"

/* Counts an allocation, unless it failed, and returns the block. */
INLINE void *count_alloc(void *block, size_t size)
{
    struct thread *self = thread_self;
    uint64_t bytes = self->bytes + size;
    if (unlikely(!block) || unlikely(bytes >= self->limit))
        return tracker_alloc(block, size, (uintptr_t)__builtin_return_address(0));
    self->bytes = bytes;
    self->allocs++;
    return block;
}

/* Whether freeing the block must take the slow path. */
INLINE bool count_watches(const struct thread *self, const void *block)
{
    return unlikely(self->watching) && unlikely(self->watching + live_filtered(block) >= WATCH_ALL);
}

/* Some real functions call a hook in their turn (libstdc++'s new calls malloc) and some do not
 * (jemalloc's). A mark taken before the real call tells which happened, and needs no undoing if an
 * exception passes through. */
struct mark {
    struct thread *thread;
    uint64_t allocs, bytes, frees;
};

INLINE struct mark count_mark(void)
{
    struct thread *self = thread_self;
    if (unlikely(self->watching == WATCH_ALL))
        self = thread_get();
    return (struct mark){self, self->allocs, self->bytes, self->frees};
}

INLINE void *count_alloc_once(struct mark mark, void *block, size_t size)
{
    uint64_t inner = mark.thread->allocs - mark.allocs;
    if (inner == 0)
        return count_alloc(block, size);
    if (unlikely(block && inner == 1 && mark.thread->bytes - mark.bytes != size))
        tracker_recount(mark.thread->bytes - mark.bytes, block, size);
    return block;
}

INLINE void count_free_once(struct mark mark)
{
    if (mark.thread->frees == mark.frees && !mark.thread->muted)
        mark.thread->frees++;
}

#endif
