/* Workloads for bench/method/run. Its builds differ in one word of data and in no code, so the true
 * difference between them is known, and the layout of code plays no part in it. */
#include <cbench.h>

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef WITH_DECODE
#include "fixtures.h"
#include "remote_write.h"
#endif

enum { STEPS_PER_PERCENT = 10, LINE = 64 };

/* 100 or 101. Volatile, so that it stays in .data. */
static volatile int percent = PERCENT;

/* Each step waits for the one before, so time is in proportion to steps. */
static inline uint64_t multiply(uint64_t x, int steps)
{
    for (int i = 0; i < steps; i++)
        x = (x ^ (x >> 29)) * UINT64_C(0xbf58476d1ce4e5b9) + 1;
    return x;
}

CBENCH(Compute, b)
{
    int steps = STEPS_PER_PERCENT * percent;
    uint64_t x = 1;
    while (cbench_loop(b)) {
        x = multiply(x, steps);
        cbench_keep(x);
    }
}

/* The slower build does all its extra work in one iteration of each PERIOD, as a rehash would. */
CBENCH(Rare, b)
{
    enum { PERIOD = 5000, STEPS = STEPS_PER_PERCENT * 100 };
    int extra = STEPS_PER_PERCENT * (percent - 100) * PERIOD;
    uint64_t x = 1;
    for (int64_t i = PERIOD / 2; cbench_loop(b); i++) {
        x = multiply(x, STEPS + (i % PERIOD ? 0 : extra));
        cbench_keep(x);
    }
}

struct line {
    _Alignas(LINE) struct line *next;
};

/* One random cycle through four times the L2 cache, and at least 4 MiB. */
CBENCH(Memory, b)
{
    long level2 = sysconf(_SC_LEVEL2_CACHE_SIZE);
    size_t count = 4 * (size_t)(level2 > 1 << 20 ? level2 : 1 << 20) / LINE;
    struct line *lines = aligned_alloc(LINE, count * sizeof *lines), *at = lines;
    if (!lines)
        cbench_fatal(b, "out of memory");
    uint64_t state = 1;
    lines[0].next = lines;
    for (size_t i = 1; i < count; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        struct line *before = &lines[(state >> 33) % i];
        lines[i].next = before->next;
        before->next = &lines[i];
    }
    int steps = STEPS_PER_PERCENT * percent;
    while (cbench_loop(b)) {
        for (int i = 0; i < steps; i++)
            at = at->next;
        cbench_keep(at);
    }
    free(lines);
}

#ifdef WITH_DECODE
static int64_t cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The operation of DecodeRemoteWrite2/samples=2000. It cannot be divided, and an epoch has too few
 * to add one in 100; so the slower build spins for 1% of the CPU time that each one took. What a
 * spin overshoots is taken off the next. */
CBENCH(Decode, b)
{
    const struct fixture *input = &fixture_remote_write_2000;
    int64_t owed = 0, extra = percent - 100;
    while (cbench_loop(b)) {
        int64_t began = cpu_ns();
        rw_request *request = remote_write_decode(input->data, input->size);
        if (!request)
            cbench_fatal(b, "the fixture does not decode");
        cbench_keep(request);
        remote_write_free(request);
        int64_t ended = cpu_ns(), now = ended;
        owed += (ended - began) * extra / 100;
        while (now - ended < owed)
            now = cpu_ns();
        owed -= now - ended;
    }
}
#endif
