/* A benchmark library, as the supervisor knows it. */
#ifndef RUNNER_LIBRARY_H
#define RUNNER_LIBRARY_H

#include "runner/binding.h"
#include "runner/producers.h"

#include <stdint.h>
#include <sys/stat.h>

struct benchmark {
    char *name, *file, *compiler;
    int line;
    uint32_t index; /* the worker's number for it */
    bool optimized;
};

typedef VEC(struct benchmark) benchmarks;

struct library {
    const char *shown; /* as the user typed it */
    char *path;
    struct stat file; /* as it was when it was opened */
    struct binding binding;
    struct producers producers;
    benchmarks benchmarks; /* in source order, with distinct names */
};

/* Whether another build has taken its place, whose benchmarks may be other ones. */
bool library_changed(const struct library *library);
/* Raises doubts about the files that were compiled without optimisation. */
void library_doubt_build(const struct library *library);
void library_free(struct library *library);

#endif
