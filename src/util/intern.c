#include "util/intern.h"

#include "util/rng.h"

#include <string.h>

static uint64_t hash_bytes(const char *bytes, size_t len)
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
    return rng_next(&hash);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *probe(const struct intern *table, const void *key, size_t len, uint64_t hash)
{
    for (size_t i = hash;; i++) {
        uint32_t *slot = &table->slots[i & (table->slot_count - 1)];
        if (!*slot)
            return slot;
        const struct intern_key *held = &table->keys.at[*slot - 1];
        if (held->hash == hash && held->len == len && (!len || !memcmp(held->data, key, len)))
            return slot;
    }
}

static void rehash(struct intern *table)
{
    free(table->slots);
    table->slot_count = table->slot_count ? 2 * table->slot_count : 16;
    table->slots = xcalloc(table->slot_count, sizeof *table->slots);
    for (size_t i = 0; i < table->keys.len; i++) {
        const struct intern_key *key = &table->keys.at[i];
        *probe(table, key->data, key->len, key->hash) = (uint32_t)i + 1;
    }
}

size_t intern_add(struct intern *table, const void *key, size_t len)
{
    if (2 * table->keys.len >= table->slot_count)
        rehash(table);
    uint64_t hash = hash_bytes(key, len);
    uint32_t *slot = probe(table, key, len, hash);
    if (!*slot) {
        char *copy = xcalloc(len + 1, 1);
        if (len)
            memcpy(copy, key, len);
        VEC_PUSH(table->keys, (struct intern_key){copy, len, hash});
        *slot = (uint32_t)table->keys.len;
    }
    return *slot - 1;
}

size_t intern_add_str(struct intern *table, const char *key)
{
    return intern_add(table, key, strlen(key));
}

size_t intern_find(const struct intern *table, const void *key, size_t len)
{
    uint32_t held = table->slot_count ? *probe(table, key, len, hash_bytes(key, len)) : 0;
    return held ? held - 1 : INTERN_NONE;
}

size_t intern_find_str(const struct intern *table, const char *key)
{
    return intern_find(table, key, strlen(key));
}

void intern_free(struct intern *table)
{
    for (size_t i = 0; i < table->keys.len; i++)
        free(table->keys.at[i].data);
    free(table->keys.at);
    free(table->slots);
    *table = (struct intern){0};
}
