/* Runs a command, any number of times, and measures each run over all of its processes.
 * Call cli_catch_interrupts first, or Ctrl-C leaves processes and files behind. */
#ifndef RUNNER_TRIAL_H
#define RUNNER_TRIAL_H

#include "runner/measure.h"
#include "runner/profiles.h"
#include "runner/program.h"

struct trial_options {
    int64_t timeout_ns;           /* for one run; 0 for none */
    int64_t heap_rate, cpu_hertz; /* 0 for no profile */
    uint32_t metrics;             /* METRIC_BITs */
    bool benchmem;
};

struct trial {
    char *const *argv; /* borrowed */
    char *path;        /* of the program */
    struct trial_options options;
    bool countable;    /* as far as its file shows */
    char *scratch;     /* where the shim reports; NULL if it is not loaded */
    VEC(int64_t) kept; /* the CPU time of each run whose raw profiles are kept */
    struct program_verdicts programs;
};

/* One run. Sums are over its processes; a peak is the largest single process's. */
struct trial_result {
    int64_t wall_ns, user_ns, system_ns;
    uint64_t peak_rss;
    bool counted; /* the next three hold, and are whole */
    uint64_t allocs, bytes, frees;
    uint32_t measured; /* the METRIC_BITs that hold */
    uint64_t metrics[METRIC_COUNT];
};

/* Fails if there is no such program. Close the trial either way. Both warn if data waits on our
 * stdin, which the command does not get. */
int trial_open(struct trial *trial, char *const *argv, const struct trial_options *options,
               struct error *err);
void trial_close(struct trial *trial);

enum trial_purpose { TRIAL_WARM_UP, TRIAL_MEASURE };

/* Fails if the command does, times out or is interrupted. Warns of whatever it has to leave out.
 * No process of the run outlives the call. */
int trial_run(struct trial *trial, enum trial_purpose purpose, struct trial_result *result,
              struct error *err);

/* The columns of a result line, in the shim's order, then the metrics. The caller frees `at`. */
bf_values trial_values(const struct trial_result *result, int64_t ops);

/* Merges the measured runs into the profiles. Call it after the last run: cbench's own size at a
 * fork is the least that the child's ru_maxrss can be. */
void trial_add_profiles(const struct trial *trial, struct profiles *profiles, const char *name);

#endif
