#include "runner/cli.h"

#include "util/clock.h"
#include "util/intern.h"
#include "util/io.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>

static volatile sig_atomic_t interrupted_by;
static bool output_failed;

static struct {
    struct buf text;
    int64_t ends_at;
    bool on_screen;
} progress;

static void erase_progress(void)
{
    if (progress.on_screen)
        io_write(STDERR_FILENO, "\r\033[K", 4);
    progress.on_screen = false;
}

static int terminal_width(void)
{
    struct winsize size;
    const char *term = getenv("TERM");
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || (term && !strcmp(term, "dumb")))
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

void cli_redraw(void)
{
    int width = progress.text.len ? terminal_width() : 0;
    if (width <= 1)
        return;
    struct buf line = {0};
    long long seconds = (progress.ends_at - clock_now() + NS_PER_SEC - 1) / NS_PER_SEC;
    if (progress.ends_at && seconds > 0)
        buf_printf(&line, "about %lld:%02lld left  ", seconds / 60, seconds % 60);
    buf_puts(&line, progress.text.data);
    size_t len = line.len < (size_t)width ? line.len : (size_t)width - 1;
    while (len && (line.data[len] & 0xC0) == 0x80)
        len--;
    buf_set_len(&line, len);
    /* The cursor waits in column 0, so that what a benchmark prints starts its own line. */
    buf_puts(&line, "\033[K\r");
    io_write(STDERR_FILENO, line.data, line.len);
    progress.on_screen = true;
    buf_free(&line);
}

void cli_progress(const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    buf_set_len(&progress.text, 0);
    buf_vprintf(&progress.text, fmt, args);
    va_end(args);
    cli_redraw();
}

void cli_time_left(int64_t ns)
{
    progress.ends_at = ns ? clock_now() + ns : 0;
}

static void say(const char *prefix, bool once, const char *fmt, va_list args)
{
    static struct intern said;
    struct buf line = {0};
    buf_puts(&line, prefix);
    buf_vprintf(&line, fmt, args);
    buf_putc(&line, '\n');
    size_t before = said.keys.len;
    if (!once || intern_add(&said, line.data, line.len) == before) {
        erase_progress();
        io_write(STDERR_FILENO, line.data, line.len);
    }
    buf_free(&line);
}

void cli_error(const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    say("cbench: ", false, fmt, args);
    va_end(args);
}

void cli_warn(const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    say("cbench: warning: ", true, fmt, args);
    va_end(args);
}

/* A reader that has stalled must not make cbench deaf to signals. And stdout may be non-blocking:
 * under 2>&1 a benchmark shares it. */
static int write_output(const char *bytes, size_t len)
{
    enum { LOOK_MS = 200 };
    while (len) {
        struct pollfd out = {.fd = STDOUT_FILENO, .events = POLLOUT};
        int ready = poll(&out, 1, LOOK_MS);
        if (ready == 0 && interrupted_by)
            return 0;
        if (ready == 0 || (ready < 0 && errno == EINTR))
            continue;
        ssize_t wrote = write(STDOUT_FILENO, bytes, len);
        if (wrote < 0 && errno != EINTR && errno != EAGAIN)
            return -1;
        bytes += wrote > 0 ? wrote : 0;
        len -= wrote > 0 ? (size_t)wrote : 0;
    }
    return 0;
}

void cli_emit(struct buf *lines)
{
    erase_progress();
    buf_set_len(&progress.text, 0);
    if (!output_failed && write_output(lines->data, lines->len) != 0) {
        output_failed = true;
        if (errno != EPIPE)
            cli_error("cannot write to standard output: %s", strerror(errno));
    }
    buf_free(lines);
}

void cli_print(const char *fmt, ...)
{
    struct buf lines = {0};
    va_list args;
    va_start(args, fmt);
    buf_vprintf(&lines, fmt, args);
    va_end(args);
    cli_emit(&lines);
}

static void note_signal(int number)
{
    if (!interrupted_by)
        interrupted_by = number;
}

void cli_catch_interrupts(void)
{
    static const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action = {.sa_handler = note_signal}, old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

bool cli_interrupted(void)
{
    return interrupted_by || output_failed;
}

void cli_check_stdout(void)
{
    struct pollfd out = {.fd = STDOUT_FILENO};
    if (!output_failed && poll(&out, 1, 0) == 1 && (out.revents & POLLERR)) {
        output_failed = true;
        raise(SIGPIPE);
    }
}

int cli_finish(int status)
{
    erase_progress();
    if (interrupted_by) {
        signal(interrupted_by, SIG_DFL);
        raise(interrupted_by);
    }
    return output_failed ? EXIT_FAILED : status;
}
