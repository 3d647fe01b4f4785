#include "runner/suite.h"

#include "benchfmt/writer.h"
#include "preload/control.h"
#include "runner/cli.h"
#include "runner/doubts.h"
#include "runner/facts.h"
#include "runner/hints.h"
#include "runner/host.h"
#include "runner/measure.h"
#include "runner/walk.h"
#include "util/clock.h"

#include <string.h>

#define LONGEST_WARM_UP_NS (100 * NS_PER_MS)

struct suite {
    const struct selection *selection;
    const struct suite_options *options;
    struct bf_writer writer;
    struct bf_config config[HOST_CONFIG_COUNT];
    size_t suffix_width;
    struct intern declared;
    size_t declared_printed;
    struct intern namesakes; /* each top-level name so far, with its pkg */
    bool reached_any, may_allocate;

    /* For the time left. */
    size_t tops, tops_done;
    int64_t began, epochs, epochs_in_done_tops;
};

/* Sub-benchmarks are unknown until they start, so finished benchmarks stand for those to come. */
static void show_progress(const struct suite *suite, const struct visit *visit, int64_t epoch)
{
    int64_t count = suite->options->count;
    double per_top = suite->tops_done
                         ? (double)suite->epochs_in_done_tops / (double)suite->tops_done
                         : (double)count * (double)suite->selection->cpus.len;
    double here = per_top - (double)(suite->epochs - suite->epochs_in_done_tops);
    double epochs = (here > (double)(count - epoch) ? here : (double)(count - epoch)) +
                    per_top * (double)(suite->tops - suite->tops_done - 1);
    double each = suite->epochs ? (double)(clock_now() - suite->began) / (double)suite->epochs
                                : (double)suite->selection->benchtime.ns;
    cli_time_left(epochs * each < 0x1p61 ? (int64_t)(epochs * each) : 0);
    cli_progress("[%zu/%zu] epoch %lld/%lld  %s", suite->tops_done + 1, suite->tops,
                 (long long)epoch + 1, (long long)count, visit->name);
}

static void begin(void *context, const struct visit *visit)
{
    struct suite *suite = context;
    size_t width = strlen(visit->name) + suite->suffix_width + 1;
    if (width > suite->writer.name_width)
        suite->writer.name_width = width + 8;
    if (suite->options->verbose)
        cli_print("%s\n", visit->name);
    show_progress(suite, visit, 0);
}

static void report(void *context, const char *label, const char *name, const struct visit *visit)
{
    struct suite *suite = context;
    struct buf lines = {0};
    suite->reached_any = true;
    outcome_print(&visit->outcome, label, name, &lines);
    cli_emit(&lines);
}

static void add_declarations(struct suite *suite, struct buf *lines)
{
    for (; suite->declared_printed < suite->declared.keys.len; suite->declared_printed++)
        buf_printf(lines, "%s\n", suite->declared.keys.at[suite->declared_printed].data);
}

static void print_result(struct suite *suite, const struct visit *visit)
{
    struct buf lines = {0};
    char *name = selection_result_name(visit->name, visit->procs);
    bf_values values = measure_values(&visit->outcome);
    struct bf_result result = {.name = name + BF_PREFIX_LEN,
                               .iterations = visit->outcome.epoch.iterations,
                               .values = values.at,
                               .value_count = values.len,
                               .config = suite->config,
                               .config_count = HOST_CONFIG_COUNT};
    add_declarations(suite, &lines);
    doubts_write(&lines);
    bf_write_result(&suite->writer, &lines, &result);
    if (visit->outcome.log.len)
        outcome_print(&visit->outcome, "BENCH", name, &lines);
    cli_emit(&lines);
    free(values.at);
    free(name);
}

static void collect_profiles(struct suite *suite, struct visit *visit)
{
    const struct profiles *profiles = suite->options->profiles;
    struct buf dumps = {0};
    unsigned flags = worker_dump(visit->worker, &dumps, &visit->outcome);
    profiles_add(suite->options->profiles, &dumps, visit->name);
    buf_free(&dumps);
    if (flags & CONTROL_LOST_SAMPLES)
        cli_warn("%s: memory ran out, so samples are missing from the heap profile", visit->name);
    if (flags & CONTROL_NO_TICKS)
        cli_warn("%s used too little CPU time to be sampled; raise -benchtime", visit->name);
    cli_warn("ns/op includes the cost of %s; take times from a run without profiles",
             profiles->heap.rate == 1 ? "recording every allocation" : "profiling");
}

static void run_epochs(void *context, struct visit *visit)
{
    struct suite *suite = context;
    const struct benchtime *benchtime = &suite->selection->benchtime;
    const struct epoch *first = &visit->outcome.epoch;
    struct plan plan = {benchtime->iterations, benchtime->ns, .procs = visit->procs};
    if (first->iterations)
        plan.guess_ns = (double)first->wall_ns / (double)first->iterations;
    suite->reached_any = true;
    int64_t epoch = 0;
    for (; epoch < suite->options->count; epoch++) {
        /* With a fixed count there is no warm-up, and the first call was the first epoch. */
        if (epoch > 0 || !benchtime->iterations) {
            plan.profiling = epoch ? PROFILE_MORE : PROFILE_AFRESH;
            show_progress(suite, visit, epoch);
            walk_call(visit, &plan);
        }
        suite->may_allocate |= !visit->outcome.epoch.counted || visit->outcome.epoch.allocs;
        if (!measure_judge(&visit->outcome, visit->name, suite->selection->worker.metrics))
            break;
        suite->epochs++;
        print_result(suite, visit);
    }
    /* A benchmark that broke its allocation limit has a loop worth seeing too. */
    bool looped = epoch > 0 || (suite->options->count && visit->outcome.epoch.iterations);
    if (epoch == suite->options->count)
        outcome_free(&visit->outcome);
    if (looped && profiles_wanted(suite->options->profiles) && worker_alive(visit->worker))
        collect_profiles(suite, visit);
}

