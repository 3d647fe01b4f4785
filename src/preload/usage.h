/* What this process has used since it began, was forked or last reported. Async-signal-safe. */
#ifndef PRELOAD_USAGE_H
#define PRELOAD_USAGE_H

#include "preload/control.h"
#include "preload/ledger.h"
#include "preload/text.h"

struct usage {
    struct control_counts heap;
    int64_t wall_ns, user_ns, system_ns;
    uint64_t peak_rss; /* 0 if unknown */
    uint32_t flags;    /* ledger_flags; the heap counts hold unless there is one of USAGE_BLIND */
};

#define USAGE_BLIND (LEDGER_OWN_MALLOC | LEDGER_GO | LEDGER_INEXACT | LEDGER_BYPASSED)

/* Finds out whether the shim can see this program's allocations. Not async-signal-safe. */
void usage_survey(void);
uint32_t usage_flags(void);
/* A library is being loaded that will bind to libc's malloc and not to the shim's. */
void usage_note_bypass(void);
/* Since the process began or was forked. False if some allocations may have gone uncounted. */
bool usage_totals(struct control_counts *counts);

/* Starts the clocks, and counts from zero. */
void usage_restart(void);
void usage_read(struct usage *usage);
/* Starts the next period where a reading ended. */
void usage_continue(const struct usage *read);

/* The result line, with its newline. */
void usage_format(struct text *line, const struct usage *usage, const char *name, int64_t ops);

#endif
