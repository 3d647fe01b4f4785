/* Address ranges, which may nest and overlap, each standing for an item. A zeroed set is empty. */
#ifndef PPROF_RANGES_H
#define PPROF_RANGES_H

#include "util/mem.h"

#include <stdint.h>

#define RANGES_NONE UINT32_MAX

struct range {
    uint64_t low, high; /* high is outside */
    uint64_t reach;     /* the greatest high up to here, once sorted */
    uint32_t item, rank;
};

typedef VEC(struct range) ranges;

void ranges_add(ranges *set, uint64_t low, uint64_t high, uint32_t item, uint32_t rank);
/* Must come between the last addition and the first search. */
void ranges_sort(ranges *set);
/* Of the items that hold the address, returns the lowest of the highest rank, or RANGES_NONE. */
uint32_t ranges_find(const ranges *set, uint64_t address);

#endif
