/* The C allocation functions. */
#include "preload/count.h"
#include "preload/dynamic.h"
#include "preload/real.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* Each of the two hottest hooks fits one cache line. */
EXPORT __attribute__((aligned(64))) void *malloc(size_t size)
{
    return count_alloc(real.malloc(size), size);
}

static __attribute__((noinline)) void free_watched(void *block)
{
    if (!block)
        return;
    struct thread *self = thread_get();
    if (!self->muted && !real_is_pooled(block)) {
        if (self->watching)
            tracker_free(block, NULL);
        self->frees++;
    }
    real.free(block);
}

EXPORT __attribute__((aligned(64))) void free(void *block)
{
    struct thread *self = thread_self;
    if (count_watches(self, block)) {
        free_watched(block);
        return;
    }
    self->frees += block != NULL;
    real.free(block);
}

EXPORT void *calloc(size_t count, size_t size)
{
    enum { TLS_ENTRY = 2 * sizeof(void *), FEWEST_TLS_ENTRIES = 16 };
    struct mark mark = count_mark();
    void *block = real.calloc(count, size);
    /* The loader gives each new thread an entry per module with TLS, and ours are not to count. */
    if (unlikely(dynamic_in_loader((uintptr_t)__builtin_return_address(0))) && size == TLS_ENTRY &&
        count > FEWEST_TLS_ENTRIES)
        count -= dynamic_own_tls_modules;
    return count_alloc_once(mark, block, count * size);
}

static __attribute__((noinline)) void *realloc_marked(void *old, size_t size)
{
    struct mark mark = count_mark();
    /* The record goes first: once the block is free, another thread may be given its address. */
    struct live_block record;
    bool tracked = old && count_watches(mark.thread, old) && tracker_free(old, &record);
    void *block = real.realloc(old, size);
    if (old && (block || size == 0))
        count_free_once(mark);
    else if (tracked)
        tracker_restore(&record);
    return count_alloc_once(mark, block, size);
}

EXPORT __attribute__((aligned(64))) void *realloc(void *old, size_t size)
{
    if (unlikely(!real.calls_no_hook) || unlikely(!size) || count_watches(thread_self, old))
        return realloc_marked(old, size);
    void *block = real.realloc(old, size);
    thread_self->frees += (old != NULL) & (block != NULL);
    return count_alloc(block, size);
}

EXPORT void *reallocarray(void *old, size_t count, size_t size)
{
    size_t total;
    if (!__builtin_mul_overflow(count, size, &total))
        return realloc(old, total); /* NOLINT(clang-analyzer-optin.portability.*): 0 is passed on */
    errno = ENOMEM;
    return NULL;
}

EXPORT int posix_memalign(void **block, size_t align, size_t size)
{
    struct mark mark = count_mark();
    int status = real.posix_memalign(block, align, size);
    if (status == 0)
        count_alloc_once(mark, *block, size);
    return status;
}

EXPORT void *aligned_alloc(size_t align, size_t size)
{
    struct mark mark = count_mark();
    return count_alloc_once(mark, real.aligned_alloc(align, size), size);
}

EXPORT void *memalign(size_t align, size_t size)
{
    struct mark mark = count_mark();
    return count_alloc_once(mark, real.memalign(align, size), size);
}

EXPORT void *valloc(size_t size)
{
    struct mark mark = count_mark();
    return count_alloc_once(mark, real.valloc(size), size);
}

EXPORT void *pvalloc(size_t size)
{
    struct mark mark = count_mark();
    return count_alloc_once(mark, real.pvalloc(size), size);
}

/* glibc's copies go through malloc, but mimalloc brings its own, which do not. */
INLINE char *count_copy(struct mark mark, char *copy)
{
    return copy && mark.thread->allocs == mark.allocs ? count_alloc(copy, strlen(copy) + 1) : copy;
}

EXPORT char *strdup(const char *text)
{
    struct mark mark = count_mark();
    return count_copy(mark, real.strdup(text));
}

EXPORT char *strndup(const char *text, size_t most)
{
    struct mark mark = count_mark();
    return count_copy(mark, real.strndup(text, most));
}
