#include "preload/forks.h"

#include "preload/cpu.h"
#include "preload/gate.h"
#include "preload/next.h"
#include "preload/output.h"
#include "preload/report.h"
#include "preload/settings.h"
#include "preload/stack.h"
#include "preload/tracker.h"

#include <errno.h>

static THREAD_LOCAL bool in_daemon;

static void before_fork(void)
{
    cpu_before_fork();
    gate_before_fork();
}

static void in_parent(void)
{
    gate_after_fork(false);
    cpu_after_fork(false);
    if (in_daemon)
        report_final();
}

static void in_child(void)
{
    int saved = errno;
    gate_after_fork(true);
    stack_after_fork();
    thread_after_fork();
    tracker_after_fork();
    cpu_after_fork(true);
    output_after_fork();
    settings.reports &= settings.children;
    if (settings.reports)
        report_begin(LEDGER_FORKED);
    else
        tracker_record(0);
    errno = saved;
}

void forks_start(void)
{
    static _Atomic bool registered;
    if (!atomic_exchange(&registered, true))
        next()->__register_atfork(before_fork, in_parent, in_child, NULL);
}

/* Ours must run first in the child. Another handler may allocate, and until ours has run, locks
 * are held by threads that no longer exist. */
EXPORT int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                             void *object)
{
    forks_start();
    return next()->__register_atfork(prepare, parent, child, object);
}

/* Its parent leaves by a call to _exit that stays inside libc. */
EXPORT int daemon(int keep_directory, int keep_descriptors)
{
    in_daemon = true;
    int status = next()->daemon(keep_directory, keep_descriptors);
    in_daemon = false;
    return status;
}
