/* Start-up, fork and unloading. */
#include "preload/cpu.h"
#include "preload/operators.h"
#include "preload/stack.h"
#include "preload/tracker.h"
#include "preload/unwinder.h"

#include <dlfcn.h>
#include <pthread.h>

static int (*real_dlclose)(void *);

EXPORT int dlclose(void *handle)
{
    void *token = thread_mute();
    if (!real_dlclose)
        real_dlclose = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
    cpu_collect();
    thread_unmute(token);
    stack_before_unload();
    int status = real_dlclose(handle);
    stack_after_unload();
    operators_forget();
    return status;
}

static void before_fork(void)
{
    cpu_before_fork();
    unwinder_before_fork();
}

static void in_parent(void)
{
    unwinder_after_fork(false);
    cpu_after_fork(false);
}

static void in_child(void)
{
    unwinder_after_fork(true);
    stack_after_fork();
    thread_after_fork();
    tracker_after_fork();
    cpu_after_fork(true);
}

__attribute__((constructor)) static void start(void)
{
    void *token = thread_mute();
    pthread_atfork(before_fork, in_parent, in_child);
    thread_unmute(token);
}
