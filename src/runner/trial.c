#include "runner/trial.h"

#include "preload/control.h"
#include "runner/cli.h"
#include "runner/ledger_reader.h"
#include "runner/orphans.h"
#include "runner/paths.h"
#include "runner/process.h"
#include "runner/scratch.h"
#include "util/clock.h"
#include "util/perf.h"

#include <dirent.h>
#include <malloc.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

/* The shim builds its paths in 512 bytes. */
enum { LONGEST_SCRATCH = 450 };

/* ---- Opening ---- */

/* A file that is partly read is another reader's, as in `while read ...; done < list`. */
static bool input_waits(void)
{
    struct stat info;
    int held;
    if (fstat(STDIN_FILENO, &info) != 0)
        return false;
    if (S_ISREG(info.st_mode))
        return info.st_size > 0 && lseek(STDIN_FILENO, 0, SEEK_CUR) == 0;
    return S_ISFIFO(info.st_mode) && ioctl(STDIN_FILENO, FIONREAD, &held) == 0 && held > 0;
}

static void warn_of_input(void)
{
    if (input_waits())
        cli_warn("the command reads /dev/null, not cbench's standard input; to give it input on "
                 "each run, use sh -c 'cmd < file'");
}

int trial_open(struct trial *trial, char *const *argv, const struct trial_options *options,
               struct error *err)
{
    *trial = (struct trial){.argv = argv, .options = *options, .path = program_find(argv[0], err)};
    if (!trial->path)
        return -1;
    warn_of_input();
    bool wants_heap = options->benchmem || options->heap_rate;
    trial->countable = wants_heap && program_countable(trial->path);
    /* A shim that can count nothing only does harm: ASan, for one, will not start behind it. */
    if (!trial->countable && !options->heap_rate && !options->cpu_hertz)
        return 0;
    if (!paths_shim(err) || !(trial->scratch = scratch_make(err)))
        return -1;
    if (strlen(trial->scratch) > LONGEST_SCRATCH)
        return error_set(err, "the path in TMPDIR is too long; set a shorter one");
    return 0;
}

void trial_close(struct trial *trial)
{
    if (trial->path)
        warn_of_input(); /* a pipe's writer may have been slower to start than we were */
    if (trial->scratch)
        scratch_remove(trial->scratch);
    free(trial->scratch);
    free(trial->path);
    free(trial->kept.at);
    program_verdicts_free(&trial->programs);
}

/* ---- The shim ---- */

static bool wants(const struct trial *trial, enum metric metric)
{
    return trial->options.metrics & METRIC_BIT(metric);
}

static char *run_folder(const struct trial *trial, size_t number)
{
    return xformat("%s/%zu", trial->scratch, number);
}

static char *setting(const char *name, int64_t value)
{
    return value ? xformat("%s=%lld", name, (long long)value) : xstrdup(name);
}

/* The shim goes first, so that it sees the calls to an allocator that the user preloads. */
static strings shim_environment(const struct trial *trial, const char *folder)
{
    struct error unused; /* trial_open has found it */
    const char *shim = paths_preloadable_shim(&unused);
    const char *user = getenv("LD_PRELOAD");
    strings env = {0};
    VEC_PUSH(env, user && *user ? xformat("LD_PRELOAD=%s %s", shim, user)
                                : xformat("LD_PRELOAD=%s", shim));
    VEC_PUSH(env, xstrdup(CONTROL_VARIABLE));
    VEC_PUSH(env, xformat(LEDGER_VARIABLE "=%s", folder));
    VEC_PUSH(env, setting(LEDGER_HEAP_VARIABLE, trial->options.heap_rate));
    VEC_PUSH(env, setting(LEDGER_CPU_VARIABLE, trial->options.cpu_hertz));
    VEC_PUSH(env, setting(LEDGER_PEAK_VARIABLE, wants(trial, METRIC_PEAK)));
    if (trial->options.cpu_hertz)
        profiles_shield(&env);
    return env;
}

static struct ledger_totals read_ledger(const struct trial *trial, const char *folder, pid_t pid)
{
    struct ledger_reader reader;
    char *path = xformat("%s/" LEDGER_FILE, folder);
    ledger_begin(&reader, pid, basename(trial->path));
    ledger_add_file(&reader, path);
    free(path);
    return ledger_finish(&reader);
}

static void set_metric(const struct trial *trial, struct trial_result *result, enum metric metric,
                       uint64_t value)
{
    result->measured |= trial->options.metrics & METRIC_BIT(metric);
    result->metrics[metric] = value;
}

