#include "runner/measure.h"

#include "benchfmt/count.h"
#include "runner/cli.h"
#include "runner/doubts.h"
#include "worker/batch.h"

#include <errno.h>
#include <string.h>

const char *const metric_names[METRIC_COUNT + 1] = {
    [METRIC_CPU] = "cpu",       [METRIC_FAULTS] = "faults", [METRIC_INSTRUCTIONS] = "instructions",
    [METRIC_CYCLES] = "cycles", [METRIC_PEAK] = "peak",
};

static const char *const metric_units[METRIC_COUNT] = {
    [METRIC_CPU] = "cpu-ns/op",
    [METRIC_FAULTS] = "faults/op",
    [METRIC_INSTRUCTIONS] = "instructions/op",
    [METRIC_CYCLES] = "cycles/op",
    [METRIC_PEAK] = "peak-heap-B",
};

int flag_metrics(const char *text, void *field, struct error *err)
{
    strings names = split_list(text);
    uint32_t chosen = 0;
    int status = 0;
    for (size_t i = 0; i < names.len && status == 0; i++) {
        size_t metric;
        if (parse_choice(names.at[i], metric_names, &metric, err) == 0)
            chosen |= METRIC_BIT(metric);
        else
            status = error_set(err, "no metric \"%s\"; %s", names.at[i], err->text);
    }
    strings_free(&names);
    *(uint32_t *)field = chosen;
    return status;
}

const char *measure_unit(enum metric metric)
{
    return metric_units[metric];
}

void measure_warn_counters(int cause)
{
    const char *why = "this kernel offers no hardware counters (usual in a virtual machine)";
    if (cause == EACCES || cause == EPERM)
        why = "the kernel denies its hardware counters; see kernel.perf_event_paranoid";
    else if (cause == EBUSY)
        why = "the hardware counters were shared with another user of them";
    cli_warn("instructions and cycles are left out: %s", why);
}

static void warn_of_missing(const struct epoch *epoch, uint32_t wanted)
{
    uint32_t missing = wanted & ~epoch->measured, peak = METRIC_BIT(METRIC_PEAK);
    if (missing & (METRIC_BIT(METRIC_INSTRUCTIONS) | METRIC_BIT(METRIC_CYCLES)))
        measure_warn_counters(epoch->counter_errno);
    if (missing & peak)
        cli_warn("the peak is left out: allocations are not being counted");
    else if ((wanted & peak) && epoch->allocs)
        cli_warn("ns/op includes the cost of following each allocation for -metrics peak");
}

/* Reading the CPU clock is a system call, and about half of each one lands inside the interval. So
 * CPU time can outgrow timed time by as much as was spent paused, with no second thread at work. */
static bool cpu_clock_shows(const struct epoch *epoch)
{
    int64_t excess = (int64_t)epoch->metrics[METRIC_CPU] - epoch->elapsed_ns;
    return (epoch->measured & METRIC_BIT(METRIC_CPU)) && !epoch->threads &&
           excess > epoch->elapsed_ns / 20 && excess < 2 * (epoch->wall_ns - epoch->elapsed_ns);
}

static void warn_of_doubts(const struct epoch *epoch, const char *name)
{
    /* Where the loop lies in memory is worth about this much by itself. */
    const double slack_ns = 0.45;
    double per_thread = (double)epoch->elapsed_ns / (double)epoch->iterations *
                        (epoch->threads ? epoch->threads : 1);
    if (epoch->empty_loop_ns > 0 && per_thread < 1.2 * epoch->empty_loop_ns + slack_ns)
        doubts_raise(
            "%s is as quick as an empty loop, so its work may have been optimised away; pass "
            "results to cbench_keep and inputs through cbench_opaque",
            name);
    if (epoch->bytes_are_total)
        doubts_raise("%s: MB/s is too high: cbench_set_bytes takes the bytes of one iteration, and "
                     "seems to have been given the total of all",
                     name);
    if (epoch->bytes_on_parent)
        cli_warn("%s: cbench_set_bytes on a parent's handle is lost; use the sub-benchmark's own",
                 name);
    if (epoch->limit_on_parent)
        cli_warn("%s: cbench_max_allocs on a parent's handle does not apply to the call that "
                 "makes it; use the sub-benchmark's own",
                 name);
    if (cpu_clock_shows(epoch))
        cli_warn("%s: cpu-ns/op includes the cost of reading the CPU clock whenever the timer "
                 "stops or starts; time longer stretches",
                 name);
    if (epoch->capped)
        cli_warn("%s is mostly paused, so its epochs end at %d times -benchtime of wall time", name,
                 BATCH_WALL_FACTOR);
    if (epoch->bypassed)
        cli_warn("%s: allocations are left out: it loaded a library by RTLD_DEEPBIND or dlmopen, "
                 "which goes straight to libc; or memory ran out",
                 name);
    if (epoch->max_allocs >= 0 && !epoch->counted)
        cli_warn("%s: cbench_max_allocs is not checked, because allocations are not being counted",
                 name);
}

