/* The profile flags, and the profiles that a command gathers and writes. */
#ifndef RUNNER_PROFILES_H
#define RUNNER_PROFILES_H

#include "pprof/profile.h"
#include "runner/sampling.h"
#include "util/buf.h"
#include "util/flags.h"

struct profile_output {
    const char *argument; /* empty for no profile */
    int64_t rate;         /* 0 for no profile, once opened */
    char *path;
    struct profile *profile;
};

/* Zero it before parsing the flags. */
struct profiles {
    struct profile_output heap, cpu;
    const char *outputdir;
    struct sampling sampling; /* of the heap */
    bool nothing_allocated;   /* as counting showed, so an empty heap profile is exact */
};

extern const struct flag profile_flags[];

/* Fails if a profile could not be written, so that no run is wasted. */
int profiles_open(struct profiles *profiles, struct error *err);
bool profiles_wanted(const struct profiles *profiles);

/* Tells the profiles which file is being measured, and which is the harness. Either may be NULL. */
void profiles_frame(struct profiles *profiles, const char *measured, const char *harness);
/* Adds raw dumps under a benchmark's name. Warns if they are damaged. */
void profiles_add(struct profiles *profiles, const struct buf *dumps, const char *name);
/* The CPU time that raw dumps stand for, in nanoseconds. */
int64_t profiles_cpu_in(const struct buf *dumps);
/* Adds CPU time that has no stack, so that shares are of all the time that was used. */
void profiles_add_unsampled(struct profiles *profiles, int64_t ns, const char *name);

/* Adds to a child's environment what keeps libprofiler from acting on the user's own settings. */
void profiles_shield(strings *env);

/* Prints its own errors, and returns false after one. */
bool profiles_write(struct profiles *profiles);
void profiles_free(struct profiles *profiles);

#endif
