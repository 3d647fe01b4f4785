#ifndef PRELOAD_STARTUP_H
#define PRELOAD_STARTUP_H

#include "preload/shim.h"

/* True once nothing is left to set up. Until then every allocation takes the slow path. */
extern bool startup_done;

/* Other libraries' constructors run before the shim's, and their allocations belong in the profile.
 * So the first allocation sets up as much as is safe; `caller` is the code that asked for it. */
void startup_early(uintptr_t caller);

#endif
