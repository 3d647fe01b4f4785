#include "worker/call.h"

#include "util/clock.h"
#include "worker/escape.h"
#include "worker/link.h"
#include "worker/loop.h"
#include "worker/meter.h"
#include "worker/placement.h"
#include "worker/team.h"
#include "worker/totals.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct cleanup {
    void (*fn)(void *);
    void *arg;
    struct cleanup *next;
};

struct job {
    cbench_fn fn;
    void *arg;
};

static void (*guard)(cbench_t *, cbench_fn, void *);
static bool is_short;
static locale_t c_locale;
static struct call *_Atomic innermost;
static _Thread_local struct handle *running;

static struct call *call_of(const cbench_t *b)
{
    return ((const struct handle *)b)->call;
}

static void report(struct call *call, int kind, const char *text)
{
    if (kind == CBENCH_ERROR_ || kind == CBENCH_SKIP_ || kind == CBENCH_FATAL_)
        call->stopped = true;
    if (kind == CBENCH_SKIP_ || kind == CBENCH_FATAL_)
        call->left = true;
    link_send_text(MSG_LOG, &(union body){.kind = kind}, text);
}

void call_error(struct call *call, const char *text)
{
    report(call, CBENCH_ERROR_, text);
}

void call_leave(void)
{
    if (!running) {
        call_error(innermost, "a skip or a fatal error must come from the benchmark's own thread");
        _exit(1);
    }
    running->call->stopped = true;
    escape_to(running->escape, running->escape_frame);
}

/* The user may well pass a parent's handle, so go by the thread. */
static _Noreturn void leave(cbench_t *b)
{
    (void)b;
    call_leave();
}

void call_fatal(struct call *call, const char *text)
{
    report(call, CBENCH_FATAL_, text);
    call_leave();
}

/* Formats in the C locale, whatever the benchmark has set. The caller frees the result, muted. */
static char *format(const char *fmt, va_list args)
{
    char *text;
    locale_t old = uselocale(c_locale);
    int len = vasprintf(&text, fmt, args);
    uselocale(old);
    return len < 0 ? NULL : text;
}

static void message(cbench_t *b, int kind, const char *file, int line, const char *fmt,
                    va_list args)
{
    int saved = errno;
    void *token = link_mute();
    char *text = format(fmt, args), *located;
    if (!file || asprintf(&located, "%s:%d: %s", basename(file), line, text ? text : fmt) < 0)
        located = NULL;
    report(call_of(b), kind, located ? located : text ? text : fmt);
    free(located);
    free(text);
    link_unmute(token);
    errno = saved;
}

static bool run(cbench_t *b, cbench_fn fn, void *arg, const char *fmt, va_list args)
{
    struct call *call = call_of(b);
    if ((struct handle *)b != running || running->team)
        call_fatal(call, "cbench_run needs the handle of the function that calls it, on that "
                         "function's thread, and outside cbench_run_parallel");
    if (call->state != LOOP_NOT_BEGUN)
        call_fatal(call, LOOP_AND_SUBS);
    call->has_subs = true;
    void *token = link_mute();
    char *name = format(fmt, args);
    link_send_text(MSG_SUB, NULL, name ? name : fmt);
    free(name);
    link_unmute(token);
    return call_serve(fn, arg);
}

static void cleanup(cbench_t *b, void (*fn)(void *), void *arg)
{
    struct call *call = call_of(b);
    void *token = link_mute();
    struct cleanup *node = malloc(sizeof *node);
    link_unmute(token);
    if (!node)
        call_fatal(call, "cbench_cleanup: out of memory");
    *node = (struct cleanup){fn, arg, call->cleanups};
    while (!atomic_compare_exchange_weak(&call->cleanups, &node->next, node))
        continue;
}

static void set_bytes(cbench_t *b, int64_t bytes)
{
    if (bytes < 0)
        call_fatal(call_of(b), "cbench_set_bytes: the size is negative");
    call_of(b)->epoch.bytes = bytes;
    call_of(b)->bytes_came_late = call_of(b)->state == LOOP_ENDED;
    if (call_of(b) != innermost)
        innermost->epoch.bytes_on_parent = true;
}

static void report_metric(cbench_t *b, double value, const char *unit)
{
    (void)b;
    link_send_text(MSG_METRIC, &(union body){.value = value}, unit ? unit : "");
}

static void max_allocs(cbench_t *b, double limit)
{
    if (!(limit >= 0))
        call_fatal(call_of(b), "cbench_max_allocs: the limit must be 0 or more");
    call_of(b)->epoch.max_allocs = limit;
    if (call_of(b) != innermost)
        innermost->epoch.limit_on_parent = true;
}

static int64_t iterations(const cbench_t *b)
{
    const struct handle *handle = (const struct handle *)b;
    int64_t ahead = handle->state == LOOP_RUNNING && !handle->team ? loop_left(handle) : 0;
    return handle->call->epoch.iterations - ahead;
}

