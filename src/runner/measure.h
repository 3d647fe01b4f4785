/* From a finished epoch to a verdict and the columns of its result line. */
#ifndef RUNNER_MEASURE_H
#define RUNNER_MEASURE_H

#include "runner/outcome.h"
#include "util/flags.h"

typedef VEC(struct bf_value) bf_values;

/* -metrics; the field is a uint32_t of METRIC_BITs. */
flag_parser flag_metrics;
/* By enum metric, then NULL. */
extern const char *const metric_names[];

/* The unit of a metric's column. */
const char *measure_unit(enum metric metric);
/* Warns, once, that the hardware counters cannot be read. */
void measure_warn_counters(int cause);

/* Fails an epoch that never looped or broke its limit, and warns of a doubtful one.
 * Returns whether it has a result. */
bool measure_judge(struct outcome *outcome, const char *name, uint32_t metrics);

/* Whether its first value is the time that was measured, and not a figure of the benchmark's. */
bool measure_is_timed(const struct outcome *outcome);
/* In Go's order. The units live as long as the outcome; the caller frees `at`. */
bf_values measure_values(const struct outcome *outcome);

#endif
