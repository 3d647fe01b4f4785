/* Judges whether a sampled heap profile has enough samples to be believed. */
#ifndef RUNNER_SAMPLING_H
#define RUNNER_SAMPLING_H

#include "util/buf.h"

#include <stdbool.h>
#include <stdint.h>

/* Zero it. */
struct sampling {
    bool recorded;          /* a heap dump was seen, even an empty one */
    double samples;         /* worked back from the unbiased values */
    double bytes, variance; /* the estimate of all bytes allocated, and its variance */
};

/* Adds the heap dumps among raw ones, which were taken at `rate` bytes per sample. */
void sampling_add(struct sampling *sampling, const struct buf *dumps, int64_t rate);
void sampling_warn_if_sparse(const struct sampling *sampling, int64_t rate);

#endif
