/* Tells the user what is wrong with the lines of one input file, without burying them. */
#ifndef RUNNER_REMARKS_H
#define RUNNER_REMARKS_H

#include "benchfmt/sink.h"

#include <stdbool.h>

/* Set the path, and zero the rest. */
struct remarks {
    const char *path;
    size_t count;
    bool lost; /* one of them was an error */
};

/* For a BF_WARNING or a BF_ERROR. The line is 0 if there is none. */
void remarks_add(struct remarks *remarks, enum bf_remark kind, const char *text, size_t line);
/* Says how many were not shown. */
void remarks_finish(const struct remarks *remarks);

#endif
