/* Temporary folders. */
#ifndef RUNNER_SCRATCH_H
#define RUNNER_SCRATCH_H

#include "util/error.h"

/* Makes a private folder under $TMPDIR or /tmp. Returns its absolute path, to be freed, or NULL. */
char *scratch_make(struct error *err);
/* Removes a folder and all that is in it. */
void scratch_remove(const char *path);

#endif
