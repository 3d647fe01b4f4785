/* How a run was made. Facts are written as comments, `# key: value`, since a configuration line
 * that differed between two files would split benchstat's tables. */
#ifndef RUNNER_FACTS_H
#define RUNNER_FACTS_H

#include "runner/library.h"
#include "util/buf.h"

/* Appends the kernel, and the library's compilers, flags and dependencies. */
void facts_write(const struct library *library, struct buf *out);

#endif
