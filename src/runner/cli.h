/* The command layer's dealings with the user: output, messages, progress and interruption. */
#ifndef RUNNER_CLI_H
#define RUNNER_CLI_H

#include "util/buf.h"

#include <stdbool.h>
#include <stdint.h>

enum exit_status { EXIT_FINE, EXIT_FAILED, EXIT_USAGE, EXIT_REGRESSION };

#define CLI_PRINTF __attribute__((format(printf, 1, 2)))

/* One line each, on stderr. */
void cli_error(const char *fmt, ...) CLI_PRINTF;
/* A warning that has been given already is not repeated. */
void cli_warn(const char *fmt, ...) CLI_PRINTF;

/* Writes whole lines to stdout in one piece, and empties the buffer. */
void cli_emit(struct buf *lines);
void cli_print(const char *fmt, ...) CLI_PRINTF;

/* Sets the status line of a terminal. It stays until the next output. */
void cli_progress(const char *fmt, ...) CLI_PRINTF;
/* Counts down from this beside the status line; 0 hides the figure. */
void cli_time_left(int64_t ns);
void cli_redraw(void);

/* From here on Ctrl-C, SIGQUIT, SIGTERM, SIGHUP and a broken stdout only make cli_interrupted true,
 * so that the command can stop its processes first. */
void cli_catch_interrupts(void);
bool cli_interrupted(void);
/* Looks whether stdout's reader has gone, without writing. */
void cli_check_stdout(void);
/* Dies by the signal that interrupted, if any; else returns the status to exit with. */
int cli_finish(int status);

#endif
