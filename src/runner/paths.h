/* Finds cbench's other files, in the build tree or an installed one. */
#ifndef RUNNER_PATHS_H
#define RUNNER_PATHS_H

#include "util/error.h"

/* Each returns a string that lives for ever, or NULL. */
const char *paths_worker(struct error *err);
const char *paths_shim(struct error *err);

/* A name for the file that LD_PRELOAD can hold, which it cannot with a space or a colon.
 * It works while cbench runs. The caller frees it. */
char *paths_preloadable(const char *path);
/* Such a name for the shim, which lives for ever, or NULL. */
const char *paths_preloadable_shim(struct error *err);

#endif
