#include "preload/real.h"

#include "preload/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <string.h>

enum { MIN_ALIGN = 16, PAGE = 4096 };

static _Alignas(PAGE) char pool[64 << 10];
static _Atomic size_t pool_used;
static THREAD_LOCAL bool resolving;
static struct real found;

bool real_is_pooled(const void *block)
{
    return (uintptr_t)block - (uintptr_t)pool < sizeof pool;
}

/* Zeroed, and never reused. */
static void *pool_alloc(size_t align, size_t size)
{
    align = align < MIN_ALIGN ? MIN_ALIGN : align;
    if (size < sizeof pool && align <= PAGE) {
        size_t at = (atomic_fetch_add(&pool_used, size + align) + align - 1) & ~(align - 1);
        if (at + size < sizeof pool)
            return pool + at;
    }
    errno = ENOMEM;
    return NULL;
}

/* Once the pool has been used these two stay in front of the real ones, so a process that never
 * needed it pays nothing for it. */
static void free_unless_pooled(void *block)
{
    if (!real_is_pooled(block) && found.free)
        found.free(block);
}

static void *realloc_maybe_pooled(void *old, size_t size)
{
    if (!resolving && !real_is_pooled(old))
        return found.realloc(old, size);
    void *block = real.malloc(size);
    if (block && old) {
        /* The old size is unknown; what follows it in the pool is harmless to copy. */
        size_t most = (size_t)(pool + sizeof pool - (char *)old);
        memmove(block, old, size < most ? size : most);
    }
    return block;
}

/* Returns false to an allocation that the lookup itself makes. */
static bool resolve(void)
{
    if (resolving)
        return false;
    int saved = errno;
    resolving = true;
    void *token = thread_mute();
#define NEXT(name) .name = (__typeof__(real.name))dlsym(RTLD_NEXT, #name)
    struct real next = {NEXT(malloc),         NEXT(calloc),        NEXT(realloc),  NEXT(free),
                        NEXT(posix_memalign), NEXT(aligned_alloc), NEXT(memalign), NEXT(valloc),
                        NEXT(pvalloc),        NEXT(strdup),        NEXT(strndup),  false};
    found = next;
    if (pool_used) {
        next.free = free_unless_pooled;
        next.realloc = realloc_maybe_pooled;
    }
    atomic_thread_fence(memory_order_release);
    real = next;
    thread_unmute(token);
    resolving = false;
    errno = saved;
    return true;
}

void real_start(void)
{
    struct dl_find_object allocator, libc;
    real.free(NULL);
    real.calls_no_hook = _dl_find_object((void *)real.realloc, &allocator) == 0 &&
                         _dl_find_object((void *)gnu_get_libc_version(), &libc) == 0 &&
                         allocator.dlfo_link_map == libc.dlfo_link_map;
}

static void *first_malloc(size_t size)
{
    return resolve() ? real.malloc(size) : pool_alloc(0, size);
}

static void *first_calloc(size_t count, size_t size)
{
    size_t total;
    if (resolve())
        return real.calloc(count, size);
    return pool_alloc(0, __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total);
}

static void *first_realloc(void *old, size_t size)
{
    return resolve() ? real.realloc(old, size) : realloc_maybe_pooled(old, size);
}

static void first_free(void *block)
{
    if (resolve())
        real.free(block);
}

static int first_posix_memalign(void **block, size_t align, size_t size)
{
    if (resolve())
        return real.posix_memalign(block, align, size);
    return (*block = pool_alloc(align, size)) ? 0 : ENOMEM;
}

static void *first_aligned_alloc(size_t align, size_t size)
{
    return resolve() ? real.aligned_alloc(align, size) : pool_alloc(align, size);
}

static void *first_memalign(size_t align, size_t size)
{
    return resolve() ? real.memalign(align, size) : pool_alloc(align, size);
}

static void *first_valloc(size_t size)
{
    return resolve() ? real.valloc(size) : pool_alloc((size_t)getpagesize(), size);
}

static void *first_pvalloc(size_t size)
{
    return resolve() ? real.pvalloc(size) : pool_alloc((size_t)getpagesize(), size | (PAGE - 1));
}

static char *first_strndup(const char *text, size_t most)
{
    if (resolve())
        return real.strndup(text, most);
    size_t len = strnlen(text, most);
    char *copy = pool_alloc(0, len + 1);
    return copy ? memcpy(copy, text, len) : NULL;
}

static char *first_strdup(const char *text)
{
    return resolve() ? real.strdup(text) : first_strndup(text, strlen(text));
}

struct real real = {first_malloc,         first_calloc,        first_realloc,  first_free,
                    first_posix_memalign, first_aligned_alloc, first_memalign, first_valloc,
                    first_pvalloc,        first_strdup,        first_strndup,  false};
