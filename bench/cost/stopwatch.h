/* What stopwatch.c, preloaded into a program, tells launch.c as the program begins to exit. */
#ifndef COST_STOPWATCH_H
#define COST_STOPWATCH_H

#include <stdint.h>
#include <time.h>

enum { STOPWATCH_FD = 99 };

struct stopwatch {
    int64_t stopped_ns, peak_rss;
};

static inline int64_t stopwatch_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

#endif