static bool programs_countable(struct trial *trial, const char *folder)
{
    char *path = xformat("%s/" LEDGER_PROGRAMS_FILE, folder);
    bool countable = program_list_countable(&trial->programs, path);
    free(path);
    return countable;
}

static void take_totals(struct trial *trial, const char *folder, const struct ledger_totals *totals,
                        struct trial_result *result)
{
    const struct trial_options *options = &trial->options;
    bool whole = trial->countable && !*totals->gap && programs_countable(trial, folder);
    if (*totals->gap && trial->countable && options->benchmem)
        cli_warn("allocations are left out: %s", totals->gap);
    if (*totals->gap && (options->heap_rate || options->cpu_hertz))
        cli_warn("samples are missing from the profile: %s", totals->gap);
    else if (options->heap_rate && !whole)
        cli_warn("the heap profile holds only the allocations that could be counted");
    if (totals->lost_samples)
        cli_warn("samples are missing: a process ran out of memory or disk, or could not be "
                 "profiled");
    if (totals->peak_rss)
        result->peak_rss = totals->peak_rss;
    if (whole && !totals->lost_samples)
        set_metric(trial, result, METRIC_PEAK, totals->peak_heap);
    result->counted = whole && options->benchmem;
    result->allocs = totals->allocs;
    result->bytes = totals->bytes;
    result->frees = totals->frees;
}

/* ---- Hardware counters ---- */

static const struct {
    enum metric metric;
    uint64_t event;
} counters[] = {{METRIC_INSTRUCTIONS, PERF_COUNT_HW_INSTRUCTIONS},
                {METRIC_CYCLES, PERF_COUNT_HW_CPU_CYCLES}};

static void open_counters(const struct trial *trial, int *fds)
{
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        bool wanted = wants(trial, counters[i].metric);
        fds[i] = wanted ? perf_open(counters[i].event, true) : -1;
        if (wanted && fds[i] < 0)
            measure_warn_counters(errno);
    }
}

static void close_counters(const struct trial *trial, const int *fds, struct trial_result *result)
{
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        uint64_t count;
        if (fds[i] < 0)
            continue;
        if (perf_read(fds[i], &count) == 0)
            set_metric(trial, result, counters[i].metric, count);
        else
            measure_warn_counters(errno);
        close(fds[i]);
    }
}

/* ---- Running ---- */

static int judge(const struct trial *trial, enum process_event event, int status, struct error *err)
{
    if (process_check_wait(event, trial->options.timeout_ns, err) != 0)
        return -1;
    if (status == 0)
        return 0;
    char *how = process_describe(status);
    error_format(err, "%s", how);
    free(how);
    return -1;
}

static void take_usage(const struct trial *trial, const struct rusage *usage,
                       struct trial_result *result)
{
    result->user_ns = clock_from_timeval(usage->ru_utime);
    result->system_ns = clock_from_timeval(usage->ru_stime);
    result->peak_rss = (uint64_t)usage->ru_maxrss << 10;
    set_metric(trial, result, METRIC_CPU, (uint64_t)(result->user_ns + result->system_ns));
    set_metric(trial, result, METRIC_FAULTS, (uint64_t)(usage->ru_minflt + usage->ru_majflt));
}

static int run_once(const struct trial *trial, strings env, pid_t *pid, struct trial_result *result,
                    struct error *err)
{
    struct process_spec spec = {trial->argv, env, .output_fd = STDERR_FILENO, .channel_fd = -1};
    struct process process;
    struct orphans orphans;
    orphans_adopt(&orphans);
    process_was_suspended(); /* between runs it does no harm */
    int64_t began = clock_now(), timeout = trial->options.timeout_ns;
    if (process_start(&process, &spec, err) != 0) {
        orphans_end(&orphans);
        return -1;
    }
    *pid = process.pid;
    process.orphans = &orphans;
    enum process_event event = process_wait(&process, -1, timeout ? began + timeout : 0);
    result->wall_ns = clock_now() - began;
    if (process_was_suspended())
        cli_warn("cbench was suspended during a run, whose ns/op may include the pause");

    process_reap(&process);
    orphans_end(&orphans);
    orphans_add_usage(&orphans, &process.usage);
    take_usage(trial, &orphans.usage, result);
    return judge(trial, event, process.status, err);
}

