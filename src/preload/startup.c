#include "preload/startup.h"

#include "preload/cpu.h"
#include "preload/dynamic.h"
#include "preload/exits.h"
#include "preload/forks.h"
#include "preload/heap.h"
#include "preload/helper.h"
#include "preload/next.h"
#include "preload/output.h"
#include "preload/real.h"
#include "preload/report.h"
#include "preload/settings.h"
#include "preload/signals.h"
#include "preload/stack.h"
#include "preload/tracker.h"
#include "preload/usage.h"

#include <errno.h>

bool startup_done;

static void configure(void)
{
    static bool configured;
    if (configured)
        return;
    configured = true;
    dynamic_start();
    usage_survey();
    settings_read();
    usage_restart();
    if (usage_flags() & USAGE_BLIND)
        return;
    const char *problem = settings.heap_rate && !settings.ledger_dir ? helper_find() : NULL;
    if (problem)
        output_warn("no heap profile: ", problem, NULL);
    else if (settings.heap_rate)
        tracker_sample(settings.heap_rate);
    if (settings.tracks_peak)
        tracker_track_peak();
    if (settings.reports)
        tracker_record(RECORD_PEAK | RECORD_SAMPLES);
}

static void load_unwinder(void)
{
    const char *problem = heap_rate ? stack_prepare() : NULL;
    if (problem)
        output_warn("the heap profile will have no stacks: ", problem, NULL);
    startup_done = true;
    tracker_adopt_all();
}

void startup_early(uintptr_t caller)
{
    /* No environment yet means that libc itself has not started. */
    if (!environ || gettid() != getpid())
        return;
    int saved = errno;
    void *token = thread_mute();
    configure();
    /* The loader cannot be entered again from its own allocations. */
    if (!heap_rate || !dynamic_in_loader(caller))
        load_unwinder();
    /* An earlier library's constructor may fork. */
    if (!dynamic_in_loader(caller))
        forks_start();
    thread_unmute(token);
    errno = saved;
}

__attribute__((constructor)) static void start(void)
{
    int saved = errno;
    void *token = thread_mute();
    next();
    configure();
    if (!startup_done)
        load_unwinder();
    forks_start();
    const char *problem = settings.cpu_hertz ? cpu_load(settings.cpu_hertz) : NULL;
    if (problem)
        output_warn(settings.command, " is left out of the CPU profile: ", problem, NULL);
    if (settings.reports) {
        settings_bequeath();
        exits_start();
        signals_start();
        report_begin(LEDGER_STARTED);
    }
    thread_unmute(token);
    /* A branch that has never been taken costs less, so the hooks are spared their first call. */
    real_start();
    thread_get();
    errno = saved;
}
