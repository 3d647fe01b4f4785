/* Warnings that cast doubt on a result. They go to stderr, and also into the results, where a
 * later reader will meet them. */
#ifndef RUNNER_DOUBTS_H
#define RUNNER_DOUBTS_H

#include "runner/cli.h"
#include "util/intern.h"

/* Warns, and keeps the text. One that has been raised already is not repeated. */
void doubts_raise(const char *fmt, ...) CLI_PRINTF;
/* Appends a `# warning: TEXT` line for each that has not been written yet. */
void doubts_write(struct buf *out);
const struct intern *doubts_raised(void);

#endif
