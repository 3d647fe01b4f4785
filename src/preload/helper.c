#include "preload/helper.h"

#include "preload/heap.h"
#include "preload/modules.h"
#include "preload/next.h"
#include "preload/output.h"
#include "preload/text.h"
#include "util/io.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#define HELPER_NAME "cbench-symbolize"

enum { STACK_SIZE = 64 << 10, MOST_DESCRIPTORS = 1024 };

static char program[PATH_MAX];

struct job {
    const char *path;
    bool wait, done;
    int cause; /* an errno value, for a failure that the helper has not reported itself */
    struct dumper dumper;
    _Alignas(16) char go_between_stack[STACK_SIZE];
    _Alignas(16) char helper_stack[STACK_SIZE];
};

const char *helper_find(void)
{
    static const char *const places[] = {HELPER_NAME, LIB_TO_LIBEXEC "/" HELPER_NAME};
    const struct module *shim = modules_find((uintptr_t)helper_find);
    const char *slash = shim ? strrchr(shim->path, '/') : NULL;
    for (size_t i = 0; slash && i < sizeof places / sizeof *places; i++) {
        struct text path = TEXT_IN(program);
        for (const char *c = shim->path; c <= slash; c++)
            text_add_char(&path, *c);
        text_add(&path, places[i]);
        if (access(program, X_OK) == 0)
            return NULL;
    }
    return "cannot find " HELPER_NAME " beside libbenchalloc.so or in " LIB_TO_LIBEXEC " from it";
}

static void write_dump(void *context, const void *bytes, size_t len)
{
    struct job *job = context;
    if (!job->cause && io_write(STDIN_FILENO, bytes, len) != 0)
        job->cause = errno;
}

/* Leaves the dump on stdin, /dev/null on stdout, the program's first stderr, and nothing else. */
static bool prepare_descriptors(struct job *job)
{
    int errors = output_stderr();
    if (errors < 0)
        close(STDERR_FILENO);
    else if (errors != STDERR_FILENO)
        dup2(errors, STDERR_FILENO);
    if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0) != 0)
        for (int fd = STDERR_FILENO + 1; fd < MOST_DESCRIPTORS; fd++)
            close(fd);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    if (memfd_create("benchalloc", 0) != STDIN_FILENO) {
        job->cause = errno;
        return false;
    }
    open("/dev/null", O_WRONLY);
    if (errors < 0)
        open("/dev/null", O_WRONLY);
    fcntl(STDERR_FILENO, F_SETFD, 0);
    job->dumper.sink = write_dump;
    job->dumper.context = job;
    heap_dump(&job->dumper);
    return !job->cause && lseek(STDIN_FILENO, 0, SEEK_SET) == 0;
}

/* It keeps every signal blocked, so that the Ctrl-C which ends the program spares its profile. */
static int become_helper(void *arg)
{
    struct job *job = arg;
    syscall(SYS_execve, program, (const char *[]){program, job->path, NULL}, (char *[]){NULL});
    job->cause = errno;
    return 1;
}

/* A child that has called exec signals its parent when it ends, and one that has not need not. So
 * the helper is a grandchild, and this stands between, in the program's memory. */
static int go_between(void *arg)
{
    struct job *job = arg;
    int status = 0;
    if (!prepare_descriptors(job))
        return 1;
    next()->sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pid_t pid =
        clone(become_helper, job->helper_stack + STACK_SIZE, CLONE_VM | CLONE_VFORK | SIGCHLD, job);
    if (pid < 0)
        job->cause = errno;
    else if (job->wait || job->cause)
        waitpid(pid, &status, 0);
    if (WIFSIGNALED(status))
        job->cause = ECANCELED;
    job->done = !job->cause && status == 0;
    return 0;
}

/* An orphan would come back to such a process as its child. */
static bool adopts_orphans(void)
{
    int subreaper = 0;
    return getpid() == 1 || (prctl(PR_GET_CHILD_SUBREAPER, &subreaper) == 0 && subreaper);
}

bool helper_write_profile(const char *path, bool wait)
{
    struct job *job = pages_map(sizeof *job);
    if (!job) {
        output_warn("cannot write ", path, ": ", output_cause(ENOMEM), NULL);
        return false;
    }
    job->path = path;
    job->wait = wait || adopts_orphans();
    sigset_t all, old;
    int cancel;
    sigfillset(&all);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    pthread_sigmask(SIG_BLOCK, &all, &old);
    pid_t pid = clone(go_between, job->go_between_stack + STACK_SIZE, CLONE_VM | CLONE_VFORK, job);
    if (pid < 0)
        job->cause = errno;
    else
        waitpid(pid, NULL, __WCLONE);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    pthread_setcancelstate(cancel, NULL);
    if (job->cause)
        output_warn("cannot write ", path, ": ", output_cause(job->cause), NULL);
    bool done = job->done;
    pages_unmap(job, sizeof *job);
    return done;
}
