/* The stand-alone shim's reports: the result line, the profile, and the ledger of `cbench exec`.
 * Async-signal-safe. In a vfork child, whose counters are its parent's, only notes are written. */
#ifndef PRELOAD_REPORT_H
#define PRELOAD_REPORT_H

#include "preload/ledger.h"
#include "preload/shim.h"

#include <sys/types.h>

/* At start-up, with LEDGER_STARTED, and in a child, with LEDGER_FORKED. */
void report_begin(enum ledger_event event);

/* False in a process that keeps quiet, and in a vfork child. */
bool report_is_ours(void);

/* Reports, once. A second thread on its way out waits here for the first to end the process. */
void report_final(void);
/* Returns whether it reported; if so, and the exec fails, call report_resume. */
bool report_before_exec(void);
void report_resume(void);

/* A ledger entry without counts, if there is a ledger. */
void report_note(enum ledger_event event, pid_t pid, const char *program);
/* Adds a path to the ledger's list of programs, if there is a ledger. */
void report_program(const char *path);

/* `path` may be NULL, for the next numbered name. */
bool report_snapshot(const char *path, bool wait);

#endif
