/* The supervisor's end of a worker process. See worker/protocol.h. */
#ifndef RUNNER_WORKER_H
#define RUNNER_WORKER_H

#include "runner/library.h"
#include "runner/outcome.h"
#include "runner/process.h"

struct worker_options {
    int64_t timeout_ns;           /* for one call, less its sub-benchmarks; 0 for none */
    int64_t heap_rate, cpu_hertz; /* 0 for no profile */
    uint64_t layout_seed;         /* workers with the same one get the same addresses; or 0 */
    uint32_t metrics;
    bool benchmem, is_short;
    bool private_pages;      /* see worker/pages.h */
    struct intern *declared; /* receives lines from cbench_fact and cbench_unit; may be NULL */
};

struct worker {
    struct process process;
    int channel;
    int64_t timeout_ns;
    struct intern *declared;
    const struct library *library;
    const struct benchmark *entered;
    struct message message; /* the latest */
};

/* Returns with the library loaded. Its benchmarks are added to `found`, unless that is NULL. */
int worker_start(struct worker *worker, const struct library *library,
                 const struct worker_options *options, benchmarks *found, struct error *err);
bool worker_alive(const struct worker *worker);

void worker_enter(struct worker *worker, const struct benchmark *benchmark);
void worker_call(struct worker *worker, const char *name, const struct plan *plan);
/* Answers WORKER_TURN. See struct slice_order. */
void worker_give_turn(struct worker *worker, int64_t iterations, int cpu);
void worker_leave(struct worker *worker, bool ok);

enum worker_event {
    WORKER_DONE,
    WORKER_SUB,  /* message.text is its name; call it or not, then leave it */
    WORKER_TURN, /* in a paced call: the outcome has its totals so far */
    WORKER_DIED, /* and is reaped; the outcome has the cause */
};

enum worker_event worker_wait(struct worker *worker, struct outcome *outcome);

/* Between calls: fetches the raw profiles. Fails the outcome if the worker dies meanwhile.
 * Returns the shim's CONTROL_ flags. */
unsigned worker_dump(struct worker *worker, struct buf *dumps, struct outcome *outcome);

/* Leaves the top-level benchmark and lets the library's destructors run. */
void worker_finish(struct worker *worker, const char *name);
/* Harmless on a dead worker. */
void worker_kill(struct worker *worker);

#endif
