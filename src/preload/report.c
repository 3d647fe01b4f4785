#include "preload/report.h"

#include "preload/cpu.h"
#include "preload/heap.h"
#include "preload/helper.h"
#include "preload/output.h"
#include "preload/settings.h"
#include "preload/tracker.h"
#include "preload/usage.h"
#include "util/clock.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* How long a thread that lost the race to end the process gives the winner after its report. */
#define PATIENCE_NS (2 * NS_PER_SEC)

static pid_t process;          /* 0 until start-up */
static _Atomic pid_t reporter; /* the thread that has the last word */
static _Atomic bool busy;
static _Atomic unsigned snapshots;
static struct usage reported;

struct path {
    char space[PATH_MAX];
    struct text text;
};

static struct text *begin_path(struct path *path)
{
    path->text = TEXT_IN(path->space);
    return &path->text;
}

/* ---- The ledger ---- */

static void add_to_ledger(struct ledger_entry *entry, const char *program)
{
    char space[512];
    struct text path = TEXT_IN(space);
    const char *slash = strrchr(program, '/');
    text_add(&TEXT_IN(entry->name), slash ? slash + 1 : program);
    text_add(&path, settings.ledger_dir);
    text_add(&path, "/" LEDGER_FILE);
    output_append(space, entry, sizeof *entry);
}

void report_note(enum ledger_event event, pid_t pid, const char *program)
{
    int saved = errno;
    if (settings.ledger_dir)
        add_to_ledger(&(struct ledger_entry){.event = event, .pid = pid}, program);
    errno = saved;
}

void report_program(const char *path)
{
    if (!settings.ledger_dir)
        return;
    int saved = errno;
    char space[1024], list_space[512];
    struct text whole = TEXT_IN(space), list = TEXT_IN(list_space);
    /* libc's getcwd may allocate. */
    if (*path != '/' && syscall(SYS_getcwd, space, sizeof space) > 0) {
        whole.len = strlen(space);
        text_add(&whole, "/");
    }
    text_add(&whole, path);
    text_add(&list, settings.ledger_dir);
    text_add(&list, "/" LEDGER_PROGRAMS_FILE);
    if (!text_is_full(&whole))
        output_append(list_space, space, whole.len + 1);
    errno = saved;
}

static void report_own_program(void)
{
    static char path[PATH_MAX]; /* zeroed, and read once */
    if (settings.ledger_dir && readlink("/proc/self/exe", path, sizeof path - 1) > 0)
        report_program(path);
}

static void append_dump(void *context, const void *bytes, size_t len)
{
    if (output_append(context, bytes, len) != 0)
        reported.flags |= LEDGER_LOST_SAMPLES;
}

static void report_to_ledger(struct path *path)
{
    static struct dumper dumper;
    text_add(begin_path(path), settings.ledger_dir);
    text_add(&path->text, "/");
    text_add_number(&path->text, (uint64_t)process, 10);
    dumper.sink = append_dump;
    dumper.context = path->space;
    if (heap_rate)
        heap_dump(&dumper);
    cpu_collect();
    if (cpu_loaded())
        cpu_dump(&dumper);
    if ((settings.heap_rate && !heap_rate) || (settings.cpu_hertz && !cpu_loaded()) ||
        cpu_abandoned())
        reported.flags |= LEDGER_LOST_SAMPLES;
    add_to_ledger(&(struct ledger_entry){LEDGER_ENDED, process, reported.heap.allocs,
                                         reported.heap.bytes, reported.heap.frees,
                                         reported.peak_rss, tracker_peak(), reported.flags, ""},
                  settings.command);
}

/* ---- The line and the profile ---- */

static const char *why_blind(uint32_t flags)
{
    if (flags & LEDGER_GO)
        return "a Go program does not use malloc for its heap";
    if (flags & LEDGER_OWN_MALLOC)
        return "its malloc is its own, or was preloaded ahead of libbenchalloc.so";
    if (flags & LEDGER_BYPASSED)
        return "a library that it loaded by RTLD_DEEPBIND or dlmopen goes straight to libc";
    return "memory ran out";
}

static void write_line(struct path *path)
{
    static char space[1024];
    struct text line = TEXT_IN(space);
    usage_format(&line, &reported, settings.name, settings.ops);
    if (reported.flags & USAGE_BLIND)
        output_warn(settings.command, ": allocations are left out: ", why_blind(reported.flags),
                    NULL);
    if (settings.out) {
        settings_expand(begin_path(path), settings.out);
        int cause = output_append(path->space, space, line.len);
        if (!cause)
            return;
        output_warn("cannot append to ", path->space, ": ", output_cause(cause), NULL);
    }
    output_write(output_stderr(), space, line.len);
}

