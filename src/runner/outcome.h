/* What came of one call of a benchmark function. */
#ifndef RUNNER_OUTCOME_H
#define RUNNER_OUTCOME_H

#include "benchfmt/result.h"
#include "util/buf.h"
#include "util/intern.h"
#include "worker/protocol.h"

#define OUTCOME_NO_LOOP "the function returned without calling cbench_loop or cbench_run"

/* Zeroed, it is ready for a call. */
struct outcome {
    struct epoch epoch;
    bool failed, skipped;
    struct buf log; /* indented lines */
    size_t logged, dropped;
    VEC(struct bf_value) custom; /* sorted by unit; owns the units */
};

void outcome_log(struct outcome *outcome, int kind, const char *text);
void outcome_fail(struct outcome *outcome, const char *fmt, ...)
    __attribute__((format(printf, 2, 3)));
/* Adds the line that a cbench_fact or cbench_unit stands for to `lines`, which may be NULL.
 * Fails the outcome if the text is malformed. */
void outcome_declare(struct outcome *outcome, int kind, const char *text, struct intern *lines);
void outcome_set_metric(struct outcome *outcome, double value, const char *unit);
/* Appends "--- LABEL: name" and the log. */
void outcome_print(const struct outcome *outcome, const char *label, const char *name,
                   struct buf *out);
void outcome_free(struct outcome *outcome);

#endif
