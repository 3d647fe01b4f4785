/* Finds what the sides of `cbench ab` have in common, and so cannot differ in. */
#ifndef RUNNER_OVERLAP_H
#define RUNNER_OVERLAP_H

#include "runner/library.h"

/* Raises a doubt for a dependency that both load from one file. Else adds to `notes` if the two are
 * the same in every byte. A library that is named twice is meant to be the same. */
void overlap_check(const struct library *base, const struct library *other, strings *notes);

#endif
