#include "runner/worker.h"

#include "preload/control.h"
#include "runner/cli.h"
#include "runner/debugger.h"
#include "runner/paths.h"
#include "runner/profiles.h"
#include "util/clock.h"
#include "util/io.h"

#include <cbench.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* For a worker that is on its way out to get there. */
#define GRACE_NS (5 * NS_PER_SEC)

bool worker_alive(const struct worker *worker)
{
    return worker->process.pid != 0;
}

void worker_kill(struct worker *worker)
{
    if (!worker_alive(worker))
        return;
    process_reap(&worker->process);
    close(worker->channel);
}

/* A failure shows in the next wait, with its cause. */
static void send_message(struct worker *worker, enum message_type type, union body body,
                         const char *text, size_t len)
{
    struct header head = {type, (uint32_t)(len < MAX_TEXT ? len : MAX_TEXT - 1), body};
    struct iovec parts[] = {{&head, sizeof head}, {(char *)text, head.text_len}};
    if (worker_alive(worker))
        sendmsg(worker->channel, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
}

static void command(struct worker *worker, enum message_type type, union body body,
                    const char *text)
{
    send_message(worker, type, body, text, strlen(text));
}

static int died(struct worker *worker, enum process_event event, struct error *err)
{
    worker_kill(worker);
    if (process_check_wait(event, worker->timeout_ns, err) != 0)
        return -1;
    char *how = process_describe(worker->process.status);
    error_format(err, WIFEXITED(worker->process.status) ? "the process exited: %s" : "%s", how);
    free(how);
    return -1;
}

static int receive(struct worker *worker, int64_t deadline, struct error *err)
{
    struct message *in = &worker->message;
    enum process_event event = process_wait(&worker->process, worker->channel, deadline);
    if (event != PROCESS_READABLE)
        return died(worker, event, err);
    if (io_read(worker->channel, &in->head, sizeof in->head) != 0)
        return died(worker, process_wait(&worker->process, -1, deadline), err);
    if (in->head.type < MSG_ENTRY || in->head.type > MSG_DONE || in->head.text_len >= MAX_TEXT ||
        io_read(worker->channel, in->text, in->head.text_len) != 0) {
        worker_kill(worker);
        return error_set(err, "the benchmark wrote to the descriptor that its results are sent on");
    }
    in->text[in->head.text_len] = '\0';
    /* A loop that logs without end is always readable, and is a hang all the same. */
    if (in->head.type != MSG_DONE && deadline && clock_now() > deadline + NS_PER_SEC)
        return died(worker, PROCESS_TIMED_OUT, err);
    return 0;
}

static int64_t deadline_of(const struct worker *worker)
{
    return worker->timeout_ns ? clock_now() + worker->timeout_ns : 0;
}

/* The shim goes first and the allocators behind it, the user's choice before the library's. */
static int set_environment(const struct binding *binding, bool with_shim, strings *env,
                           struct error *err)
{
    const char *shim = with_shim ? paths_preloadable_shim(err) : "";
    if (!shim)
        return -1;
    const char *user = getenv("LD_PRELOAD");
    struct buf preload = {0};
    buf_printf(&preload, "LD_PRELOAD=%s %s %s", shim,
               binding->own_allocator ? binding->preload.at[0] : "", user ? user : "");
    for (size_t i = binding->own_allocator; i < binding->preload.len; i++)
        buf_printf(&preload, " %s", binding->preload.at[i]);
    VEC_PUSH(*env, buf_take(&preload));
    VEC_PUSH(*env, xformat(USER_PRELOAD_VARIABLE "=%s", user ? user : ""));
    VEC_PUSH(*env, xstrdup(CONTROL_VARIABLE "=1"));
    return 0;
}

static int spawn(struct worker *worker, const struct binding *binding, const struct load *load,
                 struct error *err)
{
    int ends[2];
    const char *program = paths_worker(err);
    if (!program)
        return -1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_set(err, "cannot start a worker: %s", strerror(errno));
    /* What is preloaded is in place before the worker can shift it, so the kernel must. */
    bool fixed_addresses = load->layout_seed && !binding->preload.len;
    struct process_spec spec = {.argv = (char *[]){(char *)program, NULL},
                                .output_fd = STDERR_FILENO,
                                .channel_fd = ends[1],
                                .fixed_addresses = fixed_addresses,
                                .preloads_user_code = binding->preload.len > 0};
    if (load->cpu_hertz)
        profiles_shield(&spec.env);
    int status = set_environment(binding, load->preloaded, &spec.env, err);
    if (status == 0)
        status = process_start(&worker->process, &spec, err);
    strings_free(&spec.env);
    close(ends[1]);
    worker->channel = ends[0];
    if (status != 0)
        close(ends[0]);
    /* Half a message, from a benchmark that writes to the socket, must not hang the supervisor. */
    else
        setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 2},
                   sizeof(struct timeval));
    return status;
}

static void add_benchmark(benchmarks *found, const struct message *message)
{
    const char *end = message->text + message->head.text_len;
    const char *file = message->text + strlen(message->text);
    file += file < end;
    const char *compiler = file + strlen(file);
    compiler += compiler < end;
    VEC_PUSH(*found, (struct benchmark){.name = xstrdup(message->text),
                                        .file = xstrdup(file),
                                        .compiler = xstrdup(compiler),
                                        .line = message->head.body.entry.line,
                                        .index = (uint32_t)found->len,
                                        .optimized = message->head.body.entry.optimized});
}

