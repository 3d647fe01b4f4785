#include "preload/cpu.h"

#include "preload/dynamic.h"
#include "preload/gate.h"
#include "preload/heap.h"
#include "preload/modules.h"
#include "preload/next.h"
#include "preload/stack.h"
#include "preload/unwinder.h"
#include "util/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <gperftools/profiler.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#define LIBRARY "libprofiler.so.0"

/* Reading the CPU clock around a shorter stretch of recording would mostly measure the reading. */
#define SHORTEST_STRETCH_NS 20000

static __typeof__(ProfilerFlush) *flush;
static void (*take_sample)(int, siginfo_t *, void *);
static pthread_mutex_t flushing = PTHREAD_MUTEX_INITIALIZER;
static struct sites sites;

static struct itimerval timer;
static bool armed, abandoned;
static _Atomic bool recording;

static struct tally {
    _Atomic uint64_t armed_ticks, recording_ticks;
    int64_t armed_cpu, recording_cpu, stretches;
    int64_t began, duration;
} tally;

/* ---- What libprofiler calls in place of libc and libstdc++ ---- */

/* A record is a count, a depth and the addresses: the interrupted one, then return addresses. */
static void add_record(uintptr_t count, const uintptr_t *pcs, size_t depth)
{
    enum { HANDLER_FRAMES = 4 };
    static uint64_t frames[STACK_MOST_FRAMES];
    if (heap_rate && shim_contains(pcs[0]))
        return;
    /* Its walk starts in the signal handler, and so meets the interrupted address again. */
    size_t first = 1, kept = 0;
    for (size_t i = 1; i < depth && i <= HANDLER_FRAMES && first == 1; i++)
        first = pcs[i] == pcs[0] ? i + 1 : 1;
    frames[kept++] = modules_frame(pcs[0]);
    for (size_t i = first; i < depth && kept < STACK_MOST_FRAMES; i++)
        if (pcs[i] && !shim_contains(pcs[i]))
            frames[kept++] = modules_frame(pcs[i] - 1);
    struct site *site = sites_find_or_add(&sites, frames, kept, sites_hash(frames, kept));
    if (site)
        site_add(site, 0, count);
}

/* Each write holds whole records; the file's header and trailer read as records with no count. */
static ssize_t receive(int fd, const void *bytes, size_t len)
{
    (void)fd;
    const uintptr_t *words = bytes;
    for (size_t left = len / sizeof *words; left > 2 && words[1] <= left - 2;) {
        if (words[0] && words[1])
            add_record(words[0], words + 2, words[1]);
        left -= 2 + words[1];
        words += 2 + words[1];
    }
    return (ssize_t)len;
}

static const char output_name[] = "cbench";

static int open_output(const char *path)
{
    errno = ENOENT;
    return strcmp(path, output_name) == 0 ? INT32_MAX : -1;
}

static int do_nothing(void)
{
    return 0;
}

static const char *same_text(const char *text)
{
    return text;
}

/* A flush allocates two small things and frees them, and must be safe in a signal handler. */
enum { SMALL = 64 };
static void *_Atomic spare[4];

static void *allocate(size_t size)
{
    for (size_t i = 0; size <= SMALL && i < sizeof spare / sizeof *spare; i++) {
        void *block = atomic_exchange(&spare[i], NULL);
        if (block)
            return block;
    }
    return arena_alloc(size);
}

static void release(void *block, size_t size)
{
    for (size_t i = 0; block && size <= SMALL && i < sizeof spare / sizeof *spare; i++)
        block = atomic_exchange(&spare[i], block);
}

static const struct redirect redirects[] = {
    {"open", open_output},  {"open64", open_output},       {"write", receive},
    {"close", do_nothing},  {"setitimer", do_nothing},     {"fprintf", do_nothing},
    {"strdup", same_text},  {"__fprintf_chk", do_nothing}, {"free", do_nothing},
    {"_Znwm", allocate},    {"_Znam", allocate},           {"_ZdlPvm", release},
    {"_ZdlPv", do_nothing}, {"_ZdaPv", do_nothing},        {0},
};

/* ---- Ticks ---- */

/* A thread that is muted is in the heap sampler, or other code of ours: the tick is dropped, so
 * that cost never shows and the two unwinders never meet. */
static void on_tick(int number, siginfo_t *info, void *context)
{
    tally.armed_ticks++;
    if (!recording)
        return;
    if (thread_self->muted) {
        tally.recording_ticks++;
    } else if (gate_try_enter()) {
        tally.recording_ticks++;
        void *token = thread_mute();
        take_sample(number, info, context);
        thread_unmute(token);
        gate_leave();
    }
}

/* With a timer armed, the process's clock moves only when some thread's is brought up to date. */
static int64_t cpu_used(void)
{
    clock_read(CLOCK_THREAD_CPUTIME_ID);
    return clock_read(CLOCK_PROCESS_CPUTIME_ID);
}

