/* `cbench convert PATH...` */
#include "benchfmt/name.h"
#include "convert/convert.h"
#include "convert/naming.h"
#include "convert/transcript.h"
#include "runner/cli.h"
#include "runner/commands.h"
#include "runner/inputs.h"
#include "runner/remarks.h"

#include <string.h>
#include <unistd.h>

enum { BATCH = 1 << 15 };

struct options {
    struct convert_options convert;
    struct transcript transcript;
    const char *like;
};

static const char *const format_names[] = {
    [CONVERT_DETECT] = "auto",         [CONVERT_GO] = "go",
    [CONVERT_CRITERION] = "criterion", [CONVERT_LIBTEST] = "libtest",
    [CONVERT_GOOGLE] = "gbench",       [CONVERT_CATCH2] = "catch2",
    [CONVERT_HYPERFINE] = "hyperfine", NULL};

static int flag_format(const char *text, void *field, struct error *err)
{
    size_t index;
    if (parse_choice(text, format_names, &index, err) != 0)
        return -1;
    *(enum convert_format *)field = (enum convert_format)index;
    return 0;
}

static int flag_pkg(const char *text, void *field, struct error *err)
{
    (void)err;
    transcript_set(field, "pkg", text);
    return 0;
}

static int flag_set(const char *text, void *field, struct error *err)
{
    size_t len = strcspn(text, "=");
    if (!text[len] || len == (*text == '/'))
        return error_set(err, "expected key=value, as in lang=rust");
    char *key = xstrndup(text, len);
    int status = 0;
    if (!transcript_is_config(key) && strchr(text + 1, '/'))
        status = error_set(err, "a part of a name cannot hold a slash");
    else
        transcript_set(field, key, text + len + 1);
    free(key);
    return status;
}

#define AT(field) offsetof(struct options, field)

static const struct flag flags[] = {
    {"from", "FORMAT", flag_format, AT(convert.from),
     .help = "read this format, instead of detecting it", .choices = format_names},
    {"set", "KEY=VALUE", flag_set, AT(transcript),
     .help = "add /KEY=VALUE to names, or set goos, goarch, pkg or cpu"},
    {"like", "FILE", flag_string, AT(like),
     .help = "copy this file's goos, goarch, pkg and cpu lines"},
    {"pkg", "NAME", flag_pkg, AT(transcript), .help = "the pkg line"},
    {"cpu", "N", flag_positive, AT(convert.cpu), .help = "end names in -N, as Go does on N CPUs"},
    {"baseline", "NAME", flag_string, AT(convert.baseline),
     .help = "Criterion: the saved run (default new, the latest)"},
    {"epochs", "N", flag_natural, AT(convert.epochs),
     .help = "Criterion: results to make (default 6; 0: raw samples)"},
    {0},
};

static const struct flag_group groups[] = {{flags, 0}, {0}};

/* ---- -like ---- */

struct model {
    struct options *options;
    bool found;
};

static void copy_config(void *context, const struct bf_result *result, size_t line)
{
    (void)line;
    struct model *model = context;
    if (model->found)
        return;
    model->found = true;
    for (size_t i = 0; i < result->config_count; i++) {
        const struct bf_config *entry = &result->config[i];
        if (transcript_is_config(entry->key))
            transcript_set(&model->options->transcript, entry->key, entry->value);
    }
    const char *suffix = result->name + bf_name_suffix_start(result->name);
    if (*suffix && !model->options->convert.cpu)
        cli_warn("%s: its names end in %s; rows will join them only with -cpu %s",
                 model->options->like, suffix, suffix + 1);
}

static void ignore_unit(void *context, const char *unit, const char *key, const char *value,
                        size_t line)
{
    (void)context, (void)unit, (void)key, (void)value, (void)line;
}

static void ignore_remark(void *context, enum bf_remark kind, const char *text, size_t line)
{
    (void)context, (void)kind, (void)text, (void)line;
}

