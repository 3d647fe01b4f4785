/* Start-up, fork, unloading, and the control interface. */
#include "preload/operators.h"
#include "preload/tracker.h"

#include <dlfcn.h>
#include <pthread.h>

EXPORT const struct control benchalloc_control_1 = {
    .read = thread_totals,
    .mute = thread_mute,
    .unmute = thread_unmute,
    .track_peak = tracker_track_peak,
    .reset = tracker_reset,
    .set_recording = tracker_set_recording,
    .peak = tracker_peak,
};

static int (*real_dlclose)(void *);

EXPORT int dlclose(void *handle)
{
    if (!real_dlclose)
        real_dlclose = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
    int status = real_dlclose(handle);
    operators_forget();
    return status;
}

static void in_child(void)
{
    thread_after_fork();
    tracker_after_fork();
}

__attribute__((constructor)) static void start(void)
{
    void *token = thread_mute();
    pthread_atfork(NULL, NULL, in_child);
    thread_unmute(token);
}
