/* The slow path of cbench_loop: what happens when a batch of iterations runs out. */
#ifndef WORKER_LOOP_H
#define WORKER_LOOP_H

#include "worker/call.h"

#define LOOP_AND_SUBS                                                                              \
    "a benchmark may loop or run sub-benchmarks, not both (does a sub-benchmark use its "          \
    "parent's handle?)"

/* See struct cbench_host_. */
bool loop_next_batch(cbench_t *b);
void loop_stop_timer(cbench_t *b);
void loop_start_timer(cbench_t *b);

/* Fails the benchmark unless its call may still begin a loop. */
void loop_check_fresh(struct call *call);
/* The next number of iterations for the whole call, or 0. The first use starts the meter, and the
 * last stops it. Every thread of the call must be between iterations. */
int64_t loop_advance(struct call *call);
/* Iterations that the handle has been given and has not begun. */
int64_t loop_left(const struct handle *handle);
/* Completes the call's epoch once its function has ended. */
void loop_finish(struct handle *handle);

#endif