static int explain_load_failure(const char *path, const char *cause, struct error *err)
{
    size_t len = strlen(path);
    if (!strncmp(cause, path, len) && !strncmp(cause + len, ": ", 2))
        cause += len + 2;
    const char *cure = "";
    if (strstr(cause, "undefined symbol: cbench_"))
        cure = "; cbench.h has no such call (and no timer reset is needed: only the loop is timed)";
    else if (strstr(cause, "undefined symbol"))
        cure = "; link the library that defines it (-Wl,--no-undefined finds these early)";
    else if (strstr(cause, "cannot open shared object"))
        cure = "; install that library, or name its folder in an rpath or LD_LIBRARY_PATH";
    else if (strstr(cause, "static TLS"))
        cure = "; put that library in LD_PRELOAD";
    return error_set(err, "%s%s", cause, cure);
}

static int send_load(struct worker *worker, const struct library *library,
                     const struct worker_options *options, struct error *err)
{
    bool countable = library->binding.countable;
    struct load load = {.stamp = PROTOCOL_STAMP,
                        .heap_rate = countable ? options->heap_rate : 0,
                        .cpu_hertz = options->cpu_hertz,
                        .metrics = options->metrics,
                        .library_span = library->binding.span,
                        .layout_seed = options->layout_seed,
                        .preloaded = countable && (options->benchmem || options->heap_rate),
                        .counting = countable && options->benchmem,
                        .is_short = options->is_short,
                        .private_pages = options->private_pages};
    const char *shim = load.cpu_hertz ? paths_shim(err) : "";
    if (!shim || spawn(worker, &library->binding, &load, err) != 0)
        return -1;
    if (options->heap_rate && !countable)
        cli_warn("%s is left out of the heap profile", library->shown);
    struct buf paths = {0};
    buf_printf(&paths, "%s%c%s", library->path, 0, shim);
    send_message(worker, CMD_LOAD, (union body){.load = load}, paths.data, paths.len);
    buf_free(&paths);
    return 0;
}

int worker_start(struct worker *worker, const struct library *library,
                 const struct worker_options *options, benchmarks *found, struct error *err)
{
    worker->process.pid = 0;
    worker->timeout_ns = options->timeout_ns;
    worker->declared = options->declared;
    worker->library = library;
    if (library_changed(library))
        return error_set(err, "%s was rebuilt or removed during the run; run it again",
                         library->shown);
    if (send_load(worker, library, options, err) != 0)
        return -1;
    for (int64_t deadline = deadline_of(worker);;) {
        if (receive(worker, deadline, err) != 0)
            return error_set(err, "while loading, before any benchmark ran: %s", err->text);
        if (worker->message.head.type == MSG_LOADED)
            return 0;
        if (worker->message.head.type != MSG_ENTRY)
            break;
        if (found)
            add_benchmark(found, &worker->message);
    }
    worker_kill(worker);
    return explain_load_failure(library->path, worker->message.text, err);
}

void worker_enter(struct worker *worker, const struct benchmark *benchmark)
{
    worker->entered = benchmark;
    command(worker, CMD_ENTER, (union body){.index = benchmark->index}, "");
}

void worker_call(struct worker *worker, const char *name, const struct plan *plan)
{
    command(worker, CMD_CALL, (union body){.plan = *plan}, name);
}

void worker_give_turn(struct worker *worker, int64_t iterations, int cpu)
{
    command(worker, CMD_SLICE, (union body){.slice = {iterations, cpu}}, "");
}

void worker_leave(struct worker *worker, bool ok)
{
    command(worker, CMD_LEAVE, (union body){.ok = ok}, "");
}

enum worker_event worker_wait(struct worker *worker, struct outcome *outcome)
{
    const struct message *in = &worker->message;
    struct error err;
    for (int64_t deadline = deadline_of(worker); receive(worker, deadline, &err) == 0;) {
        if (in->head.type == MSG_SUB)
            return WORKER_SUB;
        if (in->head.type == MSG_DONE || in->head.type == MSG_TURN) {
            outcome->epoch = in->head.body.epoch;
            return in->head.type == MSG_DONE ? WORKER_DONE : WORKER_TURN;
        }
        if (in->head.type == MSG_LOG && in->head.body.kind >= CBENCH_FACT_)
            outcome_declare(outcome, in->head.body.kind, in->text, worker->declared);
        else if (in->head.type == MSG_LOG)
            outcome_log(outcome, in->head.body.kind, in->text);
        else if (in->head.type == MSG_METRIC)
            outcome_set_metric(outcome, in->head.body.value, in->text);
    }
    outcome_fail(outcome, "%s", err.text);
    debugger_advise(outcome, worker->process.status, worker->library, worker->entered);
    return WORKER_DIED;
}

unsigned worker_dump(struct worker *worker, struct buf *dumps, struct outcome *outcome)
{
    const struct message *in = &worker->message;
    struct error err;
    command(worker, CMD_DUMP, (union body){0}, "");
    for (int64_t deadline = deadline_of(worker); receive(worker, deadline, &err) == 0;) {
        if (in->head.type == MSG_DUMPED)
            return in->head.body.flags;
        if (in->head.type == MSG_PROFILE)
            buf_add(dumps, in->text, in->head.text_len);
    }
    outcome_fail(outcome, "while its profile was fetched: %s", err.text);
    buf_free(dumps);
    return 0;
}

void worker_finish(struct worker *worker, const char *name)
{
    if (!worker_alive(worker))
        return;
    worker_leave(worker, true);
    enum process_event event = process_wait(&worker->process, -1, clock_now() + GRACE_NS);
    worker_kill(worker);
    if (event == PROCESS_TIMED_OUT) {
        cli_warn("%s: its process hung on the way out, after the results", name);
    } else if (event == PROCESS_EXITED && worker->process.status != 0) {
        char *how = process_describe(worker->process.status);
        cli_warn("%s: its process failed on the way out, after the results: %s", name, how);
        free(how);
    }
}