static bool read_model(struct options *options)
{
    struct error err;
    struct model model = {.options = options};
    struct bf_sink sink = {&model, copy_config, ignore_unit, ignore_remark};
    int status = convert_path(options->like, &CONVERT_DEFAULTS, &sink, &err);
    if (!model.found)
        cli_error("%s: %s", options->like, status != 0 ? err.text : CONVERT_NO_RESULTS);
    return model.found;
}

/* ---- The inputs ---- */

struct copying {
    struct transcript *transcript;
    const char *path;
    struct buf out;
    size_t results;
    struct remarks remarks;
};

static void on_result(void *context, const struct bf_result *result, size_t line)
{
    (void)line;
    struct copying *copying = context;
    copying->results++;
    transcript_result(copying->transcript, &copying->out, result);
    /* A pipe may be fed by benchmarks that are still running. */
    if (copying->out.len >= BATCH || !strcmp(copying->path, "-"))
        cli_emit(&copying->out);
}

static void on_unit(void *context, const char *unit, const char *key, const char *value,
                    size_t line)
{
    (void)line;
    buf_printf(&((struct copying *)context)->out, "Unit %s %s=%s\n", unit, key, value);
}

static void on_remark(void *context, enum bf_remark kind, const char *text, size_t line)
{
    struct copying *copying = context;
    if (kind == BF_FACT)
        buf_printf(&copying->out, "# %s\n", text);
    else if (kind == BF_FAILED)
        buf_printf(&copying->out, "%s%s\n", *text ? "--- FAIL: " : "FAIL", text);
    else
        remarks_add(&copying->remarks, kind, text, line);
}

static bool copy(struct options *options, const char *path)
{
    struct error err;
    struct copying copying = {
        .transcript = &options->transcript, .path = path, .remarks.path = path};
    int status = inputs_check_kind(path, &err);
    if (status == 0)
        status = convert_path(path, &options->convert,
                              &(struct bf_sink){&copying, on_result, on_unit, on_remark}, &err);
    cli_emit(&copying.out);
    remarks_finish(&copying.remarks);
    if (status == 0 && !copying.results && !copying.remarks.lost)
        status = error_set(&err, CONVERT_NO_RESULTS);
    if (status != 0)
        cli_error("%s: %s", path, err.text);
    return status == 0 && !copying.remarks.lost;
}

static int run(struct options *options, const struct arguments *args)
{
    if (!args->plain.len && isatty(STDIN_FILENO))
        return command_misused(&command_convert,
                               "nothing to convert: name a file or a folder, or pipe one in");
    if (options->like && !read_model(options))
        return EXIT_FAILED;
    bool whole = args->plain.len || copy(options, "-");
    for (size_t i = 0; i < args->plain.len; i++)
        whole &= copy(options, args->plain.at[i]);
    return whole ? EXIT_FINE : EXIT_FAILED;
}

static int convert_main(char **argv)
{
    struct options options = {.convert = CONVERT_DEFAULTS};
    struct arguments args = {0};
    int status;
    if (command_parse(&command_convert, &options, argv, &args, &status))
        status = run(&options, &args);
    transcript_free(&options.transcript);
    free(args.plain.at);
    return status;
}

const struct command command_convert = {
    .name = "convert",
    .summary = "read Criterion, libtest, Google Benchmark, Catch2, hyperfine",
    .intro = "usage: cbench convert [flags] [PATH...]\n"
             "Writes other harnesses' results in Go's format. With no PATH it reads stdin.\n"
             "FORMAT: criterion (the target/criterion folder), libtest (cargo bench output),\n"
             "gbench (Google Benchmark's JSON), catch2 (-r xml), hyperfine (--export-json), go\n"
             "Example: cbench convert -like go.txt -cpu 8 -set lang=rust target/criterion\n",
    .groups = groups,
    .main = convert_main,
};
