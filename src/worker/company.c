#include "worker/company.h"

#include "util/clock.h"

#include <errno.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>

static int64_t children_cpu(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return clock_from_timeval(usage.ru_utime) + clock_from_timeval(usage.ru_stime);
}

static int64_t others_at_start;
static bool forked;

/* A child that nobody waits for never shows in children_cpu. */
static void note_fork(void)
{
    forked = true;
}

/* The thread's readings enclose the process's, so a thread alone never gives a positive difference.
 */
void company_begin(void)
{
    static bool watching;
    if (!watching)
        watching = pthread_atfork(NULL, note_fork, NULL) == 0;
    forked = false;
    others_at_start = children_cpu() - clock_read(CLOCK_THREAD_CPUTIME_ID);
    others_at_start += clock_read(CLOCK_PROCESS_CPUTIME_ID);
}

bool company_seen(void)
{
    enum { LINKS_WITH_ONE_THREAD = 3 };
    struct stat tasks;
    int saved = errno;
    int64_t others = children_cpu() + clock_read(CLOCK_PROCESS_CPUTIME_ID);
    others -= clock_read(CLOCK_THREAD_CPUTIME_ID);
    bool several = stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > LINKS_WITH_ONE_THREAD;
    errno = saved;
    return forked || several || others > others_at_start;
}
