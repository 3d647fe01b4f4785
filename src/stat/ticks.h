/* The kernel's timer ticks fall on the sides of `cbench ab` by chance. This charges each side for
 * as many as its time was due, whatever number it met. */
#ifndef STAT_TICKS_H
#define STAT_TICKS_H

#include "stat/rounds.h"

/* What a tick costs, as a share of the time between ticks. `best` has each slice's shortest time in
 * any epoch. */
double ticks_cost(const struct rounds *rounds, const double *best);
/* The time that a sum of slices would have taken with its due of ticks. */
double ticks_even_out(double cost, struct slice_time sum);

#endif
