/* `cbench ab OLD NEW...` */
#include "runner/ab.h"
#include "runner/catalog.h"
#include "runner/cli.h"
#include "runner/commands.h"
#include "runner/hints.h"
#include "runner/inspect.h"
#include "stat/paired.h"
#include "util/clock.h"

#include <string.h>

struct options {
    struct ab_options ab;
    struct selection selection;
    const char *varying;
    bool exec;
};

#define AT(field) offsetof(struct options, field)

static const struct flag flags[] = {
    {"count", "N", flag_positive, AT(ab.count),
     .help = "epochs (default 10; more for a large suite)"},
    {"benchtime", "TIME|Nx", flag_benchtime, AT(selection.benchtime),
     .help = "of one side's epoch (default 100ms)"},
    {"varying", "KEY", flag_string, AT(varying),
     .help = "compare the /KEY=value siblings of one library"},
    {"exec", NULL, flag_bool, AT(exec), .help = "the arguments are commands"},
    {"alpha", "P", flag_probability, AT(ab.alpha),
     .help = "chance of any false alarm (default 0.05)"},
    {"o", "FILE", flag_string, AT(ab.output), .help = "keep the epochs, in Go's format"},
    {"pkg", "NAME", flag_string, AT(ab.pkg), .help = "the pkg: line (default: the first's name)"},
    {0},
};

static const struct flag_group groups[] = {
    {flags, 0}, {presentation_flags, AT(ab.presentation)}, {selection_flags, AT(selection)}, {0}};

static const char *misuse(const struct options *options, size_t arguments)
{
    if (options->ab.count > PAIRED_MOST)
        return "-count can be at most 2000; raise -benchtime instead";
    if (options->varying && (options->exec || arguments != 1))
        return "-varying takes one library";
    if (!options->varying && arguments < 2)
        return options->exec ? "-exec needs two commands, each in quotes"
                             : "name two libraries, or one with -varying";
    return NULL;
}

/* An argument that comes twice gets a number each time, as in `cbench stat`. A label must
 * also survive a configuration line, which is read back without the blanks around it. */
static void make_labels(const struct arguments *args, struct intern *labels)
{
    for (size_t i = 0; i < args->plain.len; i++) {
        struct buf label = {0};
        const char *text = args->plain.at[i] + strspn(args->plain.at[i], " \t\r\n");
        bool repeated = false;
        for (size_t k = 0; k < args->plain.len; k++)
            repeated |= k != i && !strcmp(args->plain.at[k], args->plain.at[i]);
        for (int number = 0; labels->keys.len == i; number++) {
            buf_set_len(&label, 0);
            buf_printf(&label, repeated || number ? "%s#%d" : "%s", text, number);
            for (char *c = label.data; (c = strpbrk(c, "\t\r\n"));)
                *c = ' ';
            while (label.len && label.data[label.len - 1] == ' ')
                buf_set_len(&label, label.len - 1);
            intern_add_str(labels, label.data);
        }
        buf_free(&label);
    }
}

static int compare(const struct options *options, const struct arguments *args,
                   const struct library *libraries)
{
    struct scoreboard board;
    struct intern labels = {0};
    struct error err;
    if (scoreboard_open(&board, &options->ab, libraries ? basename(libraries->path) : "", &err) !=
        0) {
        cli_error("%s", err.text);
        return EXIT_FAILED;
    }
    make_labels(args, &labels);
    if (libraries)
        ab_libraries(&board, &options->selection, libraries, &labels, options->varying);
    else
        ab_commands(&board, &options->selection, args->plain.at, &labels);
    intern_free(&labels);
    return scoreboard_finish(&board);
}

/* Counting takes time, which must not fall on some sides only. */
static void count_all_or_none(struct worker_options *worker, const struct library *libraries,
                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        worker->benchmem &= libraries[i].binding.countable;
}

static bool none_is_compiled(const struct arguments *args)
{
    for (size_t i = 0; i < args->plain.len; i++) {
        enum file_kind kind = inspect_kind(args->plain.at[i]);
        if (kind == FILE_NONE || kind == FILE_ELF)
            return false;
    }
    return true;
}

static int run(struct options *options, const struct arguments *args)
{
    struct error err;
    const char *complaint = misuse(options, args->plain.len);
    if (!complaint && options->exec)
        hints_for_commands(&options->selection);
    if (complaint || selection_prepare(&options->selection, &err) != 0)
        return command_misused(&command_ab, complaint ? complaint : err.text);
    cli_catch_interrupts();
    if (options->exec)
        return compare(options, args, NULL);

    struct library *libraries = xcalloc(args->plain.len, sizeof *libraries);
    bool opened = true;
    for (size_t i = 0; i < args->plain.len; i++) {
        if (catalog_read(&libraries[i], args->plain.at[i], &options->selection.worker, &err) != 0) {
            cli_error("%s", err.text);
            opened = false;
        }
    }
    if (!options->varying && none_is_compiled(args))
        cli_error("`cbench ab` runs libraries; to compare saved results, use `cbench stat %s %s`",
                  args->plain.at[0], args->plain.at[1]);
    count_all_or_none(&options->selection.worker, libraries, args->plain.len);
    int status = opened ? compare(options, args, libraries) : EXIT_FAILED;
    for (size_t i = 0; i < args->plain.len; i++)
        library_free(&libraries[i]);
    free(libraries);
    return status;
}

static int ab_main(char **argv)
{
    struct options options = {.ab.alpha = 0.05};
    selection_init(&options.selection);
    options.selection.benchtime.ns = 100 * NS_PER_MS;
    struct arguments args = {0};
    int status;
    if (command_parse(&command_ab, &options, argv, &args, &status))
        status = run(&options, &args);
    gate_free(&options.ab.presentation.limits);
    selection_free(&options.selection);
    free(args.plain.at);
    return status;
}

const struct command command_ab = {
    .name = "ab",
    .summary = "compare two builds, taking turns: did my change help?",
    .intro = "usage: cbench ab [flags] OLD.so NEW.so...\n"
             "       cbench ab [flags] -varying KEY LIBRARY.so\n"
             "       cbench ab [flags] -exec 'old command' 'new command'...\n"
             "Compares builds by letting them take turns, which sees 1% on a noisy machine.\n"
             "Example: cbench ab old/libdecode_bench.so new/libdecode_bench.so\n",
    .groups = groups,
    .main = ab_main,
};
