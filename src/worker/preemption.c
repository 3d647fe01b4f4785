#include "worker/preemption.h"

#include "util/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* No shorter stretch can hide a preemption that matters, so a timer that is paused often does not
 * pay for system calls. */
enum { LONG_STRETCH_NS = 20000 };

struct account {
    int64_t cpu, queued, sleeps;
};

static struct account settled;
static int64_t settled_at, marked_at, lost;

/* Time spent ready to run, where the kernel keeps that figure; else 0. */
static int64_t read_queued(void)
{
    static int fd = -2;
    char text[96];
    if (fd == -2)
        fd = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    ssize_t len = pread(fd, text, sizeof text - 1, 0);
    text[len > 0 ? len : 0] = '\0';
    return strtoll(text + strcspn(text, " "), NULL, 10);
}

static struct account read_account(void)
{
    struct rusage usage;
    int saved = errno;
    int64_t queued = read_queued();
    getrusage(RUSAGE_THREAD, &usage);
    errno = saved;
    return (struct account){0, queued, usage.ru_nvcsw};
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

void preemption_begin(void)
{
    lost = marked_at = 0;
}

void preemption_mark(int64_t now, bool timed)
{
    int64_t stretch = now - marked_at;
    marked_at = now;
    if (stretch < LONG_STRETCH_NS)
        return;
    int64_t off_cpu = now - settled_at - (clock_read(CLOCK_THREAD_CPUTIME_ID) - settled.cpu);
    struct account account = read_account();
    /* Time asleep is the benchmark's own; only the wait to be run again is not. */
    if (account.sleeps != settled.sleeps)
        off_cpu = least(off_cpu, account.queued - settled.queued);
    if (timed && off_cpu > 0)
        lost += least(off_cpu, stretch);
    settled = account;
    settled.cpu = clock_read(CLOCK_THREAD_CPUTIME_ID);
    settled_at = marked_at = clock_now();
}

int64_t preemption_lost_ns(void)
{
    return lost;
}
