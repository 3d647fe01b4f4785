#include "preload/sites.h"

#include <string.h>

enum { FIRST_SLOTS = 512 };

uint64_t sites_hash(const uint64_t *frames, size_t depth)
{
    uint64_t hash = 0;
    while (depth--)
        hash = sites_hash_callee(hash, frames[depth]);
    return hash;
}

static bool grow(struct sites *sites)
{
    size_t size = sites->size ? 2 * sites->size : FIRST_SLOTS;
    struct site **slots = pages_map_table(size * sizeof(struct site *));
    if (!slots)
        return false;
    for (struct site *site = sites->first; site; site = site->next) {
        size_t i = site->hash & (size - 1);
        while (slots[i])
            i = (i + 1) & (size - 1);
        slots[i] = site;
    }
    pages_unmap(sites->slots, sites->size * sizeof(struct site *));
    sites->slots = slots;
    sites->size = size;
    return true;
}

struct site *sites_find_or_add(struct sites *sites, const uint64_t *frames, size_t depth,
                               uint64_t whole_hash)
{
    if (2 * sites->used >= sites->size && !grow(sites))
        return NULL;
    uint32_t hash =
        (uint32_t)((whole_hash ^ whole_hash >> 32) * UINT64_C(0xbf58476d1ce4e5b9) >> 32);
    size_t i = hash & (sites->size - 1), bytes = depth * sizeof *frames;
    for (struct site *site; (site = sites->slots[i]); i = (i + 1) & (sites->size - 1))
        if (site->hash == hash && site->depth == depth && !memcmp(site->frames, frames, bytes))
            return site;

    struct site *site = arena_alloc(sizeof *site + bytes);
    if (!site)
        return NULL;
    site->table = sites;
    site->hash = hash;
    site->depth = (uint32_t)depth;
    memcpy(site->frames, frames, bytes);
    site->next = sites->first;
    sites->first = sites->slots[i] = site;
    sites->used++;
    return site;
}

void sites_zero(struct sites *sites)
{
    for (struct site *site = sites->first; site; site = site->next)
        for (int i = 0; i < SITE_COUNTERS; i++)
            store_relaxed(&site->counters[i], 0);
}
