/* What a file's debug information says about how it was compiled. */
#ifndef RUNNER_PRODUCERS_H
#define RUNNER_PRODUCERS_H

#include "util/intern.h"

struct producers {
    struct intern compilers;   /* with their flags, where those are recorded */
    struct intern unoptimised; /* base names of the sources whose flags show that */
};

struct producers producers_read(const char *path);
void producers_free(struct producers *producers);

#endif
