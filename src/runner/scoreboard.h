/* Gathers the epochs of `cbench ab`, saves them, and presents the comparison. */
#ifndef RUNNER_SCOREBOARD_H
#define RUNNER_SCOREBOARD_H

#include "benchfmt/writer.h"
#include "runner/measure.h"
#include "runner/present.h"
#include "stat/collection.h"

struct ab_options {
    struct presentation presentation;
    int64_t count; /* 0 to choose */
    double alpha;
    const char *output, *pkg;
};

struct score {
    const char *side; /* its label, which must outlive the scoreboard's use of it */
    int64_t iterations;
    bf_values values;
    struct steadying steadying; /* for the first value, which is then the time; or zeroed */
};

struct scoreboard {
    const struct ab_options *options;
    const char *pkg;
    double alpha; /* for one comparison */
    int64_t count;
    size_t bouts, bouts_done;
    int64_t began, epochs_done;
    VEC(struct score) pending; /* of the current bout: epoch by epoch, the baseline first */
    struct intern units;
    struct collection *collection;
    struct bf_writer writer;
    int output_fd;
    strings failures, notes;
    bool failed;
};

/* Fails if -o cannot be written. Call scoreboard_finish only after success. */
int scoreboard_open(struct scoreboard *board, const struct ab_options *options, const char *pkg,
                    struct error *err);
/* Sets the level and the number of epochs, so that one false alarm in all of the comparisons is no
 * likelier than -alpha. `sides` gives the order of the columns. */
void scoreboard_plan(struct scoreboard *board, size_t bouts, size_t comparisons,
                     const struct intern *sides);
void scoreboard_progress(struct scoreboard *board, const char *name, int64_t epoch);

/* Takes over the values. */
void scoreboard_add(struct scoreboard *board, struct score score);
/* Ends a bout, with its pending scores. `versus` is the baseline's label, where that is not the
 * same for all bouts; else NULL. */
void scoreboard_keep(struct scoreboard *board, const char *name, size_t sides, const char *versus);
void scoreboard_fail(struct scoreboard *board, const char *side, const char *name,
                     const struct outcome *outcome);

/* Prints all, frees all, and returns the exit status. */
int scoreboard_finish(struct scoreboard *board);

#endif
