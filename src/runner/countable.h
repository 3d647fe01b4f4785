/* Finds the ways in which code can allocate behind the shim's back, and so show a false 0. */
#ifndef RUNNER_COUNTABLE_H
#define RUNNER_COUNTABLE_H

#include "runner/linkage.h"

/* Whether the shim would see every allocation. Warns, under the name `shown`, of what it misses. */
bool countable_check(const char *shown, const struct inspection *library,
                     const struct linkage *linkage);

#endif
