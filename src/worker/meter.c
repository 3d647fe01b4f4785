#include "worker/meter.h"

#include "util/clock.h"
#include "util/perf.h"
#include "worker/link.h"
#include "worker/preemption.h"

#include <string.h>
#include <sys/resource.h>

struct reading {
    struct control_counts heap;
    uint64_t metrics[METRIC_COUNT];
};

static struct {
    uint32_t metrics; /* those that can be measured */
    uint32_t spoiled; /* those that failed during this epoch */
    int counter_errno;
    int counters[METRIC_COUNT];
    bool paced, profiling_cpu, counting, counted, running;
    int64_t started, elapsed;
    int64_t coarse_started, tick_excess; /* in a paced call alone */
    struct reading at_start, total;
} meter;

static void open_counter(enum metric metric, uint64_t event)
{
    if (!(meter.metrics & METRIC_BIT(metric)))
        return;
    meter.counters[metric] = perf_open(event, 0);
    if (meter.counters[metric] < 0) {
        meter.counter_errno = errno;
        meter.metrics &= ~METRIC_BIT(metric);
    }
}

void meter_open(const struct load *load)
{
    meter.metrics = load->metrics;
    meter.counting = load->counting;
    meter.profiling_cpu = load->cpu_hertz != 0;
    open_counter(METRIC_INSTRUCTIONS, PERF_COUNT_HW_INSTRUCTIONS);
    open_counter(METRIC_CYCLES, PERF_COUNT_HW_CPU_CYCLES);
    if (!meter.counting)
        meter.metrics &= ~METRIC_BIT(METRIC_PEAK);
    if (meter.metrics & METRIC_BIT(METRIC_PEAK))
        shim->track_peak();
}

static uint64_t read_metric(enum metric metric)
{
    struct rusage usage;
    uint64_t count = 0;
    switch (metric) {
    case METRIC_CPU:
        if (meter.profiling_cpu)
            clock_read(CLOCK_THREAD_CPUTIME_ID); /* else an armed timer makes the next one stale */
        return (uint64_t)clock_read(CLOCK_PROCESS_CPUTIME_ID);
    case METRIC_FAULTS:
        getrusage(RUSAGE_SELF, &usage);
        return (uint64_t)(usage.ru_minflt + usage.ru_majflt);
    case METRIC_INSTRUCTIONS:
    case METRIC_CYCLES:
        if (perf_read(meter.counters[metric], &count) != 0) {
            meter.counter_errno = errno;
            meter.spoiled |= METRIC_BIT(metric);
        }
        return count;
    default:
        return 0;
    }
}

/* CPU time is read nearest to the loop on both sides, so that it leaves out the other readings. */
static void start_metrics(void)
{
    int saved = errno;
    for (int metric = METRIC_COUNT - 1; metric >= 0; metric--)
        if (meter.metrics & METRIC_BIT(metric))
            meter.at_start.metrics[metric] = read_metric(metric);
    errno = saved;
}

static void stop_metrics(void)
{
    int saved = errno;
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (meter.metrics & METRIC_BIT(metric))
            meter.total.metrics[metric] += read_metric(metric) - meter.at_start.metrics[metric];
    errno = saved;
}

void meter_begin(const struct plan *plan)
{
    meter_end();
    meter.paced = plan->paced;
    /* The first reading of each clock takes page faults, which are not the benchmark's. */
    meter_start();
    meter_stop();
    memset(&meter.total, 0, sizeof meter.total);
    meter.elapsed = meter.tick_excess = 0;
    meter.spoiled = 0;
    meter.counted = meter.counting;
    preemption_begin();
    if (shim && plan->profiling == PROFILE_AFRESH)
        shim->clear_profiles();
    if (shim)
        shim->begin_loop(plan->profiling != PROFILE_NOT);
}

void meter_end(void)
{
    meter_stop();
    if (shim)
        shim->end_loop();
}

void meter_start(void)
{
    if (meter.running)
        return;
    meter.running = true;
    if (shim) {
        shim->read(&meter.at_start.heap);
        shim->set_recording(true);
    }
    if (meter.metrics)
        start_metrics();
    if (meter.paced) {
        preemption_mark(clock_now(), false);
        meter.coarse_started = clock_read(CLOCK_MONOTONIC_COARSE);
    }
    meter.started = clock_now();
}

void meter_stop(void)
{
    if (!meter.running)
        return;
    int64_t stopped = clock_now();
    meter.elapsed += stopped - meter.started;
    if (meter.paced) {
        int64_t coarse = clock_read(CLOCK_MONOTONIC_COARSE) - meter.coarse_started;
        meter.tick_excess += coarse - (stopped - meter.started);
        preemption_mark(stopped, true);
    }
    if (meter.metrics)
        stop_metrics();
    if (shim) {
        struct control_counts now;
        shim->set_recording(false);
        meter.counted &= shim->read(&now);
        meter.total.heap.allocs += now.allocs - meter.at_start.heap.allocs;
        meter.total.heap.bytes += now.bytes - meter.at_start.heap.bytes;
    }
    meter.running = false;
}

bool meter_running(void)
{
    return meter.running;
}

int64_t meter_elapsed(int64_t now)
{
    return meter.elapsed + (meter.running ? now - meter.started : 0);
}

void meter_read(struct epoch *epoch)
{
    epoch->elapsed_ns = meter.elapsed;
    epoch->preempted_ns = preemption_lost_ns();
    epoch->tick_excess_ns = meter.tick_excess;
    epoch->counted = meter.counted;
    epoch->bypassed = meter.counting && !meter.counted;
    epoch->allocs = meter.total.heap.allocs;
    epoch->alloc_bytes = meter.total.heap.bytes;
    epoch->measured = meter.metrics & ~meter.spoiled;
    if (!meter.counted)
        epoch->measured &= ~METRIC_BIT(METRIC_PEAK);
    epoch->counter_errno = meter.counter_errno;
    memcpy(epoch->metrics, meter.total.metrics, sizeof epoch->metrics);
    if (meter.metrics & METRIC_BIT(METRIC_PEAK))
        epoch->metrics[METRIC_PEAK] = shim->peak();
}

static void send_piece(void *context, const void *bytes, size_t len)
{
    (void)context;
    link_send(MSG_PROFILE, NULL, bytes, len);
}

void meter_send_profiles(void)
{
    void *token = link_mute();
    unsigned flags = shim ? shim->dump(send_piece, NULL) : 0;
    link_send_text(MSG_DUMPED, &(union body){.flags = flags}, "");
    link_unmute(token);
}
