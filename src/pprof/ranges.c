#include "pprof/ranges.h"

void ranges_add(ranges *set, uint64_t low, uint64_t high, uint32_t item, uint32_t rank)
{
    if (low < high)
        VEC_PUSH(*set, (struct range){.low = low, .high = high, .item = item, .rank = rank});
}

static int by_low(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    return (a->low > b->low) - (a->low < b->low);
}

void ranges_sort(ranges *set)
{
    if (set->len)
        qsort(set->at, set->len, sizeof *set->at, by_low);
    uint64_t reach = 0;
    for (size_t i = 0; i < set->len; i++) {
        if (set->at[i].high > reach)
            reach = set->at[i].high;
        set->at[i].reach = reach;
    }
}

uint32_t ranges_find(const ranges *set, uint64_t address)
{
    size_t begun = 0;
    for (size_t end = set->len; begun < end;) {
        size_t middle = begun + (end - begun) / 2;
        if (set->at[middle].low <= address)
            begun = middle + 1;
        else
            end = middle;
    }
    const struct range *best = NULL;
    for (; begun > 0 && set->at[begun - 1].reach > address; begun--) {
        const struct range *range = &set->at[begun - 1];
        if (range->high > address && (!best || range->rank > best->rank ||
                                      (range->rank == best->rank && range->item < best->item)))
            best = range;
    }
    return best ? best->item : RANGES_NONE;
}
