#include "runner/process.h"

#include "runner/cli.h"
#include "runner/orphans.h"
#include "util/affinity.h"
#include "util/aslr.h"
#include "util/clock.h"
#include "util/io.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* How often a wait wakes up to redraw the progress line. */
#define TICK_NS (500 * NS_PER_MS)

static sigset_t usual_mask;
static struct affinity affinity;
static volatile sig_atomic_t resumed;

static void note_resumption(int number)
{
    (void)number;
    resumed = true;
}

bool process_was_suspended(void)
{
    bool was = resumed;
    resumed = false;
    return was;
}

static void wake(int number)
{
    (void)number;
}

/* SIGCHLD is let in only inside ppoll, so that no exit slips between a look and the wait. */
static void watch_children(void)
{
    static bool watching;
    if (watching)
        return;
    watching = true;
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, &usual_mask);
    sigdelset(&usual_mask, SIGCHLD);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake, .sa_flags = SA_NOCLDSTOP}, NULL);
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = note_resumption, .sa_flags = SA_RESTART},
              NULL);
}

static int move_fd(int from, int to)
{
    return from == to ? fcntl(to, F_SETFD, 0) : dup2(from, to);
}

static void become(const struct process_spec *spec, pid_t parent)
{
    setpgid(0, 0);
    /* To the terminal this group is a background job, which `stty tostop` stops when it prints. */
    signal(SIGTTOU, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
    if (spec->preloads_user_code)
        affinity_release(&affinity, 0);
    if (spec->fixed_addresses)
        aslr_set(false);
    for (size_t i = 0; i < spec->env.len; i++) {
        if (strchr(spec->env.at[i], '='))
            putenv(spec->env.at[i]);
        else
            unsetenv(spec->env.at[i]);
    }
    int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (null < 0 || move_fd(null, STDIN_FILENO) < 0 ||
        move_fd(spec->output_fd, STDOUT_FILENO) < 0 ||
        (spec->channel_fd >= 0 && move_fd(spec->channel_fd, 3) < 0))
        return;
    execvp(spec->argv[0], spec->argv);
}

void process_confine(int cpu)
{
    affinity_pin(&affinity, cpu);
}

int process_start(struct process *process, const struct process_spec *spec, struct error *err)
{
    watch_children();
    int failure[2], cause = 0;
    if (pipe2(failure, O_CLOEXEC) != 0)
        return error_set(err, "cannot start %s: %s", spec->argv[0], strerror(errno));
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        int report = fcntl(failure[1], F_DUPFD_CLOEXEC, 10);
        become(spec, parent);
        io_write(report, &errno, sizeof errno);
        _exit(127);
    }
    if (pid < 0)
        cause = errno;
    close(failure[1]);
    io_read(failure[0], &cause, sizeof cause);
    close(failure[0]);
    *process = (struct process){.pid = pid > 0 ? pid : 0};
    /* Not earlier, if that can be helped: exec moves a free process to an idle CPU. */
    if (!cause && !spec->preloads_user_code)
        affinity_release(&affinity, pid);
    if (!cause)
        return 0;
    process_reap(process);
    return error_set(err, "cannot start %s: %s", spec->argv[0], strerror(cause));
}

/* Leaves it unreaped, so that its group's number cannot be given to a stranger. */
static bool has_exited(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == pid;
}

enum process_event process_wait(struct process *process, int fd, int64_t deadline)
{
    for (;;) {
        if (cli_interrupted())
            return PROCESS_INTERRUPTED;
        if (process->orphans)
            orphans_collect(process->orphans, process->pid);
        bool exited = has_exited(process->pid);
        int64_t left = exited ? 0 : deadline ? deadline - clock_now() : TICK_NS;
        if (left <= 0 && fd < 0)
            return exited ? PROCESS_EXITED : PROCESS_TIMED_OUT;
        struct timespec pause = {0, left < 0 ? 0 : left < TICK_NS ? left : TICK_NS};
        struct pollfd channel = {.fd = fd, .events = POLLIN};
        int ready = ppoll(&channel, 1, &pause, &usual_mask);
        if (ready > 0)
            return PROCESS_READABLE;
        if (ready == 0 && left <= 0)
            return exited ? PROCESS_EXITED : PROCESS_TIMED_OUT;
        if (ready == 0) {
            cli_check_stdout();
            cli_redraw();
        }
    }
}

void process_reap(struct process *process)
{
    if (!process->pid)
        return;
    kill(-process->pid, SIGKILL);
    kill(process->pid, SIGKILL); /* it may have left the group */
    while (wait4(process->pid, &process->status, 0, &process->usage) < 0 && errno == EINTR)
        continue;
    process->pid = 0;
}

int process_check_wait(enum process_event event, int64_t timeout_ns, struct error *err)
{
    if (event == PROCESS_INTERRUPTED)
        return error_set(err, "interrupted");
    if (event == PROCESS_TIMED_OUT)
        return error_set(err, "timed out after %gs; raise -timeout if it needs longer",
                         (double)timeout_ns / NS_PER_SEC);
    return 0;
}

char *process_describe(int status)
{
    if (!WIFSIGNALED(status))
        return xformat("exit status %d", WEXITSTATUS(status));
    const char *name = sigabbrev_np(WTERMSIG(status));
    if (!name)
        return xformat("killed by signal %d", WTERMSIG(status));
    return xformat("killed by SIG%s (%s)", name, strsignal(WTERMSIG(status)));
}
