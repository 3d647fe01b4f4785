/* How many iterations to run before looking at the clock again. No clock, no state. */
#ifndef WORKER_BATCH_H
#define WORKER_BATCH_H

#include "worker/protocol.h"

enum {
    /* Go's limit too. It keeps a benchmark's own `int` counters from overflowing. */
    BATCH_MAX_ITERATIONS = 1000000000,
    /* A mostly paused loop ends once its wall time is this many times the goal. */
    BATCH_WALL_FACTOR = 5,
};

/* Takes the totals so far. Returns 0 when the epoch is over. */
int64_t batch_next(const struct plan *plan, int64_t iterations, int64_t elapsed_ns,
                   int64_t wall_ns);

#endif
