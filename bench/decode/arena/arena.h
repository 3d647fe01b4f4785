/* A bump allocator whose blocks are all freed together. */
#ifndef DECODE_ARENA_ARENA_H
#define DECODE_ARENA_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__SANITIZE_ADDRESS__)
#define ARENA_SANITIZED 1
#elif defined(__has_feature)
#define ARENA_SANITIZED __has_feature(address_sanitizer)
#else
#define ARENA_SANITIZED 0
#endif

/* Starts as zeros, but for `chunk_size`. */
struct arena {
    uint8_t *next;
    size_t room;
    size_t chunk_size; /* of the next chunk; it doubles, so that any input takes few */
    struct arena_chunk *chunks;
};

void *arena_take_from_new_chunk(struct arena *arena, size_t size);
void arena_free(struct arena arena);

/* Uninitialised memory, aligned to 8, or NULL. The first size must not be 0. */
static inline void *arena_take(struct arena *arena, size_t size)
{
    size_t rounded = (size + 7) & ~(size_t)7;
    if (ARENA_SANITIZED || __builtin_expect(rounded > arena->room, 0))
        return arena_take_from_new_chunk(arena, size);
    void *block = arena->next;
    arena->next += rounded;
    arena->room -= rounded;
    return block;
}

#endif
