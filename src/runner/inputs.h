/* The result files named on a command line, in any format. Problems are printed as they are met. */
#ifndef RUNNER_INPUTS_H
#define RUNNER_INPUTS_H

#include "stat/collection.h"
#include "util/flags.h"

/* -table, -row, -col, -ignore and -filter, for a struct query. */
extern const struct flag query_flags[];

/* Reads each `path`, `label=path` or `-` into the collection. A sentence for each failure that the
 * files record, and for each file that is filtered away, is added to `failures`. Returns false if
 * anything was lost. */
bool inputs_collect(char *const *arguments, size_t count, struct collection *collection,
                    strings *failures);

#endif