const char *cpu_load(int64_t hertz)
{
    struct sigaction action;
    sigaction(SIGPROF, NULL, &action);
    if ((action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN) ||
        dynamic_open(LIBRARY, RTLD_LAZY | RTLD_NOLOAD))
        return "the measured code uses SIGPROF or libprofiler itself";
    /* libprofiler brings libstdc++ in behind libunwind, whose _Unwind_* it must not bind to. */
    const char *problem = dynamic_open("libgcc_s.so.1", RTLD_NOW | RTLD_GLOBAL)
                              ? unwinder_load()
                              : "cannot load libgcc_s.so.1";
    if (problem)
        return problem;
    void *library = dynamic_open(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return "cannot load " LIBRARY "; install gperftools";
    __typeof__(ProfilerStart) *start = dlsym(library, "ProfilerStart");
    if (!start || !dynamic_redirect(library, redirects) || !start(output_name) ||
        sigaction(SIGPROF, NULL, &action) != 0 || !(action.sa_flags & SA_SIGINFO))
        return LIBRARY " would not start";
    take_sample = action.sa_sigaction;
    action.sa_sigaction = on_tick;
    sigfillset(&action.sa_mask);
    sigaction(SIGPROF, &action, NULL);
    int64_t period_us = hertz < 1000000 ? 1000000 / hertz : 1;
    timer.it_interval = (struct timeval){period_us / 1000000, period_us % 1000000};
    flush = dlsym(library, "ProfilerFlush");
    cpu_clear();
    return NULL;
}

bool cpu_loaded(void)
{
    return flush != NULL;
}

/* The timer keeps its phase while it is off, so that short epochs add up to ticks. */
void cpu_arm(bool on)
{
    if (!flush || armed == on || (on && abandoned))
        return;
    struct itimerval old;
    armed = on;
    if (on && !timerisset(&timer.it_value))
        timer.it_value.tv_usec = 1;
    tally.duration += on ? -clock_now() : clock_now();
    tally.armed_cpu += on ? -cpu_used() : cpu_used();
    setitimer(ITIMER_PROF, on ? &timer : &(struct itimerval){0}, &old);
    timer.it_value = old.it_value;
}

void cpu_record(bool on)
{
    if (!flush || recording == on || (on && abandoned))
        return;
    recording = false;
    tally.recording_cpu += on ? -cpu_used() : cpu_used();
    tally.stretches += on;
    recording = on;
}

void cpu_collect(void)
{
    /* A fatal signal may have come to the very thread that holds the lock. */
    struct timespec limit = {clock_read(CLOCK_MONOTONIC) / NS_PER_SEC + 2, 0};
    if (!flush || pthread_mutex_clocklock(&flushing, CLOCK_MONOTONIC, &limit) != 0)
        return;
    flush();
    pthread_mutex_unlock(&flushing);
}

void cpu_clear(void)
{
    cpu_collect();
    sites_zero(&sites);
    tally = (struct tally){.began = clock_read(CLOCK_REALTIME)};
    timerclear(&timer.it_value);
}

bool cpu_dump(struct dumper *dumper)
{
    bool sampled = false;
    bool clocked = tally.recording_cpu >= tally.stretches * SHORTEST_STRETCH_NS;
    uint64_t ticks = clocked ? tally.recording_ticks : tally.armed_ticks;
    double worth = ticks ? (double)(clocked ? tally.recording_cpu : tally.armed_cpu) / (double)ticks
                         : (double)clock_from_timeval(timer.it_interval);
    dumper_begin(dumper,
                 &(struct dump_begin){DUMP_CPU, (int64_t)worth, tally.began, tally.duration});
    for (const struct site *site = sites.first; site; site = site->next) {
        double count = (double)site->counters[0];
        sampled |= count > 0;
        if (count > 0)
            dumper_stack(dumper, site, &(struct dump_stack){{count, count * worth}});
    }
    /* Time that no tick fell in still belongs in the total, though it has no stack. */
    if (!ticks && clocked && tally.recording_cpu > 0)
        dumper_stack(dumper, &(struct site){0},
                     &(struct dump_stack){{0, (double)tally.recording_cpu}});
    dumper_end(dumper);
    return sampled;
}

void cpu_discard_pending(void)
{
    struct sigaction ours;
    if (flush && !abandoned &&
        next()->sigaction(SIGPROF, &(struct sigaction){.sa_handler = SIG_IGN}, &ours) == 0)
        next()->sigaction(SIGPROF, &ours, NULL);
}

void cpu_abandon(void)
{
    cpu_record(false);
    cpu_arm(false);
    cpu_discard_pending();
    abandoned = true;
}

bool cpu_abandoned(void)
{
    return abandoned;
}

void cpu_before_fork(void)
{
    if (flush)
        pthread_mutex_lock(&flushing);
}

void cpu_after_fork(bool in_child)
{
    if (!flush)
        return;
    pthread_mutex_unlock(&flushing);
    if (in_child) {
        armed = false;
        recording = false;
        cpu_clear();
    }
}