static int64_t elapsed_ns(const cbench_t *b)
{
    return call_of(b)->state == LOOP_NOT_BEGUN ? 0 : meter_elapsed(clock_now());
}

static const char *name(const cbench_t *b)
{
    return call_of(b)->name;
}

static bool short_flag(const cbench_t *b)
{
    (void)b;
    return is_short;
}

static int procs(const cbench_t *b)
{
    return call_of(b)->plan.procs;
}

static int thread_index(const cbench_t *b)
{
    return ((const struct handle *)b)->thread_index;
}

static const struct cbench_host_ host = {
    .next_batch = loop_next_batch,
    .stop_timer = loop_stop_timer,
    .start_timer = loop_start_timer,
    .run = run,
    .run_parallel = team_run,
    .set_bytes = set_bytes,
    .report_metric = report_metric,
    .max_allocs = max_allocs,
    .cleanup = cleanup,
    .message = message,
    .leave = leave,
    .iterations = iterations,
    .elapsed_ns = elapsed_ns,
    .name = name,
    .is_short = short_flag,
    .procs = procs,
    .thread_index = thread_index,
};

void call_configure(const struct load *load, const struct cbench_entry_ *entries)
{
    is_short = load->is_short;
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    escape_configure(entries);
    for (; entries && !guard; entries = entries->next)
        guard = entries->guard;
}

/* A frame of its own, so that an escape knows where the user's frames end. */
static __attribute__((noinline)) void enter(struct handle *handle, cbench_fn fn, void *arg)
{
    handle->escape_frame = (uintptr_t)__builtin_dwarf_cfa();
    fn(&handle->public, arg);
    cbench_clobber(); /* no tail call */
}

/* An escape ends here, inside the guard, whose handlers must never see it: the C++ runtime
 * terminates if it catches one while a parent benchmark is handling an exception. */
static void attempt(cbench_t *b, void *arg)
{
    struct handle *handle = (struct handle *)b;
    const struct job *job = arg;
    if (!setjmp(handle->escape))
        enter(handle, job->fn, job->arg);
}

void call_invoke(struct handle *handle, cbench_fn fn, void *arg)
{
    struct handle *outer = running;
    handle->public.host_ = &host;
    running = handle;
    if (guard)
        guard(&handle->public, attempt, &(struct job){fn, arg});
    else
        attempt(&handle->public, &(struct job){fn, arg});
    running = outer;
    if (handle->state == LOOP_RUNNING && !handle->call->stopped)
        call_error(handle->call, "the function returned before cbench_loop was false "
                                 "(a break or return in the loop?)");
}

static void run_cleanup(cbench_t *b, void *arg)
{
    (void)b;
    const struct cleanup *node = arg;
    node->fn(node->arg);
}

static void run_cleanups(struct handle *handle)
{
    for (struct cleanup *node; (node = handle->call->cleanups);) {
        handle->call->cleanups = node->next;
        call_invoke(handle, run_cleanup, node);
        free(node);
    }
}

/* Under 2>&1, an unfinished line would swallow the result that follows it. */
static void finish_printing(void)
{
    if (__fpending(stdout))
        putchar('\n');
    fflush(stdout);
}

static void call_once(cbench_fn fn, void *arg, const struct message *command,
                      struct epoch *previous)
{
    struct call *outer = innermost;
    /* A parent has no result of its own, so its limit can only be meant for its subs. */
    struct call call = {.plan = command->head.body.plan,
                        .epoch.max_allocs = outer ? outer->epoch.max_allocs : -1};
    struct handle handle = {.call = &call};
    call.name = strdup(command->text);
    if (!call.name)
        abort();
    innermost = &call;
    /* Setup decides which caches hold the data, and which CPU's free pages it gets. */
    if (call.plan.paced)
        placement_visit(call.plan.cpu);
    call_invoke(&handle, fn, arg);
    loop_finish(&handle);
    run_cleanups(&handle);
    innermost = outer;
    free(call.name);
    finish_printing();
    call.epoch.bytes_are_total = call.bytes_came_late && totals_suspected(&call.epoch, previous);
    call.epoch.bytes_on_parent |= outer && outer->epoch.bytes && !call.epoch.bytes;
    *previous = call.epoch;
    link_send_text(MSG_DONE, &(union body){.epoch = call.epoch}, "");
}

bool call_serve(cbench_fn fn, void *arg)
{
    const struct message *command;
    struct epoch previous = {0};
    while ((command = link_receive())->head.type != CMD_LEAVE) {
        if (command->head.type == CMD_DUMP)
            meter_send_profiles();
        else
            call_once(fn, arg, command, &previous);
    }
    return command->head.body.ok;
}
