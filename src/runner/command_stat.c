/* `cbench stat FILE...` */
#include "runner/cli.h"
#include "runner/commands.h"
#include "runner/inputs.h"
#include "runner/present.h"
#include "stat/apart.h"

#include <string.h>

struct options {
    struct query query;
    struct presentation presentation;
    double alpha, confidence;
};

#define AT(field) offsetof(struct options, field)

static const struct flag flags[] = {
    {"alpha", "P", flag_probability, AT(alpha),
     .help = "a change counts if p is at most this (default 0.05)"},
    {"confidence", "P", flag_probability, AT(confidence),
     .help = "level of the ± intervals (default 0.95)"},
    {0},
};

static const struct flag_group groups[] = {
    {query_flags, AT(query)}, {flags, 0}, {presentation_flags, AT(presentation)}, {0}};

/* A gate gives its own reason when nothing is compared, and whoever names the tables' keys wants
 * them apart. */
static char *explain_apart(const struct options *options, const struct tables *tables)
{
    if (options->presentation.limits.len || strcmp(options->query.table, ".config") != 0)
        return NULL;
    return apart_explain(tables);
}

static int run(const struct options *options, struct arguments *args)
{
    struct error err;
    if (!args->plain.len)
        return command_misused(&command_stat, "no result file is named; use - for standard input");
    struct collection *collection = collection_new(&options->query, &err);
    if (!collection)
        return command_misused(&command_stat, err.text);

    strings failures = {0}, warnings = {0};
    bool whole = inputs_collect(args->plain.at, args->plain.len, collection, &failures, &warnings);
    struct tables *tables = collection_tables(collection);
    whole &= tables->list.len > 0;
    tables_summarize(tables, options->confidence);
    tables_compare(tables, options->alpha);
    char *reason = explain_apart(options, tables);
    if (reason)
        VEC_PUSH(warnings, reason);
    int status = present(&options->presentation, tables, &failures, &warnings, NULL);
    strings_free(&failures);
    strings_free(&warnings);
    collection_free(collection);
    return status == EXIT_FINE && !whole ? EXIT_FAILED : status;
}

static int stat_main(char **argv)
{
    struct options options = {.query = QUERY_DEFAULTS, .alpha = 0.05, .confidence = 0.95};
    struct arguments args = {0};
    int status;
    if (command_parse(&command_stat, &options, argv, &args, &status))
        status = run(&options, &args);
    gate_free(&options.presentation.limits);
    free(args.plain.at);
    return status;
}

const struct command command_stat = {
    .name = "stat",
    .summary = "summarize and compare result files; gate on regressions",
    .intro = "usage: cbench stat [flags] [LABEL=]FILE...\n"
             "Summarizes and compares results, in benchstat's tables. - is standard input.\n"
             "KEYS: .file .name .fullname .config /part /gomaxprocs, or one such as pkg.\n"
             "Example: cbench stat -threshold 5% old.txt new.txt\n",
    .takes_labels = true,
    .groups = groups,
    .main = stat_main,
};
