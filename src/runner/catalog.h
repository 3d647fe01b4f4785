/* Finds out what a benchmark library holds. */
#ifndef RUNNER_CATALOG_H
#define RUNNER_CATALOG_H

#include "runner/worker.h"

/* Checks the file and lists its benchmarks, in a worker. Free the library either way. */
int catalog_read(struct library *library, const char *argument,
                 const struct worker_options *options, struct error *err);

#endif
