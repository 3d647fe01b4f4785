/* What can be known about a command before it runs. */
#ifndef RUNNER_PROGRAM_H
#define RUNNER_PROGRAM_H

#include "util/error.h"
#include "util/intern.h"

#include <stdbool.h>

/* True for a shared library that cannot be run. */
bool program_is_library(const char *path);

/* The file that execvp would run; NULL if there is none, or it is a library. The caller frees it.
 */
char *program_find(const char *command, struct error *err);

/* False, with a warning, if the program or the script's interpreter is known to allocate out of the
 * shim's sight. What cannot be told from the file is left to the ledger. */
bool program_countable(const char *path);

/* The files that have been looked at already. Zeroed, it has none. */
struct program_verdicts {
    struct intern paths;
    VEC(bool) countable;
};

/* The same, for every path in a file of NUL-terminated ones. */
bool program_list_countable(struct program_verdicts *known, const char *list_path);
void program_verdicts_free(struct program_verdicts *known);

#endif
