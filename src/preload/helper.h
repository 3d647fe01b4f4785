/* Has cbench-symbolize write the heap profile, unseen by the program: it gets no SIGCHLD, its wait
 * finds nothing, and its descriptors are untouched. Async-signal-safe. */
#ifndef PRELOAD_HELPER_H
#define PRELOAD_HELPER_H

#include "preload/shim.h"

/* Returns NULL, or what is wrong. */
const char *helper_find(void);

/* The dump is taken before this returns. Without `wait`, true means only that the helper started.
 * Failures are warned of. */
bool helper_write_profile(const char *path, bool wait);

#endif
