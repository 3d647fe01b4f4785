#include "preload/shim.h"

#include <sys/mman.h>

enum { LINE = 64, CHUNK_SIZE = 256 << 10 };

struct chunk {
    _Atomic size_t used;
    _Alignas(LINE) char bytes[CHUNK_SIZE - LINE];
};

/* The first chunk is static, so that counting alone makes no system call for memory. */
static struct chunk first;
static struct chunk *_Atomic current = &first;

static void *map(size_t size, int flags)
{
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *pages_map(size_t size)
{
    return map(size, 0);
}

void *pages_map_table(size_t size)
{
    return map(size, MAP_POPULATE);
}

void pages_unmap(void *pages, size_t size)
{
    if (pages)
        munmap(pages, size);
}

void *arena_alloc(size_t size)
{
    size = (size + LINE - 1) & ~(size_t)(LINE - 1);
    if (size > CHUNK_SIZE / 4)
        return pages_map(size);
    for (;;) {
        struct chunk *chunk = current;
        size_t at = atomic_fetch_add(&chunk->used, size);
        if (at + size <= sizeof chunk->bytes)
            return chunk->bytes + at;
        struct chunk *fresh = pages_map(sizeof *fresh);
        if (!fresh)
            return NULL;
        if (!atomic_compare_exchange_strong(&current, &chunk, fresh))
            pages_unmap(fresh, sizeof *fresh);
    }
}
