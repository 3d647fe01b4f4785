#include "runner/profiles.h"

#include "pprof/dump_reader.h"
#include "preload/control.h"
#include "runner/cli.h"
#include "runner/inspect.h"
#include "util/clock.h"

#include <string.h>

/* The most that a kernel's usual timer gives. */
enum { DEFAULT_HERTZ = 250 };

/* As in Go, 0 or less keeps the default. */
static int flag_heap_rate(const char *text, void *field, struct error *err)
{
    int64_t *rate = field;
    if (parse_int64(text, rate, err) != 0)
        return -1;
    return *rate <= CONTROL_LARGEST_RATE ? 0 : error_set(err, "use at most 1073741824 bytes");
}

#define AT(field) offsetof(struct profiles, field)

const struct flag profile_flags[] = {
    {"cpuprofile", "FILE", flag_string, AT(cpu.argument), .help = "write a CPU profile for pprof"},
    {"cpuprofilerate", "HZ", flag_positive, AT(cpu.rate),
     .help = "samples per CPU second (default 250)"},
    {"memprofile", "FILE", flag_string, AT(heap.argument),
     .help = "write a heap profile for pprof"},
    {"memprofilerate", "N", flag_heap_rate, AT(heap.rate),
     .help = "bytes per sample; 1 for all (default 524288)"},
    {"outputdir", "DIR", flag_string, AT(outputdir), .help = "where relative profile paths go"},
    {0},
};

static int open_output(struct profile_output *output, enum dump_kind kind, const char *dir,
                       struct error *err)
{
    if (!output->argument || !*output->argument) {
        output->rate = 0;
        return 0;
    }
    if (output->rate <= 0)
        output->rate = kind == DUMP_HEAP ? CONTROL_DEFAULT_RATE : DEFAULT_HERTZ;
    output->path = dir && *dir && *output->argument != '/' ? xformat("%s/%s", dir, output->argument)
                                                           : xstrdup(output->argument);
    if (inspect_check_overwrite(output->path, err) != 0 ||
        profile_check_path(output->path, err) != 0)
        return -1;
    output->profile =
        profile_new(kind, kind == DUMP_HEAP ? output->rate : NS_PER_SEC / output->rate);
    return 0;
}

/* One spelling for a file that need not exist yet. The caller frees it. */
static char *resolved(const char *path)
{
    char *whole = realpath(path, NULL);
    if (whole)
        return whole;
    const char *name = basename(path);
    char *dir = xformat("%.*s.", (int)(name - path), path), *real = realpath(dir, NULL);
    whole = xformat("%s/%s", real ? real : dir, name);
    free(real);
    free(dir);
    return whole;
}

static bool is_same_file(const char *one, const char *other)
{
    char *first = resolved(one), *second = resolved(other);
    bool same = !strcmp(first, second);
    free(first);
    free(second);
    return same;
}

int profiles_open(struct profiles *profiles, struct error *err)
{
    if (open_output(&profiles->heap, DUMP_HEAP, profiles->outputdir, err) != 0 ||
        open_output(&profiles->cpu, DUMP_CPU, profiles->outputdir, err) != 0)
        return -1;
    if (profiles->heap.path && profiles->cpu.path &&
        is_same_file(profiles->heap.path, profiles->cpu.path))
        return error_set(err, "%s cannot hold both profiles; give each its own file",
                         profiles->heap.path);
    return 0;
}

bool profiles_wanted(const struct profiles *profiles)
{
    return profiles->heap.profile || profiles->cpu.profile;
}

void profiles_frame(struct profiles *profiles, const char *measured, const char *harness)
{
    struct profile *both[] = {profiles->heap.profile, profiles->cpu.profile};
    char *real = measured ? realpath(measured, NULL) : NULL;
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (both[i] && real)
            profile_set_main(both[i], real);
        if (both[i] && harness)
            profile_hide_callers(both[i], harness);
    }
    free(real);
}

void profiles_add(struct profiles *profiles, const struct buf *dumps, const char *name)
{
    struct profile *both[] = {profiles->heap.profile, profiles->cpu.profile};
    struct error err;
    for (size_t i = 0; i < COUNT_OF(both) && dumps->len; i++)
        if (both[i] &&
            profile_add_dumps(both[i], dumps->data, dumps->len, "benchmark", name, &err) != 0)
            cli_warn("%s: samples are missing from the profile: %s", name, err.text);
    if (profiles->heap.rate > 1)
        sampling_add(&profiles->sampling, dumps, profiles->heap.rate);
}

int64_t profiles_cpu_in(const struct buf *dumps)
{
    struct parsed_dump dump;
    struct error unused; /* profiles_add warns of it */
    double ns = 0;
    for (size_t done = 0; done < dumps->len;) {
        if (dump_parse(&dump, dumps->data + done, dumps->len - done, &unused) != 0)
            break;
        for (size_t i = 0; dump.begin.kind == DUMP_CPU && i < dump.stacks.len; i++)
            ns += dump.stacks.at[i].head.values[1];
        done += dump.size;
        dump_free(&dump);
    }
    return (int64_t)ns;
}

static void add_record(struct buf *dump, enum dump_type type, const void *body, uint32_t size)
{
    buf_add(dump, &(struct dump_record){type, size}, sizeof(struct dump_record));
    buf_add(dump, body, size);
}

void profiles_add_unsampled(struct profiles *profiles, int64_t ns, const char *name)
{
    struct buf dump = {0};
    struct dump_begin begin = {.kind = DUMP_CPU};
    struct dump_stack stack = {{0, (double)ns}};
    add_record(&dump, DUMP_BEGIN, &begin, sizeof begin);
    add_record(&dump, DUMP_STACK, &stack, sizeof stack);
    add_record(&dump, DUMP_END, "", 0);
    profiles_add(profiles, &dump, name);
    buf_free(&dump);
}

void profiles_shield(strings *env)
{
    static const char *const names[] = {"CPUPROFILE", "CPUPROFILE_REALTIME",
                                        "CPUPROFILE_PER_THREAD_TIMERS", "CPUPROFILE_TIMER_SIGNAL",
                                        "TCMALLOC_STACKTRACE_METHOD"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        VEC_PUSH(*env, xstrdup(names[i]));
#ifndef __x86_64__
    /* There libprofiler would follow frame pointers, and skip the callers of leaf functions. */
    VEC_PUSH(*env, xstrdup("TCMALLOC_STACKTRACE_METHOD=libgcc"));
#endif
}

static bool write_output(struct profile_output *output)
{
    strings warnings = {0};
    struct error err;
    if (!output->profile)
        return true;
    cli_time_left(0);
    cli_progress("writing %s", output->path);
    int status = profile_write(output->profile, output->path, &warnings, &err);
    for (size_t i = 0; i < warnings.len; i++)
        cli_warn("%s", warnings.at[i]);
    strings_free(&warnings);
    if (status != 0)
        cli_error("%s", err.text);
    return status == 0;
}

bool profiles_write(struct profiles *profiles)
{
    if (!profiles->nothing_allocated)
        sampling_warn_if_sparse(&profiles->sampling, profiles->heap.rate);
    bool heap_written = write_output(&profiles->heap);
    return write_output(&profiles->cpu) && heap_written;
}

void profiles_free(struct profiles *profiles)
{
    struct profile_output *both[] = {&profiles->heap, &profiles->cpu};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (both[i]->profile)
            profile_free(both[i]->profile);
        free(both[i]->path);
    }
}
