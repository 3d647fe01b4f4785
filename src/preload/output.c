#include "preload/output.h"

#include "preload/next.h"
#include "preload/text.h"
#include "util/io.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

static struct stat original;
static bool had_stderr;
static int copy = -1;
static bool copy_at_fclose;
static _Atomic bool hurried;

static void take_copy(void)
{
    /* High, so that the program's own descriptors get the numbers that they would have got. */
    static const int places[] = {900, 200, 40};
    for (size_t i = 0; copy < 0 && i < sizeof places / sizeof *places; i++)
        copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, places[i]);
}

void output_start(void)
{
    had_stderr = fstat(STDERR_FILENO, &original) == 0;
}

void output_keep_stderr(bool now)
{
    copy_at_fclose = !now;
    if (had_stderr && now)
        take_copy();
}

static bool is_original(int fd)
{
    struct stat now;
    return had_stderr && fd >= 0 && fstat(fd, &now) == 0 && now.st_dev == original.st_dev &&
           now.st_ino == original.st_ino;
}

static bool holds_copy(void)
{
    return is_original(copy) && fcntl(copy, F_GETFD) == FD_CLOEXEC;
}

/* This is how ls and its kin close stderr on their way out. A daemon redirects it instead. */
EXPORT int fclose(FILE *stream)
{
    int saved = errno;
    if (copy_at_fclose && stream == stderr && is_original(STDERR_FILENO))
        take_copy();
    errno = saved;
    return next()->fclose(stream);
}

void output_after_fork(void)
{
    copy_at_fclose = false;
    hurried = false;
    if (holds_copy())
        close(copy);
    copy = -1;
}

int output_stderr(void)
{
    return holds_copy() ? copy : is_original(STDERR_FILENO) ? STDERR_FILENO : -1;
}

void output_hurry(void)
{
    hurried = true;
}

static bool is_told_to_end(void)
{
    sigset_t pending;
    sigpending(&pending);
    return hurried || sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
           sigismember(&pending, SIGHUP);
}

/* Signals are blocked during a report, so a stalled reader must not make the process unkillable. */
static bool await_room(int fd)
{
    enum { PATIENCE_MS = 500 };
    while (poll(&(struct pollfd){fd, POLLOUT, 0}, 1, PATIENCE_MS) == 0)
        if (is_told_to_end())
            return false;
    return true;
}

int output_write(int fd, const void *bytes, size_t len)
{
    sigset_t ours, old;
    int cancel;
    if (fd < 0)
        return EBADF;
    sigemptyset(&ours);
    sigaddset(&ours, SIGPIPE);
    sigaddset(&ours, SIGXFSZ);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    pthread_sigmask(SIG_BLOCK, &ours, &old);
    int cause = !await_room(fd) ? EAGAIN : io_write(fd, bytes, len) == 0 ? 0 : errno;
    if (cause == EPIPE || cause == EFBIG) {
        sigdelset(&ours, cause == EPIPE ? SIGXFSZ : SIGPIPE);
        sigtimedwait(&ours, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    pthread_setcancelstate(cancel, NULL);
    return cause;
}

int output_append(const char *path, const void *bytes, size_t len)
{
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    /* Without O_NONBLOCK, a FIFO that nobody reads would hang the program. */
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    int cause = fd < 0 || fcntl(fd, F_SETFL, O_APPEND) != 0 ? errno : output_write(fd, bytes, len);
    if (fd >= 0 && close(fd) != 0 && !cause)
        cause = errno;
    pthread_setcancelstate(cancel, NULL);
    return cause;
}

void output_warn(const char *first, ...)
{
    char space[768];
    struct text line = {space, 0, sizeof space - 1};
    va_list parts;
    va_start(parts, first);
    text_add(&line, "benchalloc: warning: ");
    for (const char *part = first; part; part = va_arg(parts, const char *))
        text_add(&line, part);
    va_end(parts);
    space[line.len] = '\n';
    output_write(output_stderr(), space, line.len + 1);
}

const char *output_cause(int number)
{
    const char *text = strerrordesc_np(number);
    return text ? text : "unknown error";
}
