/* The descendants of a command that outlive their parents. cbench adopts them, so that their CPU
 * time counts and so that none stays behind, even in a process group or session of its own. */
#ifndef RUNNER_ORPHANS_H
#define RUNNER_ORPHANS_H

#include "util/mem.h"

#include <sys/resource.h>
#include <sys/types.h>

typedef VEC(pid_t) pid_list;

struct orphans {
    pid_list strangers;  /* children from before, such as a shell's process substitution */
    struct rusage usage; /* times and faults summed; the largest ru_maxrss */
};

void orphans_adopt(struct orphans *orphans);
/* Collects those that have exited, but leaves `command` unreaped. */
void orphans_collect(struct orphans *orphans, pid_t command);
/* Kills the rest and ends the adoption; call it once the command is reaped. */
void orphans_end(struct orphans *orphans);

void orphans_add_usage(struct orphans *orphans, const struct rusage *usage);

#endif
