/* The way from a crash to its function and line. */
#ifndef RUNNER_DEBUGGER_H
#define RUNNER_DEBUGGER_H

#include "runner/library.h"
#include "runner/outcome.h"

/* If the wait status is that of a crash, logs a command that runs the benchmark under gdb. */
void debugger_advise(struct outcome *outcome, int status, const struct library *library,
                     const struct benchmark *benchmark);

#endif
