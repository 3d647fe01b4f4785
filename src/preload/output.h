/* Writing from inside someone else's process: never to a descriptor that has become the program's,
 * and never raising a signal. Async-signal-safe. */
#ifndef PRELOAD_OUTPUT_H
#define PRELOAD_OUTPUT_H

#include "preload/shim.h"

/* Notes which file stderr is. */
void output_start(void);
/* Takes a copy, for programs that close it: now, or only at fclose, as a copy keeps a pipe open. */
void output_keep_stderr(bool now);
/* A child lets go of the copy, which would keep a pipe open behind a daemon's back. */
void output_after_fork(void);
/* A descriptor for the stderr that the process began with, or -1. */
int output_stderr(void);

/* A fatal signal has come: from now on, a write gives up on a reader that has stalled. */
void output_hurry(void);

/* Each returns 0, or an errno value. */
int output_write(int fd, const void *bytes, size_t len);
int output_append(const char *path, const void *bytes, size_t len);

/* One line on stderr, from strings; NULL ends them. */
void output_warn(const char *first, ...) __attribute__((sentinel));
/* The text for an errno value. */
const char *output_cause(int number);

#endif
