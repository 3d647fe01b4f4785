#include "arena.h"

#include <stdlib.h>

struct arena_chunk {
    struct arena_chunk *older;
    _Alignas(8) uint8_t bytes[];
};

void *arena_take_from_new_chunk(struct arena *arena, size_t size)
{
    size_t rounded = (size + 7) & ~(size_t)7;
    size_t capacity = rounded > arena->chunk_size ? rounded : arena->chunk_size;
    /* AddressSanitizer sees an overrun only of a block that has a chunk to itself. */
    if (ARENA_SANITIZED)
        capacity = rounded = size;
    struct arena_chunk *chunk = malloc(sizeof *chunk + capacity);
    if (!chunk)
        return NULL;
    chunk->older = arena->chunks;
    *arena = (struct arena){chunk->bytes + rounded, capacity - rounded, 2 * capacity, chunk};
    return chunk->bytes;
}

void arena_free(struct arena arena)
{
    while (arena.chunks) {
        struct arena_chunk *chunk = arena.chunks;
        arena.chunks = chunk->older;
        free(chunk);
    }
}