bool measure_judge(struct outcome *outcome, const char *name, uint32_t wanted)
{
    const struct epoch *epoch = &outcome->epoch;
    if (outcome->failed || outcome->skipped)
        return false;
    if (epoch->iterations <= 0) {
        outcome_fail(outcome, OUTCOME_NO_LOOP);
        return false;
    }
    double allocs = (double)epoch->allocs / (double)epoch->iterations;
    if (epoch->counted && epoch->max_allocs >= 0 && allocs > epoch->max_allocs) {
        char space[BF_COUNT_SIZE];
        outcome_fail(outcome, "%s allocs/op (%llu in %lld iterations) exceeds the limit of %g",
                     bf_format_count(space, allocs), (unsigned long long)epoch->allocs,
                     (long long)epoch->iterations, epoch->max_allocs);
        return false;
    }
    warn_of_missing(epoch, wanted);
    warn_of_doubts(epoch, name);
    return true;
}

static bool is_built_in(const char *unit)
{
    return !strcmp(unit, "ns/op") || !strcmp(unit, "MB/s") || !strcmp(unit, "B/op") ||
           !strcmp(unit, "allocs/op");
}

static const struct bf_value *find_custom(const struct outcome *outcome, const char *unit)
{
    for (size_t i = 0; i < outcome->custom.len; i++)
        if (!strcmp(outcome->custom.at[i].unit, unit))
            return &outcome->custom.at[i];
    return NULL;
}

bool measure_is_timed(const struct outcome *outcome)
{
    return outcome->epoch.elapsed_ns && !find_custom(outcome, "ns/op");
}

/* The benchmark's own figure for the unit wins over ours. */
static struct bf_value overridden(const struct outcome *outcome, double value, const char *unit)
{
    const struct bf_value *custom = find_custom(outcome, unit);
    return custom ? *custom : (struct bf_value){value, unit};
}

static int by_unit(const void *a, const void *b)
{
    return strcmp(((const struct bf_value *)a)->unit, ((const struct bf_value *)b)->unit);
}

static void add_extras(const struct outcome *outcome, bf_values *values)
{
    const struct epoch *epoch = &outcome->epoch;
    size_t first = values->len;
    for (size_t i = 0; i < outcome->custom.len; i++)
        if (!is_built_in(outcome->custom.at[i].unit))
            VEC_PUSH(*values, outcome->custom.at[i]);
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        double per = metric == METRIC_PEAK ? 1 : (double)epoch->iterations;
        if ((epoch->measured & METRIC_BIT(metric)) && !find_custom(outcome, metric_units[metric]))
            VEC_PUSH(*values,
                     (struct bf_value){(double)epoch->metrics[metric] / per, metric_units[metric]});
    }
    if (values->len > first)
        qsort(values->at + first, values->len - first, sizeof *values->at, by_unit);
}

bf_values measure_values(const struct outcome *outcome)
{
    const struct epoch *epoch = &outcome->epoch;
    double count = (double)epoch->iterations, ns = (double)epoch->elapsed_ns;
    bf_values values = {0};
    struct bf_value time = overridden(outcome, ns / count, "ns/op");
    struct bf_value speed =
        overridden(outcome, ns > 0 ? (double)epoch->bytes * count * 1e3 / ns : 0, "MB/s");
    if (time.value != 0)
        VEC_PUSH(values, time);
    if (speed.value != 0)
        VEC_PUSH(values, speed);
    add_extras(outcome, &values);
    if (epoch->counted || find_custom(outcome, "B/op"))
        VEC_PUSH(values, overridden(outcome, (double)epoch->alloc_bytes / count, "B/op"));
    if (epoch->counted || find_custom(outcome, "allocs/op"))
        VEC_PUSH(values, overridden(outcome, (double)epoch->allocs / count, "allocs/op"));
    /* A line needs one value to be a result at all. */
    if (!values.len)
        VEC_PUSH(values, time);
    return values;
}
