/* What the harness itself adds to a result. loop_test.go is its twin. */
#include "../../include/cbench.h"

#include <time.h>

CBENCH(Empty, b)
{
    while (cbench_loop(b))
        continue;
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* ns/op is what a pause is charged to the benchmark; real-ns/op is how long it takes. */
CBENCH(Pause, b)
{
    double began = now_ns();
    while (cbench_loop(b)) {
        cbench_stop_timer(b);
        cbench_start_timer(b);
    }
    cbench_report_metric(b, (now_ns() - began) / (double)cbench_iterations(b), "real-ns/op");
}
