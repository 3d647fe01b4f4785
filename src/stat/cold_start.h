/* The side of `cbench ab` that set up last starts with warm caches. This tells that luck from an
 * early cost of the benchmark's own. */
#ifndef STAT_COLD_START_H
#define STAT_COLD_START_H

#include "stat/rounds.h"

#include <stdbool.h>

/* How many of the first `suspected` rounds can pass for cold, in an epoch of `count`. */
size_t cold_start_length(size_t suspected, size_t count);
/* Whether the sides' difference in those rounds cancels out over each rotation of the setups. */
bool cold_start_follows_setups(const struct rounds *rounds, size_t suspected);

#endif
