/* What can be known about a command before it runs. */
#ifndef RUNNER_PROGRAM_H
#define RUNNER_PROGRAM_H

#include "util/error.h"

#include <stdbool.h>

/* The file that execvp would run, or NULL. The caller frees it. */
char *program_find(const char *command, struct error *err);

/* False, with a warning, if the program or the script's interpreter is known to allocate out of the
 * shim's sight. What cannot be told from the file is left to the ledger. */
bool program_countable(const char *path);

#endif
