/* What the environment asks of the shim. */
#ifndef PRELOAD_SETTINGS_H
#define PRELOAD_SETTINGS_H

#include "preload/text.h"

#include <sys/types.h>

/* Paths are absolute, or NULL for none. */
extern struct settings {
    bool reports;  /* false in a worker, and in a descendant that is to keep quiet */
    bool children; /* descendants report too */
    pid_t first_pid;
    const char *command; /* the program's base name */
    const char *name;    /* the benchmark's, whole */
    int64_t ops;
    const char *out, *profile, *snapshots, *ledger_dir;
    int64_t heap_rate, cpu_hertz;
    int snapshot_signal;
    bool tracks_peak;
} settings;

/* Neither allocates. The second passes the first process's pid and directory on to descendants, in
 * the environment, where they need them. */
void settings_read(void);
void settings_bequeath(void);

/* Appends the path with each %p as the pid. Returns whether it had one. */
bool settings_expand(struct text *out, const char *path);

#endif
