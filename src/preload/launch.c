/* exec and posix_spawn. The old program reports before it is replaced, and no profiling timer
 * reaches the new one. These run in vfork children too, so they change nothing on the way. */
#include "preload/cpu.h"
#include "preload/next.h"
#include "preload/report.h"
#include "preload/settings.h"
#include "preload/signals.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Every launch passes here, so this is also where the ledger learns its path. */
static bool is_program(int dir, const char *path)
{
    struct stat info;
    bool found = fstatat(dir, path, &info, AT_EMPTY_PATH) == 0 && S_ISREG(info.st_mode) &&
                 (info.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH));
    if (found && (dir == AT_FDCWD || *path == '/'))
        report_program(path);
    return found;
}

static bool is_on_path(const char *name)
{
    char space[1024];
    const char *dirs = getenv("PATH");
    if (strchr(name, '/'))
        return is_program(AT_FDCWD, name);
    for (dirs = dirs ? dirs : "/bin:/usr/bin";; dirs++) {
        struct text path = TEXT_IN(space);
        for (; *dirs && *dirs != ':'; dirs++)
            text_add_char(&path, *dirs);
        text_add(&path, path.len ? "/" : "");
        text_add(&path, name);
        if (text_is_full(&path) || is_program(AT_FDCWD, space))
            return true;
        if (!*dirs)
            return false;
    }
}

struct launch {
    const char *program;
    bool noted, reported;
};

/* A shell tries each directory in turn, so an exec that is sure to fail gets no report. */
static struct launch before(const char *program, bool plausible)
{
    struct launch launch = {program, plausible, plausible && report_before_exec()};
    if (launch.reported) {
        signals_before_exec();
        cpu_discard_pending();
    }
    if (plausible)
        report_note(LEDGER_LAUNCHED, getpid(), program);
    return launch;
}

static int failed(struct launch launch)
{
    if (launch.noted)
        report_note(LEDGER_LAUNCH_FAILED, getpid(), launch.program);
    if (launch.reported)
        report_resume();
    return -1;
}

EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
    struct launch launch = before(path, settings.reports && is_program(AT_FDCWD, path));
    next()->execve(path, argv, envp);
    return failed(launch);
}

EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
    struct launch launch = before(file, settings.reports && is_on_path(file));
    next()->execvpe(file, argv, envp);
    return failed(launch);
}

EXPORT int execveat(int dir, const char *path, char *const argv[], char *const envp[], int flags)
{
    struct launch launch = before(path, settings.reports && is_program(dir, path));
    next()->execveat(dir, path, argv, envp, flags);
    return failed(launch);
}

EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
    struct launch launch = before(argv[0] ? argv[0] : "", settings.reports && is_program(fd, ""));
    next()->fexecve(fd, argv, envp);
    return failed(launch);
}

EXPORT int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

EXPORT int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

static int exec_list(__typeof__(execve) *exec, const char *program, const char *first, va_list args,
                     bool has_environment)
{
    size_t count = 0;
    va_list counting;
    va_copy(counting, args);
    for (const char *arg = first; arg; arg = va_arg(counting, const char *))
        count++;
    va_end(counting);
    char **argv = alloca((count + 1) * sizeof *argv);
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = va_arg(args, char *);
    return exec(program, argv, has_environment ? va_arg(args, char **) : environ);
}

#define EXEC_LIST(name, exec, has_environment)                                                     \
    EXPORT int name(const char *program, const char *first, ...)                                   \
    {                                                                                              \
        va_list args;                                                                              \
        va_start(args, first);                                                                     \
        int status = exec_list(exec, program, first, args, has_environment);                       \
        va_end(args);                                                                              \
        return status;                                                                             \
    }

EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)

static void note_spawn(pid_t pid, const char *program, bool searched)
{
    int saved = errno;
    report_note(LEDGER_LAUNCHED, pid, program);
    if (settings.ledger_dir && searched)
        is_on_path(program);
    else
        report_program(program);
    errno = saved;
}

#define SPAWN(name, searched)                                                                      \
    EXPORT int name(pid_t *pid, const char *program, const posix_spawn_file_actions_t *actions,    \
                    const posix_spawnattr_t *attributes, char *const argv[], char *const envp[])   \
    {                                                                                              \
        pid_t unwanted;                                                                            \
        pid = pid ? pid : &unwanted;                                                               \
        int cause = next()->name(pid, program, actions, attributes, argv, envp);                   \
        if (cause == 0)                                                                            \
            note_spawn(*pid, program, searched);                                                   \
        return cause;                                                                              \
    }

SPAWN(posix_spawn, false)
SPAWN(posix_spawnp, true)

/* libc starts this shell past the hooks above. If it will not report, announce it under a pid that
 * no process has, so that the ledger shows a program that never started. */
static void note_shell(void)
{
    if (!settings.ledger_dir)
        return;
    const char *ledger = getenv(LEDGER_VARIABLE), *preload = getenv("LD_PRELOAD");
    /* A shim whose path has a space is preloaded by way of /proc. */
    if (!ledger || strcmp(ledger, settings.ledger_dir) != 0 || !preload ||
        !(strstr(preload, "libbenchalloc") || strstr(preload, "/proc/")))
        report_note(LEDGER_LAUNCHED, 0, "sh");
}

EXPORT int system(const char *command)
{
    note_shell();
    return next()->system(command);
}

EXPORT FILE *popen(const char *command, const char *mode)
{
    note_shell();
    return next()->popen(command, mode);
}
