/* The CPU profile, on gperftools' libprofiler.
 *
 * libprofiler takes and tallies the stacks. Its output comes to us in memory, so that it holds no
 * descriptor and prints nothing, and the timer is ours. The kernel delivers fewer ticks than were
 * asked for, so a tick's worth is measured and not assumed. */
#ifndef PRELOAD_CPU_H
#define PRELOAD_CPU_H

#include "preload/dumper.h"

/* Call it muted. Returns NULL, or what is wrong. */
const char *cpu_load(int64_t hertz);
bool cpu_loaded(void);

/* The rest do nothing unless it is loaded. Ticks come while it is armed, and are kept while it is
 * recording. */
void cpu_arm(bool on);
void cpu_record(bool on);

/* Collects libprofiler's tallies: before code is unloaded, and before a dump. Call it muted. */
void cpu_collect(void);
void cpu_clear(void);
/* Call it disarmed, after cpu_collect. Returns whether it has any sample. */
bool cpu_dump(struct dumper *dumper);

/* Before exec, disarmed: a tick that is pending would kill the next program. */
void cpu_discard_pending(void);
/* The program has taken SIGPROF for itself: no more ticks, ever. */
void cpu_abandon(void);
bool cpu_abandoned(void);

void cpu_before_fork(void);
/* A child starts disarmed, with an empty profile. */
void cpu_after_fork(bool in_child);

#endif
