/* The ways out of a process that end in a report. Signals are in signals.c. */
#include "preload/exits.h"

#include "preload/next.h"
#include "preload/report.h"
#include "preload/settings.h"
#include "preload/thread.h"

#include <stdio.h>
#include <stdlib.h>

/* With no object's handle, a function is run by exit itself and not by an object's destructors. */
int __cxa_atexit(void (*fn)(void *), void *arg, void *object);
int __cxa_at_quick_exit(void (*fn)(void *), void *object);

/* Unlike a stream that the program assigns to stdout, this one outlives fclose. */
static FILE *first_stdout;

static void after_quick_exit(void *unused)
{
    (void)unused;
    report_final();
}

static void after_exit(void *unused)
{
    (void)unused;
    /* exit is about to do the same; doing it first keeps the report out of a line's middle. */
    if (first_stdout && ftrylockfile(first_stdout) == 0) {
        fflush_unlocked(first_stdout);
        funlockfile(first_stdout);
    }
    report_final();
}

void exits_start(void)
{
    first_stdout = stdout;
    __cxa_at_quick_exit(after_quick_exit, NULL);
}

/* Other libraries' destructors are yet to run, and a function registered now runs after them. */
__attribute__((destructor)) static void finish(void)
{
    void *token = thread_mute();
    bool deferred = !settings.reports || __cxa_atexit(after_exit, NULL, NULL) == 0;
    thread_unmute(token);
    if (!deferred)
        after_exit(NULL);
}

EXPORT void _exit(int status)
{
    report_final();
    next()->_exit(status);
    __builtin_unreachable();
}

EXPORT void _Exit(int status)
{
    _exit(status);
}
