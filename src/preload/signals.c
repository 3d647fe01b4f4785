#include "preload/signals.h"

#include "preload/cpu.h"
#include "preload/next.h"
#include "preload/output.h"
#include "preload/report.h"
#include "preload/settings.h"

#include <pthread.h>

/* Those whose handler is SIG_DFL are not ours. */
static struct sigaction stand_ins[NSIG];

static bool has_stand_in(int number)
{
    return number > 0 && number < NSIG && stand_ins[number].sa_handler != SIG_DFL;
}

static _Atomic pid_t dying_process;
static _Atomic int dying_of;

static void die(int number)
{
    sigset_t only;
    next()->sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigemptyset(&only);
    sigaddset(&only, number);
    raise(number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
}

static void report_and_die(int number)
{
    if (report_is_ours()) {
        dying_of = number;
        dying_process = getpid();
        output_hurry();
    }
    report_final();
    die(number);
}

void signals_before_exec(void)
{
    if (dying_process == getpid())
        die(dying_of);
}

static void take_snapshot(int number)
{
    (void)number;
    report_snapshot(NULL, false);
}

static void stand_in(int number, void (*handler)(int))
{
    struct sigaction current;
    stand_ins[number] = (struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART};
    sigfillset(&stand_ins[number].sa_mask);
    if (next()->sigaction(number, NULL, &current) == 0 && current.sa_handler == SIG_DFL)
        next()->sigaction(number, &stand_ins[number], NULL);
    else if (handler == take_snapshot)
        output_warn("no snapshots: the signal in BENCHALLOC_SIGNAL is ignored or handled", NULL);
}

void signals_start(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    /* The default action does nothing to the first process of a container. */
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal && settings.reports && getpid() != 1; i++)
        if (fatal[i] != settings.snapshot_signal)
            stand_in(fatal[i], report_and_die);
    if (settings.snapshot_signal)
        stand_in(settings.snapshot_signal, take_snapshot);
    if (cpu_loaded())
        next()->sigaction(SIGPROF, NULL, &stand_ins[SIGPROF]);
}

static void note_takeover(int number, void (*handler)(int))
{
    static _Atomic bool warned;
    if (number == SIGPROF && cpu_loaded())
        cpu_abandon();
    else if (number == settings.snapshot_signal && handler != SIG_IGN &&
             !atomic_exchange(&warned, true))
        output_warn("no snapshots: ", settings.command, " handles the signal in BENCHALLOC_SIGNAL",
                    NULL);
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!has_stand_in(number))
        return next()->sigaction(number, action, old);
    if (action && action->sa_handler == SIG_DFL)
        action = &stand_ins[number];
    else if (action)
        note_takeover(number, action->sa_handler);
    int status = next()->sigaction(number, action, old);
    if (status == 0 && old && old->sa_handler == stand_ins[number].sa_handler)
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    return status;
}

static sighandler_t set_handler(__typeof__(signal) *real, int number, sighandler_t handler)
{
    struct sigaction old;
    if (!has_stand_in(number))
        return real(number, handler);
    if (handler == SIG_DFL)
        return sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &old) == 0
                   ? old.sa_handler
                   : SIG_ERR;
    note_takeover(number, handler);
    sighandler_t was = real(number, handler);
    return was == stand_ins[number].sa_handler ? SIG_DFL : was;
}

EXPORT sighandler_t signal(int number, sighandler_t handler)
{
    return set_handler(next()->signal, number, handler);
}

EXPORT sighandler_t sysv_signal(int number, sighandler_t handler)
{
    return set_handler(next()->sysv_signal, number, handler);
}

/* What `signal` means in strict ISO C. */
EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    return sysv_signal(number, handler);
}
