/* Takes the machine's noise out of the epochs of `cbench ab`. In a round every side runs one slice,
 * and a round covers the same iterations in every epoch that reaches it.
 *
 * An epoch's time is the sum of its slices, but a burst of other work makes some of them several
 * times slower, and never quite equally on all sides. So rounds that ran in a burst count for less.
 * Whether one did is judged by evidence that its own iterations have no part in: the rounds on
 * either hand of it were slower, on every side, than the same rounds were in other epochs. The
 * first rounds count for less too, while the order of the setups still sets the sides apart.
 * That order must move on by one side with each epoch. */
#ifndef STAT_ROUNDS_H
#define STAT_ROUNDS_H

#include "util/mem.h"

#include <stdint.h>

struct slice_time {
    double ns;
    /* Its length by a clock that moves only at a tick, less its true length. That is above 0 if it
     * met more than its due of ticks. A longer slice is due more, so this says nothing of its
     * length. */
    double tick_excess_ns;
};

/* Round by round, and in each side by side. */
typedef VEC(struct slice_time) slice_times;

/* What to multiply the plain sum of a side's slices by. */
struct steadying {
    double evened;   /* for the sum with the ticks evened out */
    double weighted; /* for that sum with the rounds' weights */
};

/* Zero it, but for `sides`. */
struct rounds {
    size_t sides;
    VEC(int64_t) iterations; /* of each round that some epoch has reached */
    VEC(slice_times) epochs;
};

void rounds_begin_epoch(struct rounds *rounds);
/* Begins the epoch's next round, and returns its iterations: `proposed`, if no epoch had it yet. */
int64_t rounds_next(struct rounds *rounds, int64_t proposed);
/* Once for each side, in their order. */
void rounds_add_slice(struct rounds *rounds, struct slice_time slice);

/* The list goes epoch by epoch, and in each side by side. Each epoch must have a round. The caller
 * frees it. */
struct steadying *rounds_weigh(const struct rounds *rounds);

/* Leaves it empty, with its sides. */
void rounds_clear(struct rounds *rounds);

#endif
