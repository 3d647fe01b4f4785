/* cbench_run_parallel. The threads work in rounds: each round is one batch of the call, which they
 * claim in small shares, and the last thread to run out asks for the next. So the meter starts when
 * all have reached their loops and stops before any goes on, and their setup is never measured. */
#ifndef WORKER_TEAM_H
#define WORKER_TEAM_H

#include "worker/call.h"

void team_run(cbench_t *b, cbench_fn fn, void *arg);

/* The handle's next share of iterations, or 0 at the end. */
int64_t team_claim(struct handle *handle);

#endif