static void warn_of_costs(const struct trial *trial, const struct trial_result *result)
{
    if (result->measured & METRIC_BIT(METRIC_PEAK))
        cli_warn("ns/op includes the cost of following each allocation for -metrics peak");
    else if (wants(trial, METRIC_PEAK))
        cli_warn("the peak is left out: allocations are not all being followed");
    if (trial->options.heap_rate || trial->options.cpu_hertz)
        cli_warn("times and peak RSS include the cost of profiling; take them from a run without "
                 "profiles");
}

int trial_run(struct trial *trial, enum trial_purpose purpose, struct trial_result *result,
              struct error *err)
{
    *result = (struct trial_result){0};
    char *folder = trial->scratch ? run_folder(trial, trial->kept.len) : NULL;
    if (folder && mkdir(folder, 0700) != 0) {
        error_format(err, "cannot make %s: %s", folder, strerror(errno));
        free(folder);
        return -1;
    }
    strings env = folder ? shim_environment(trial, folder) : (strings){0};
    int fds[COUNT_OF(counters)];
    pid_t pid = 0;
    /* The child's ru_maxrss starts from our size, so give back what reading files has left. */
    malloc_trim(0);
    open_counters(trial, fds);
    int status = run_once(trial, env, &pid, result, err);
    close_counters(trial, fds, result);
    strings_free(&env);

    bool measured = status == 0 && purpose == TRIAL_MEASURE;
    if (measured && folder) {
        struct ledger_totals totals = read_ledger(trial, folder, pid);
        take_totals(trial, folder, &totals, result);
    }
    if (measured)
        warn_of_costs(trial, result);
    if (measured && (trial->options.heap_rate || trial->options.cpu_hertz))
        VEC_PUSH(trial->kept, result->user_ns + result->system_ns);
    else if (folder)
        scratch_remove(folder);
    free(folder);
    return status;
}

/* ---- Results ---- */

bf_values trial_values(const struct trial_result *result, int64_t ops)
{
    bf_values values = {0};
    double per = (double)ops;
    VEC_PUSH(values, (struct bf_value){(double)result->wall_ns / per, "ns/op"});
    if (result->counted) {
        VEC_PUSH(values, (struct bf_value){(double)result->bytes / per, "B/op"});
        VEC_PUSH(values, (struct bf_value){(double)result->allocs / per, "allocs/op"});
        VEC_PUSH(values, (struct bf_value){(double)result->frees / per, "frees/op"});
    }
    VEC_PUSH(values, (struct bf_value){(double)result->user_ns / per, "user-ns/op"});
    VEC_PUSH(values, (struct bf_value){(double)result->system_ns / per, "sys-ns/op"});
    VEC_PUSH(values, (struct bf_value){(double)result->peak_rss, "peak-rss-B"});
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        double value = (double)result->metrics[metric] / (metric == METRIC_PEAK ? 1 : per);
        if (result->measured & METRIC_BIT(metric))
            VEC_PUSH(values, (struct bf_value){value, measure_unit(metric)});
    }
    return values;
}

/* Returns the CPU time that the dumps stand for. */
static int64_t add_folder(const char *folder, struct profiles *profiles, const char *name)
{
    int64_t sampled = 0;
    DIR *files = opendir(folder);
    if (!files) {
        cli_warn("samples are missing from the profile: %s: %s", folder, strerror(errno));
        return 0;
    }
    for (const struct dirent *file; (file = readdir(files));) {
        if (file->d_name[strspn(file->d_name, "0123456789")]) /* not a pid */
            continue;
        struct buf dumps = {0};
        char *path = xformat("%s/%s", folder, file->d_name);
        if (buf_read_file(&dumps, path) != 0)
            cli_warn("samples are missing from the profile: %s: %s", path, strerror(errno));
        profiles_add(profiles, &dumps, name);
        sampled += profiles_cpu_in(&dumps);
        buf_free(&dumps);
        free(path);
    }
    closedir(files);
    return sampled;
}

void trial_add_profiles(const struct trial *trial, struct profiles *profiles, const char *name)
{
    int64_t used = 0, sampled = 0;
    for (size_t i = 0; i < trial->kept.len; i++) {
        char *folder = run_folder(trial, i);
        sampled += add_folder(folder, profiles, name);
        used += trial->kept.at[i];
        free(folder);
    }
    /* No process can sample its own loading or its end, and in a short one those are most of it. */
    if (!trial->options.cpu_hertz || used <= sampled)
        return;
    profiles_add_unsampled(profiles, used - sampled, name);
    if (used - sampled > used / 10)
        cli_warn("%.0f%% of the CPU profile has no stacks: it went on starting and ending "
                 "processes, or on ones that could not be sampled",
                 100 * (double)(used - sampled) / (double)used);
}
