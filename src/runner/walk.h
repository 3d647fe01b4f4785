/* Walks one top-level benchmark's tree of sub-benchmarks, in a worker.
 *
 * Only calling a function tells a leaf from a parent, so each is called once, and that call doubles
 * as a leaf's warm-up or first epoch. When the worker dies, a new one is taken back to the same
 * place, past all that is finished. */
#ifndef RUNNER_WALK_H
#define RUNNER_WALK_H

#include "benchfmt/name.h"
#include "runner/selection.h"

/* One benchmark under one -cpu entry. */
struct visit {
    const struct visit *parent;
    struct worker *worker;
    const char *name;
    int procs;
    struct outcome outcome; /* of its latest call */
};

struct walker {
    const struct selection *selection;
    struct plan first_call; /* the walk fills in `procs` */
    void *context;

    /* Before the first call of each function. */
    void (*begin)(void *context, const struct visit *visit);
    /* After the first call of a selected leaf that neither failed nor skipped. It may call it again
     * with walk_call. */
    void (*leaf)(void *context, struct visit *visit);
    /* Last, for a failure, a skip, or a log that is left in the outcome. */
    void (*report)(void *context, const char *label, const char *name, const struct visit *visit);
};

/* Returns false if anything in the tree failed. */
bool walk_benchmark(const struct walker *walker, const struct library *library,
                    const struct benchmark *benchmark);

/* Replaces the leaf's outcome with that of a new call. */
void walk_call(struct visit *visit, const struct plan *plan);

/* The full name of the sub-benchmark that calls itself `own`. It lives as long as `names`. */
const char *walk_name_sub(struct bf_names *names, const char *parent, const char *own);

#endif
