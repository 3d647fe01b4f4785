/* `cbench LIBRARY...` */
#include "runner/catalog.h"
#include "runner/cli.h"
#include "runner/commands.h"
#include "runner/measure.h"
#include "runner/paths.h"
#include "runner/slips.h"
#include "runner/suite.h"
#include "util/regex.h"

#include <string.h>

struct options {
    struct selection selection;
    struct suite_options suite;
    struct profiles profiles;
    const char *list;
    bool version;
};

#define AT(field) offsetof(struct options, field)

static const struct flag flags[] = {
    {"count", "N", flag_natural, AT(suite.count), .help = "epochs of each benchmark (default 1)"},
    {"benchtime", "TIME|Nx", flag_benchtime, AT(selection.benchtime),
     .help = "of one epoch (default 1s)"},
    {"metrics", "LIST", flag_metrics, AT(selection.worker.metrics),
     .help = "more columns: cpu,peak,faults,instructions,cycles", .choices = metric_names},
    {"pkg", "NAME", flag_string, AT(suite.pkg),
     .help = "the pkg: line (default: the library's name)"},
    {"list", "REGEXP", flag_string, AT(list), .help = "print the matching names and run nothing"},
    {"v", NULL, flag_bool, AT(suite.verbose), .help = "name each benchmark as it starts"},
    {"version", NULL, flag_bool, AT(version), .help = "print the version"},
    {0},
};

static const struct flag_group groups[] = {
    {flags, 0}, {selection_flags, AT(selection)}, {profile_flags, AT(profiles)}, {0}};

typedef VEC(struct library) libraries;

/* A library that cannot be opened costs only its own results. */
static bool open_libraries(const struct arguments *args, const struct options *options,
                           libraries *opened)
{
    bool ok = true;
    for (size_t i = 0; i < args->plain.len && !cli_interrupted(); i++) {
        struct library library;
        struct error err;
        if (catalog_read(&library, args->plain.at[i], &options->selection.worker, &err) == 0) {
            VEC_PUSH(*opened, library);
            continue;
        }
        cli_error("%s", err.text);
        library_free(&library);
        ok = false;
    }
    return ok;
}

static void list_names(struct regex *regex, const libraries *opened)
{
    struct buf lines = {0};
    for (size_t i = 0; i < opened->len; i++) {
        const benchmarks *all = &opened->at[i].benchmarks;
        for (size_t j = 0; j < all->len; j++)
            if (regex_match(regex, all->at[j].name, strlen(all->at[j].name)))
                buf_printf(&lines, "%s\n", all->at[j].name);
    }
    if (!lines.len && opened->len)
        cli_warn("no benchmark matches -list");
    cli_emit(&lines);
}

static bool run_suite(struct options *options, const libraries *opened)
{
    struct error unused; /* the worker has run already */
    profiles_frame(&options->profiles, opened->at[0].path, paths_worker(&unused));
    options->suite.profiles = &options->profiles;
    bool ok = suite_run(&options->selection, &options->suite, opened->at, opened->len);
    return profiles_write(&options->profiles) && ok;
}

static int run(struct options *options, char **argv, const struct arguments *args)
{
    struct error err;
    struct regex *listed = NULL;
    if (options->version) {
        cli_print("cbench " CBENCH_VERSION "\n");
        return EXIT_FINE;
    }
    if (!args->plain.len)
        return command_misused(&command_run, "no benchmark library is named");
    if (slips_check(argv, args, &err) != 0 || selection_prepare(&options->selection, &err) != 0 ||
        (*options->list && !(listed = regex_compile(options->list, &err))))
        return command_misused(&command_run, err.text);

    if (!listed && profiles_open(&options->profiles, &err) != 0) {
        cli_error("%s", err.text);
        return EXIT_FAILED;
    }
    options->selection.worker.heap_rate = listed ? 0 : options->profiles.heap.rate;
    options->selection.worker.cpu_hertz = listed ? 0 : options->profiles.cpu.rate;

    libraries opened = {0};
    cli_catch_interrupts();
    bool ok = open_libraries(args, options, &opened);
    if (listed) {
        list_names(listed, &opened);
    } else if (opened.len) {
        if (ok || !options->selection.failfast)
            ok &= run_suite(options, &opened);
        cli_print(ok && !cli_interrupted() ? "PASS\n" : "FAIL\n");
    }
    for (size_t i = 0; i < opened.len; i++)
        library_free(&opened.at[i]);
    free(opened.at);
    regex_free(listed);
    return ok ? EXIT_FINE : EXIT_FAILED;
}

static int run_main(char **argv)
{
    struct options options = {.suite.count = 1, .list = ""};
    selection_init(&options.selection);
    struct arguments args = {0};
    int status;
    if (command_parse(&command_run, &options, argv, &args, &status))
        status = run(&options, argv, &args);
    profiles_free(&options.profiles);
    selection_free(&options.selection);
    free(args.plain.at);
    return status;
}

const struct command command_run = {
    .summary = "the flags for running libraries",
    .intro = "usage: cbench LIBRARY.so... [flags]\n"
             "Example: cbench libdecode_bench.so -bench Varints -cpuprofile cpu.pb.gz\n",
    .help = command_help_overview,
    .groups = groups,
    .main = run_main,
};
