/* A profile under construction: raw dumps go in, a symbolized profile.proto comes out. */
#ifndef PPROF_PROFILE_H
#define PPROF_PROFILE_H

#include "pprof/dump.h"
#include "util/error.h"
#include "util/mem.h"

struct profile;

/* `period` stands until a dump brings its own. */
struct profile *profile_new(enum dump_kind kind, int64_t period);
void profile_free(struct profile *profile);

/* Leaves out this file's frames where they are callers of other code: a harness's own. Call it
 * before adding dumps. */
void profile_hide_callers(struct profile *profile, const char *path);
/* Makes this file pprof's main binary, in place of the first dump's program. */
void profile_set_main(struct profile *profile, const char *path);

/* Merges every dump of the profile's kind that the bytes hold, from any number of processes, and
 * gives their samples the label unless its key is NULL. A dump that is cut short or malformed is an
 * error and adds nothing; the whole ones before it stay. */
int profile_add_dumps(struct profile *profile, const void *bytes, size_t len, const char *label_key,
                      const char *label_value, struct error *err);

/* Finds out, before a long run, whether profile_write will be able to write there. */
int profile_check_path(const char *path, struct error *err);

/* Symbolizes, compresses, writes to a temporary name and renames. What the user should know, such
 * as a file that changed since it ran, is added to `warnings`. */
int profile_write(struct profile *profile, const char *path, strings *warnings, struct error *err);

#endif
