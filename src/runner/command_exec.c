/* `cbench exec -- COMMAND...` */
#include "benchfmt/name.h"
#include "benchfmt/writer.h"
#include "runner/cli.h"
#include "runner/commands.h"
#include "runner/host.h"
#include "runner/trial.h"
#include "util/clock.h"

#include <string.h>

struct options {
    int64_t count, warmup, ops;
    const char *name, *pkg;
    struct trial_options trial;
    struct profiles profiles;
};

#define AT(field) offsetof(struct options, field)

static const struct flag flags[] = {
    {"count", "N", flag_natural, AT(count), .help = "measured runs, one line each (default 1)"},
    {"warmup", "N", flag_natural, AT(warmup), .help = "discarded runs before those (default 0)"},
    {"name", "NAME", flag_string, AT(name),
     .help = "of the benchmark (default Process/cmd=COMMAND)"},
    {"ops", "N", flag_positive, AT(ops), .help = "operations in one run, to divide by (default 1)"},
    {"timeout", "TIME", flag_duration, AT(trial.timeout_ns),
     .help = "per run; 0 for none (default 10m)"},
    {"benchmem", NULL, flag_bool, AT(trial.benchmem), .help = "count allocations (default true)"},
    {"metrics", "LIST", flag_metrics, AT(trial.metrics),
     .help = "more columns: cpu,peak,faults,instructions,cycles", .choices = metric_names},
    {"pkg", "NAME", flag_string, AT(pkg), .help = "the pkg: line (default: the command's name)"},
    {0},
};

static const struct flag_group groups[] = {{flags, 0}, {profile_flags, AT(profiles)}, {0}};

/* The name that the shim alone would give. The caller frees it. */
static char *benchmark_name(const char *given, const char *command)
{
    struct buf name = {0};
    if (strncmp(given, BF_PREFIX, BF_PREFIX_LEN) != 0)
        buf_puts(&name, *given ? BF_PREFIX : BF_PREFIX "Process/cmd=");
    bf_name_escape(&name, *given ? given : command);
    /* The end of "gcc-12" would be read as a CPU count. */
    char *dash = *given ? NULL : strrchr(name.data, '-');
    if (dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")])
        *dash = '_';
    return buf_take(&name);
}

static void print_result(struct bf_writer *writer, struct bf_result line,
                         const struct trial_result *result)
{
    struct buf text = {0};
    bf_values values = trial_values(result, line.iterations);
    line.values = values.at;
    line.value_count = values.len;
    bf_write_result(writer, &text, &line);
    cli_emit(&text);
    free(values.at);
}

static void print_failure(const char *name, const char *cause, bool warming)
{
    struct outcome outcome = {0};
    struct buf text = {0};
    outcome_fail(&outcome, "%s%s", warming ? "while warming up: " : "", cause);
    outcome_print(&outcome, "FAIL", name, &text);
    cli_emit(&text);
    outcome_free(&outcome);
}

/* Warm-ups have the numbers below 0. */
static void show_progress(const struct options *options, int64_t run, int64_t began,
                          const char *name)
{
    double done = (double)options->warmup + (double)run;
    double each = done > 0 ? (double)(clock_now() - began) / done : 0;
    double left = each * ((double)options->count - (double)run);
    cli_time_left(left < 0x1p61 ? (int64_t)left : 0);
    if (run < 0)
        cli_progress("warm-up %.0f/%lld  %s", done + 1, (long long)options->warmup, name);
    else
        cli_progress("run %lld/%lld  %s", (long long)run + 1, (long long)options->count, name);
}

static bool run_all(const struct options *options, struct trial *trial, const char *name)
{
    struct bf_config config[HOST_CONFIG_COUNT];
    struct bf_writer writer = {0};
    struct buf header = {0};
    host_config(config, options->pkg ? options->pkg : basename(trial->argv[0]));
    bf_write_config(&writer, &header, config, HOST_CONFIG_COUNT);
    cli_emit(&header);

    struct bf_result line = {name + BF_PREFIX_LEN, options->ops, .config = config,
                             .config_count = HOST_CONFIG_COUNT};
    bool ok = true;
    int64_t began = clock_now();
    for (int64_t run = -options->warmup; run < options->count && ok && !cli_interrupted(); run++) {
        struct trial_result result;
        struct error err;
        show_progress(options, run, began, name);
        ok = trial_run(trial, run < 0 ? TRIAL_WARM_UP : TRIAL_MEASURE, &result, &err) == 0;
        if (!ok)
            print_failure(name, err.text, run < 0);
        else if (run >= 0)
            print_result(&writer, line, &result);
    }
    bf_writer_free(&writer);
    return ok;
}

static bool measure(struct options *options, struct trial *trial)
{
    char *name = benchmark_name(options->name, basename(trial->argv[0]));
    bool ok = run_all(options, trial, name);
    /* With no run to show, an earlier profile is worth more than an empty one. */
    if (trial->kept.len) {
        trial_add_profiles(trial, &options->profiles, name);
        ok &= profiles_write(&options->profiles);
    }
    cli_print(ok && !cli_interrupted() ? "PASS\n" : "FAIL\n");
    free(name);
    return ok;
}

static int run(struct options *options, char **command)
{
    struct trial trial;
    struct error err;
    if (!command[0])
        return command_misused(&command_exec, "no command is named");
    if (profiles_open(&options->profiles, &err) != 0) {
        cli_error("%s", err.text);
        return EXIT_FAILED;
    }
    options->trial.heap_rate = options->profiles.heap.rate;
    options->trial.cpu_hertz = options->profiles.cpu.rate;

    cli_catch_interrupts();
    bool ok = trial_open(&trial, command, &options->trial, &err) == 0;
    if (ok)
        ok = measure(options, &trial);
    else
        cli_error("%s", err.text);
    trial_close(&trial);
    return ok ? EXIT_FINE : EXIT_FAILED;
}

static int exec_main(char **argv)
{
    struct options options = {.count = 1,
                              .ops = 1,
                              .name = "",
                              .trial = {.timeout_ns = 600 * NS_PER_SEC, .benchmem = true}};
    struct arguments args = {0};
    int status;
    if (command_parse(&command_exec, &options, argv, &args, &status)) {
        VEC_PUSH(args.plain, NULL);
        status = run(&options, args.plain.at);
    }
    profiles_free(&options.profiles);
    free(args.plain.at);
    return status;
}

const struct command command_exec = {
    .name = "exec",
    .summary = "measure any program: time, allocations and peak RSS",
    .intro = "usage: cbench exec [flags] -- COMMAND [ARGUMENT...]\n"
             "Measures any program, with its children: time, allocations and peak RSS.\n"
             "Example: cbench exec -count 6 -- sort big.txt -o /dev/null | tee new.txt\n",
    .stop_at_plain = true,
    .groups = groups,
    .main = exec_main,
};
