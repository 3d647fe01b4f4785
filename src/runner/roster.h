/* Finds the benchmarks of `cbench ab`, and matches them up. */
#ifndef RUNNER_ROSTER_H
#define RUNNER_ROSTER_H

#include "runner/selection.h"
#include "util/intern.h"

/* One benchmark under one -cpu entry, in one library. */
struct contender {
    const struct library *library;
    struct benchmark top; /* borrowed from the library */
    strings trail;        /* full names, from the top-level benchmark down to this one */
    int procs;
    bool threaded;
    size_t side; /* an index into the roster's labels */
};

/* Contenders that are compared with the first of them. */
struct bout {
    char *name; /* as a result line has it */
    VEC(struct contender) contenders;
    bool failed; /* on some side, when it was first called */
};

/* Zero it, then set the callback. */
struct roster {
    void (*report_failure)(void *context, const char *side, const char *name,
                           const struct outcome *outcome);
    void *context;

    struct intern labels;
    struct intern tops; /* numbered across the libraries, so that their shards agree */
    struct intern names;
    VEC(struct bout) bouts; /* by the number of their name */
    strings notes;
};

/* Calls each selected benchmark briefly. Without `varying` the library is a side, under the label;
 * with it, each value of that key in the names is one. */
void roster_add_library(struct roster *roster, const struct selection *selection,
                        const struct library *library, const char *label, const char *varying);
void roster_free(struct roster *roster);

#endif
