#include "runner/orphans.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_child(pid_t pid)
{
    siginfo_t info;
    return waitid(pid ? P_PID : P_ALL, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* Many kernels lack /proc/PID/task/TID/children, so ask of every process; usually there is no need.
 */
static pid_list list_children(void)
{
    pid_list children = {0};
    DIR *all = is_child(0) ? opendir("/proc") : NULL;
    if (!all)
        return children;
    for (const struct dirent *entry; (entry = readdir(all));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && is_child(pid))
            VEC_PUSH(children, pid);
    }
    closedir(all);
    return children;
}

/* The command starts in a group of its own, so a process in ours descends from a stranger. */
static bool is_stranger(const struct orphans *orphans, pid_t pid)
{
    for (size_t i = 0; i < orphans->strangers.len; i++)
        if (orphans->strangers.at[i] == pid)
            return true;
    return getpgid(pid) == getpgrp();
}

void orphans_add_usage(struct orphans *orphans, const struct rusage *usage)
{
    struct rusage *total = &orphans->usage;
    timeradd(&total->ru_utime, &usage->ru_utime, &total->ru_utime);
    timeradd(&total->ru_stime, &usage->ru_stime, &total->ru_stime);
    total->ru_minflt += usage->ru_minflt;
    total->ru_majflt += usage->ru_majflt;
    if (usage->ru_maxrss > total->ru_maxrss)
        total->ru_maxrss = usage->ru_maxrss;
}

static void reap(struct orphans *orphans, pid_t pid)
{
    struct rusage usage = {0};
    bool ours = !is_stranger(orphans, pid);
    while (wait4(pid, NULL, 0, &usage) < 0 && errno == EINTR)
        continue;
    if (ours)
        orphans_add_usage(orphans, &usage);
}

void orphans_adopt(struct orphans *orphans)
{
    *orphans = (struct orphans){.strangers = list_children()};
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void orphans_collect(struct orphans *orphans, pid_t command)
{
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || !info.si_pid ||
            info.si_pid == command)
            return;
        reap(orphans, info.si_pid);
    }
}

/* Each death hands us that process's children, so the caller goes on until there is none. */
static bool kill_generation(struct orphans *orphans)
{
    pid_list children = list_children();
    size_t killed = 0;
    for (size_t i = 0; i < children.len; i++)
        if (!is_stranger(orphans, children.at[i]) && kill(children.at[i], SIGKILL) == 0)
            children.at[killed++] = children.at[i];
    for (size_t i = 0; i < killed; i++)
        reap(orphans, children.at[i]);
    free(children.at);
    return killed > 0;
}

void orphans_end(struct orphans *orphans)
{
    while (kill_generation(orphans))
        continue;
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    free(orphans->strangers.at);
    orphans->strangers = (pid_list){0};
}
