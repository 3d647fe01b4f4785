/* `cbench report FILE... -o report.html` */
#include "report/regroup.h"
#include "report/report.h"
#include "runner/cli.h"
#include "runner/commands.h"
#include "runner/inputs.h"
#include "runner/inspect.h"
#include "util/io.h"

#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef VEC(struct report_profile) profile_list;

struct options {
    struct query query;
    const char *output, *title;
    profile_list profiles;
};

static int flag_profile(const char *text, void *field, struct error *err)
{
    (void)err;
    VEC_PUSH(*(profile_list *)field, (struct report_profile){.name = text});
    return 0;
}

#define AT(field) offsetof(struct options, field)

static const struct flag flags[] = {
    {"o", "FILE", flag_string, AT(output),
     .help = "a .html or .md file (default: Markdown on stdout)"},
    {"title", "TEXT", flag_string, AT(title), .help = "the page's heading"},
    {"profile", "FILE", flag_profile, AT(profiles),
     .help = "add a .pb.gz as a flame graph; may be repeated"},
    {0},
};

static const struct flag_group groups[] = {{flags, 0}, {query_flags, AT(query)}, {0}};

static bool has_extension(const char *path, const char *one, const char *other)
{
    const char *dot = strrchr(path, '.');
    return dot && (!strcasecmp(dot, one) || !strcasecmp(dot, other));
}

static int write_file(const char *path, const struct buf *page, struct error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    int cause = fd < 0 || io_write(fd, page->data, page->len) != 0 ? errno : 0;
    if (fd >= 0 && close(fd) != 0 && !cause)
        cause = errno;
    return cause ? error_set(err, "cannot write %s: %s", path, strerror(cause)) : 0;
}

static bool publish(const struct report *report, const char *output)
{
    struct buf page = {0};
    struct error err;
    (output && has_extension(output, ".html", ".htm") ? report_html : report_markdown)(report,
                                                                                       &page);
    bool ok = !output || write_file(output, &page, &err) == 0;
    if (!ok)
        cli_error("%s", err.text);
    if (!output)
        cli_emit(&page);
    buf_free(&page);
    return ok;
}

static bool read_profiles(profile_list *profiles)
{
    bool ok = true;
    for (size_t i = 0; i < profiles->len; i++) {
        struct report_profile *profile = &profiles->at[i];
        struct error err;
        if (call_tree_read(&profile->tree, profile->name, &err) != 0) {
            cli_error("%s", err.text);
            ok = false;
        }
        profile->name = basename(profile->name);
    }
    return ok;
}

static int make_report(struct options *options, const struct arguments *args,
                       struct collection *flat)
{
    strings problems = {0}, warnings = {0};
    struct error err;
    bool whole = inputs_collect(args->plain.at, args->plain.len, flat, &problems, &warnings);
    for (size_t i = 0; i < warnings.len; i++)
        cli_warn("%s", warnings.at[i]);
    for (size_t i = 0; i < problems.len; i++)
        cli_warn("%s", problems.at[i]);
    if (!whole)
        VEC_PUSH(problems, xstrdup("Some of the input could not be read, and is missing here."));
    struct report report = {.title = options->title,
                            .flat = collection_tables(flat),
                            .facts = collection_facts(flat),
                            .problems = &problems,
                            .warnings = &warnings,
                            .profiles = options->profiles.at,
                            .profile_count = options->profiles.len};
    struct collection *grouped = report_regroup(report.flat, &options->query, &err);
    struct tables *tables = grouped ? collection_tables(grouped) : NULL;
    int status = EXIT_FAILED;
    if (!tables) {
        status = command_misused(&command_report, err.text);
    } else if (!tables->list.len) {
        cli_error("no result is left to report");
    } else if (read_profiles(&options->profiles)) {
        tables_summarize(tables, 0.95);
        report.tables = tables;
        status = publish(&report, options->output) && whole ? EXIT_FINE : EXIT_FAILED;
    }
    collection_free(grouped);
    strings_free(&problems);
    strings_free(&warnings);
    return status;
}

static bool is_file(const char *path, const struct stat *file)
{
    struct stat info;
    return (strcmp(path, "-") ? stat(path, &info) : fstat(STDIN_FILENO, &info)) == 0 &&
           info.st_dev == file->st_dev && info.st_ino == file->st_ino;
}

static int check_output(const struct options *options, const struct arguments *args,
                        struct error *err)
{
    const char *output = options->output;
    struct stat file;
    bool is_input = false;
    if (!has_extension(output, ".html", ".htm") && !has_extension(output, ".md", ".markdown"))
        return error_set(err, "-o must end in .html or .md");
    if (stat(output, &file) != 0 || !S_ISREG(file.st_mode))
        return 0;
    for (size_t i = 0; i < args->plain.len; i++)
        is_input |= is_file(inputs_path(args->plain.at[i]), &file);
    for (size_t i = 0; i < options->profiles.len; i++)
        is_input |= is_file(options->profiles.at[i].name, &file);
    if (is_input || inspect_kind(output) == FILE_ELF)
        return error_set(err, "-o would overwrite %s, which is %s; name another file", output,
                         is_input ? "one of the inputs" : "a library or a program");
    return 0;
}

static int run(struct options *options, const struct arguments *args)
{
    struct query everything = QUERY_DEFAULTS;
    struct error err;
    if (!args->plain.len)
        return command_misused(&command_report,
                               "no result file is named; use - for standard input");
    if (options->output && check_output(options, args, &err) != 0)
        return command_misused(&command_report, err.text);
    everything.filter = options->query.filter;
    struct collection *flat = collection_new(&everything, &err);
    int status =
        flat ? make_report(options, args, flat) : command_misused(&command_report, err.text);
    collection_free(flat);
    return status;
}

static int report_main(char **argv)
{
    struct options options = {.query.filter = "*", .title = "Benchmark results"};
    struct arguments args = {0};
    int status;
    if (command_parse(&command_report, &options, argv, &args, &status))
        status = run(&options, &args);
    for (size_t i = 0; i < options.profiles.len; i++)
        call_tree_free(&options.profiles.at[i].tree);
    free(options.profiles.at);
    free(args.plain.at);
    return status;
}

const struct command command_report = {
    .name = "report",
    .summary = "make a page of tables, charts and flame graphs",
    .intro = "usage: cbench report [flags] [LABEL=]FILE...\n"
             "Turns results into one page, with tables, charts and flame graphs.\n"
             "Unless told, it chooses the columns and tables by looking at the results.\n"
             "Example: cbench report results.txt -profile cpu.pb.gz -o report.html\n",
    .takes_labels = true,
    .groups = groups,
    .main = report_main,
};
