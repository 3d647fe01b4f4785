/* Keeps libunwind and fork apart, so that a child never copies a lock that is held. Every use of
 * libunwind lies between entering and leaving. Async-signal-safe. */
#ifndef PRELOAD_GATE_H
#define PRELOAD_GATE_H

#include "preload/shim.h"

/* Both fail if a fork is under way; the second only after waiting for it. */
bool gate_try_enter(void);
bool gate_enter(void);
void gate_leave(void);

void gate_before_fork(void);
void gate_after_fork(bool in_child);

#endif
