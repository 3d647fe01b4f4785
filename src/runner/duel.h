/* One epoch of `cbench ab`: fresh workers, one for each side, take turns in short slices of equal
 * iterations, so that whatever the machine does to one it does to all. */
#ifndef RUNNER_DUEL_H
#define RUNNER_DUEL_H

#include "runner/roster.h"

enum duel_status {
    DUEL_DONE,
    DUEL_STOPPED,  /* some outcome has failed or skipped */
    DUEL_THREADED, /* threads turned up on one CPU: the epoch is void, and wants `threaded` */
};

/* Fills in a zeroed outcome for each contender. The setups run in turn, from side `first`, modulo
 * their number. No process outlives the call. */
enum duel_status duel_run(const struct bout *bout, const struct selection *selection, bool threaded,
                          size_t first, uint64_t *rng, struct outcome *outcomes);

#endif
