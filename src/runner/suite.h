/* Runs the benchmarks of some libraries, one after the other, and prints their results. */
#ifndef RUNNER_SUITE_H
#define RUNNER_SUITE_H

#include "runner/profiles.h"
#include "runner/selection.h"

struct suite_options {
    int64_t count;
    const char *pkg; /* or NULL */
    struct profiles *profiles;
    bool verbose;
};

/* Returns false if a benchmark failed. */
bool suite_run(struct selection *selection, const struct suite_options *options,
               const struct library *libraries, size_t library_count);

#endif