static struct plan first_call(const struct suite *suite)
{
    const struct benchtime *benchtime = &suite->selection->benchtime;
    if (suite->options->count == 0)
        return (struct plan){.iterations = 1};
    if (benchtime->iterations)
        return (struct plan){.iterations = benchtime->iterations, .profiling = PROFILE_AFRESH};
    int64_t tenth = benchtime->ns / 10 + 1;
    return (struct plan){.goal_ns = tenth < LONGEST_WARM_UP_NS ? tenth : LONGEST_WARM_UP_NS};
}

static const char *pkg_of(const struct suite *suite, const struct library *library)
{
    return suite->options->pkg ? suite->options->pkg : basename(library->path);
}

/* Nothing in the output would tell two builds apart, so every reader would pool their results. */
static void warn_of_namesakes(struct suite *suite, const struct library *library, benchmarks chosen)
{
    for (size_t i = 0; i < chosen.len; i++) {
        char *key = xformat("%s %s", chosen.at[i].name, pkg_of(suite, library));
        size_t known = suite->namesakes.keys.len;
        if (intern_add_str(&suite->namesakes, key) < known)
            cli_warn("%s has the pkg: line and benchmark names of an earlier library, so readers "
                     "will pool their results; to compare builds, use `cbench ab`",
                     library->shown);
        free(key);
    }
}

/* The width of the name column starts as Go's does. */
static void print_header(struct suite *suite, const struct library *library, benchmarks chosen)
{
    struct buf lines = {0};
    suite->writer.name_width = 0;
    for (size_t i = 0; i < chosen.len; i++) {
        size_t width = strlen(chosen.at[i].name) + 2 * suite->suffix_width + 1;
        if (width > suite->writer.name_width)
            suite->writer.name_width = width;
    }
    host_config(suite->config, pkg_of(suite, library));
    bf_write_config(&suite->writer, &lines, suite->config, HOST_CONFIG_COUNT);
    facts_write(library, &lines);
    library_doubt_build(library);
    doubts_write(&lines);
    cli_emit(&lines);
}

static bool run_library(struct suite *suite, const struct library *library, benchmarks chosen)
{
    struct walker walker = {suite->selection, first_call(suite), suite, begin, run_epochs, report};
    bool ok = true;
    warn_of_namesakes(suite, library, chosen);
    if (chosen.len)
        print_header(suite, library, chosen);
    for (size_t i = 0; i < chosen.len && !cli_interrupted(); i++) {
        ok &= walk_benchmark(&walker, library, &chosen.at[i]);
        struct buf lines = {0};
        add_declarations(suite, &lines);
        cli_emit(&lines);
        suite->tops_done++;
        suite->epochs_in_done_tops = suite->epochs;
        if (!ok && suite->selection->failfast)
            break;
    }
    return ok;
}

static size_t widest_suffix(const cpu_list *cpus)
{
    size_t widest = 0;
    for (size_t i = 0; i < cpus->len; i++) {
        char *suffix = selection_result_name("", cpus->at[i]);
        widest = strlen(suffix) > widest ? strlen(suffix) : widest;
        free(suffix);
    }
    return widest;
}

static void warn_of_no_match(const struct selection *selection)
{
    if (selection->shard.count > 1 && selection->dealt)
        cli_warn("no benchmark falls to this shard");
    else
        hints_for_no_match(selection, selection->dealt > 0);
}

bool suite_run(struct selection *selection, const struct suite_options *options,
               const struct library *libraries, size_t library_count)
{
    struct suite suite = {.selection = selection,
                          .options = options,
                          .suffix_width = widest_suffix(&selection->cpus),
                          .began = clock_now()};
    selection->worker.declared = &suite.declared;
    benchmarks *chosen = xcalloc(library_count, sizeof *chosen);
    for (size_t i = 0; i < library_count; i++) {
        chosen[i] = selection_choose(selection, &libraries[i]);
        suite.tops += chosen[i].len;
    }
    hints_for_run_flag(selection, libraries, library_count);
    if (selection->shuffle.on)
        cli_print("-test.shuffle %lld\n", (long long)selection->shuffle.seed);
    bool ok = true;
    for (size_t i = 0; i < library_count; i++) {
        if (!cli_interrupted() && (ok || !selection->failfast))
            ok &= run_library(&suite, &libraries[i], chosen[i]);
        free(chosen[i].at);
    }
    if (!suite.reached_any && library_count && !cli_interrupted())
        warn_of_no_match(selection);
    options->profiles->nothing_allocated = !suite.may_allocate;
    free(chosen);
    selection->worker.declared = NULL;
    intern_free(&suite.declared);
    intern_free(&suite.namesakes);
    bf_writer_free(&suite.writer);
    return ok;
}
