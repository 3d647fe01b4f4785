/* One call of a benchmark function, and the handles that it is given. */
#ifndef WORKER_CALL_H
#define WORKER_CALL_H

#include "worker/protocol.h"

#include <cbench.h>
#include <setjmp.h>
#include <stdatomic.h>

enum loop_state { LOOP_NOT_BEGUN, LOOP_RUNNING, LOOP_ENDED };

struct call {
    struct plan plan;
    struct epoch epoch; /* `iterations` counts those handed out */
    char *name;
    int64_t began_ns;
    enum loop_state state;
    bool has_subs;
    bool bytes_came_late; /* after the loop */
    _Atomic bool stopped; /* failed or skipped */
    _Atomic bool left;    /* by a skip, a fatal error or an exception, on any of its threads */
    struct cleanup *_Atomic cleanups;
};

struct handle {
    _Alignas(128) struct cbench public; /* first; alone on its cache lines in a parallel run */
    struct call *call;
    struct team *team; /* on the threads of a parallel run */
    int thread_index;
    enum loop_state state;
    int64_t paused_left;
    jmp_buf escape;
    uintptr_t escape_frame;
};

/* Call once, with what the supervisor sent and the library's entries. */
void call_configure(const struct load *load, const struct cbench_entry_ *entries);

/* Stands at a benchmark function and calls it as often as the supervisor asks. Returns whether the
 * supervisor found it to pass. */
bool call_serve(cbench_fn fn, void *arg);

/* Runs fn on this thread until it returns or leaves, and checks that it finished its loop. */
void call_invoke(struct handle *handle, cbench_fn fn, void *arg);

/* Leaves the innermost benchmark function of this thread. */
_Noreturn void call_leave(void);

/* Fails the benchmark. call_fatal also leaves its function. */
void call_error(struct call *call, const char *text);
_Noreturn void call_fatal(struct call *call, const char *text);

#endif