static void name_profile(struct path *path, const char *base, bool with_pid)
{
    if (!settings_expand(begin_path(path), base) && (with_pid || process != settings.first_pid)) {
        text_add(&path->text, ".");
        text_add_number(&path->text, (uint64_t)process, 10);
    }
}

/* The plain name is for the last program to run in the process, so that a wrapper script or `env`
 * does not take it. */
static void name_replaced_image(struct path *path)
{
    name_profile(path, settings.profile, true);
    text_add(&path->text, ".exec.");
    size_t stem = path->text.len;
    for (unsigned n = 1; n == 1 || (access(path->space, F_OK) == 0 && !text_is_full(&path->text));
         n++) {
        path->text.len = stem;
        text_add_number(&path->text, n, 10);
    }
}

static void write_profile(struct path *path, bool before_exec)
{
    if (!settings.profile || !heap_rate || (before_exec && !heap_has_samples()))
        return;
    if (before_exec)
        name_replaced_image(path);
    else
        name_profile(path, settings.profile, false);
    if (helper_write_profile(path->space, true) && (reported.flags & LEDGER_LOST_SAMPLES))
        output_warn("memory ran out, so samples are missing from ", path->space, NULL);
}

/* ---- Ending ---- */

/* Returns false if this thread has reported already, or another has and the process lives on. */
static bool take_last_word(void)
{
    pid_t self = gettid(), other = 0;
    for (int64_t idle = 0; !atomic_compare_exchange_strong(&reporter, &other, self); other = 0) {
        if (other == self || idle > PATIENCE_NS)
            return false;
        nanosleep(&(struct timespec){0, NS_PER_MS}, NULL);
        idle = busy ? 0 : idle + NS_PER_MS;
    }
    return true;
}

static void write_all(bool before_exec)
{
    static struct path path;
    busy = true;
    cpu_record(false);
    cpu_arm(false);
    /* The other threads wait meanwhile, so that the line and the profile agree, and so that they do
     * not run on in a program that has torn itself down. */
    if (heap_rate)
        tracker_hold(true);
    usage_read(&reported);
    if (settings.ledger_dir) {
        report_to_ledger(&path);
    } else {
        write_line(&path);
        write_profile(&path, before_exec);
    }
    if (heap_rate && !before_exec)
        tracker_hold(false);
    busy = false;
}

bool report_is_ours(void)
{
    return settings.reports && getpid() == process;
}

static bool report(bool before_exec)
{
    if (!report_is_ours())
        return false;
    sigset_t all, old;
    int cancel, saved = errno;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &old);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    void *token = thread_mute();
    bool mine = take_last_word();
    if (mine)
        write_all(before_exec);
    thread_unmute(token);
    pthread_setcancelstate(cancel, NULL);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    errno = saved;
    return mine;
}

void report_final(void)
{
    report(false);
}

bool report_before_exec(void)
{
    return report(true);
}

static void start_cpu_profile(void)
{
    cpu_arm(true);
    cpu_record(true);
}

void report_resume(void)
{
    int saved = errno;
    void *token = thread_mute();
    usage_continue(&reported);
    tracker_new_profile();
    tracker_hold(false);
    cpu_clear();
    start_cpu_profile();
    report_note(LEDGER_RESUMED, process, settings.command);
    reporter = 0;
    thread_unmute(token);
    errno = saved;
}

void report_begin(enum ledger_event event)
{
    if (event == LEDGER_FORKED)
        usage_restart();
    if (event == LEDGER_FORKED && !process)
        return; /* start-up is yet to come */
    process = getpid();
    reporter = 0;
    busy = false;
    snapshots = 0;
    if (event == LEDGER_STARTED)
        report_own_program();
    report_note(event, process, settings.command);
    start_cpu_profile();
}

bool report_snapshot(const char *path, bool wait)
{
    if (!report_is_ours() || !settings.snapshots || !heap_rate)
        return false;
    int saved = errno;
    void *token = thread_mute();
    /* Not on the stack, which may be a small one. */
    struct path *numbered = path ? NULL : pages_map(sizeof *numbered);
    if (numbered) {
        name_profile(numbered, settings.snapshots, false);
        text_add(&numbered->text, ".snapshot.");
        text_add_number(&numbered->text, ++snapshots, 10);
        path = numbered->space;
    }
    bool written = path && helper_write_profile(path, wait);
    pages_unmap(numbered, sizeof *numbered);
    thread_unmute(token);
    errno = saved;
    return written;
}
