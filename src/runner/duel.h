/* One epoch of `cbench ab`: fresh workers, one for each side, take turns in short slices of equal
 * iterations, so that whatever the machine does to one it does to all. */
#ifndef RUNNER_DUEL_H
#define RUNNER_DUEL_H

#include "runner/roster.h"
#include "stat/rounds.h"

enum duel_status {
    DUEL_DONE,
    DUEL_STOPPED,  /* some outcome has failed or skipped */
    DUEL_THREADED, /* threads turned up on one CPU: the epoch is void, and wants `threaded` */
};

/* What lasts from one epoch of a bout to the next. */
struct series {
    const struct bout *bout;
    const struct selection *selection;
    uint64_t *rng;
    bool threaded;
    struct rounds rounds;
};

/* Fills in a zeroed outcome for each contender, and adds an epoch to the rounds. The setups run in
 * turn, from side `first`, modulo their number. No process outlives the call. */
enum duel_status duel_run(struct series *series, size_t first, struct outcome *outcomes);

#endif
