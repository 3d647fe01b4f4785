#include "util/intern.h"

#include "util/rng.h"

#include <string.h>

/* With the hash in the slot, neither a miss nor a rehash has to visit the keys. */
struct intern_slot {
    uint32_t hash;
    uint32_t held; /* the key's number + 1, or 0 */
};

struct intern_block {
    struct intern_block *older;
    size_t used, size; /* in words */
    uint64_t words[];
};

static uint32_t hash_bytes(const char *bytes, size_t len)
{
    uint64_t hash = len;
    for (; len >= 8; bytes += 8, len -= 8) {
        uint64_t word;
        memcpy(&word, bytes, 8);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    for (size_t i = 0; i < len; i++)
        hash ^= (uint64_t)(unsigned char)bytes[i] << (8 * i + 8);
    return (uint32_t)rng_next(&hash);
}

/* The slot that holds the key, or the empty one where it belongs. */
static struct intern_slot *probe(const struct intern *table, const void *key, size_t len,
                                 uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct intern_slot *slot = &table->slots[i & (table->slot_count - 1)];
        if (!slot->held)
            return slot;
        const struct intern_key *held = &table->keys.at[slot->held - 1];
        if (slot->hash == hash && held->len == len && (!len || !memcmp(held->data, key, len)))
            return slot;
    }
}

static void rehash(struct intern *table)
{
    size_t count = table->slot_count ? 2 * table->slot_count : 16;
    struct intern_slot *slots = xcalloc(count, sizeof *slots);
    for (size_t old = 0; old < table->slot_count; old++) {
        if (!table->slots[old].held)
            continue;
        size_t i = table->slots[old].hash;
        while (slots[i & (count - 1)].held)
            i++;
        slots[i & (count - 1)] = table->slots[old];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
}

static char *copy_key(struct intern *table, const void *key, size_t len)
{
    enum { FIRST_BLOCK = 32, LARGEST_BLOCK = 1 << 17 };
    struct intern_block *block = table->block;
    size_t need = len / sizeof(uint64_t) + 1;
    if (!block || block->size - block->used < need) {
        size_t size = !block                        ? FIRST_BLOCK
                      : block->size < LARGEST_BLOCK ? 2 * block->size
                                                    : LARGEST_BLOCK;
        size = size < need ? need : size;
        block = xrealloc(NULL, 1, sizeof *block + size * sizeof(uint64_t));
        *block = (struct intern_block){table->block, 0, size};
        table->block = block;
    }
    char *copy = (char *)(block->words + block->used);
    block->used += need;
    if (len)
        memcpy(copy, key, len);
    copy[len] = '\0';
    return copy;
}

size_t intern_add(struct intern *table, const void *key, size_t len)
{
    if (4 * table->keys.len >= 3 * table->slot_count)
        rehash(table);
    uint32_t hash = hash_bytes(key, len);
    struct intern_slot *slot = probe(table, key, len, hash);
    if (!slot->held) {
        VEC_PUSH(table->keys, (struct intern_key){copy_key(table, key, len), len});
        *slot = (struct intern_slot){hash, (uint32_t)table->keys.len};
    }
    return slot->held - 1;
}

size_t intern_add_str(struct intern *table, const char *key)
{
    return intern_add(table, key, strlen(key));
}

size_t intern_find(const struct intern *table, const void *key, size_t len)
{
    uint32_t held = table->slot_count ? probe(table, key, len, hash_bytes(key, len))->held : 0;
    return held ? held - 1 : INTERN_NONE;
}

size_t intern_find_str(const struct intern *table, const char *key)
{
    return intern_find(table, key, strlen(key));
}

void intern_free(struct intern *table)
{
    for (struct intern_block *block = table->block, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    free(table->keys.at);
    free(table->slots);
    *table = (struct intern){0};
}
