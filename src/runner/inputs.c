#include "runner/inputs.h"

#include "convert/convert.h"
#include "pprof/call_tree.h"
#include "runner/cli.h"
#include "runner/inspect.h"
#include "runner/program.h"
#include "runner/remarks.h"

#include <string.h>
#include <unistd.h>

#define AT(field) offsetof(struct query, field)

const struct flag query_flags[] = {
    {"col", "KEYS", flag_string, AT(column),
     .help = "a column for each value of these (default .file)"},
    {"row", "KEYS", flag_string, AT(row), .help = "a row for each (default .fullname)"},
    {"table", "KEYS", flag_string, AT(table), .help = "a table for each (default .config)"},
    {"ignore", "KEYS", flag_string, AT(ignore), .help = "pool results that differ only in these"},
    {"filter", "EXPR", flag_string, AT(filter),
     .help = "keep only these, as in '.name:Decode .unit:ns/op'"},
    {0},
};

static bool is_profile(const char *path)
{
    struct call_tree tree = {0};
    bool readable = call_tree_read(&tree, path, &(struct error){0}) == 0;
    call_tree_free(&tree);
    return readable;
}

int inputs_check_kind(const char *path, struct error *err)
{
    enum file_kind kind = strcmp(path, "-") != 0 ? inspect_kind(path) : FILE_NONE;
    if (kind == FILE_ELF)
        return program_is_library(path)
                   ? error_set(err,
                               "it is a library, not results; compare two builds with `cbench ab "
                               "OLD.so NEW.so`, or save the output of `cbench %s`",
                               path)
                   : error_set(err, "it is compiled code, not results; `cbench exec` measures a "
                                    "program, and `cbench ab -exec` compares two");
    if (kind != FILE_GZIP)
        return 0;
    if (is_profile(path))
        return error_set(
            err, "it is a profile, not results; give it to `cbench report` as -profile %s", path);
    return error_set(err, "no benchmark results: it is compressed; unpack it with gunzip");
}

struct reading {
    struct collection *collection;
    strings *failures;
    struct intern *warnings;
    const char *path;
    size_t results;
    struct remarks remarks;
    bool failed;
};

static void note_failure(struct reading *reading, const char *name, size_t line)
{
    char *where = line ? xformat("%s:%zu", reading->path, line) : xstrdup(reading->path);
    /* The closing FAIL says nothing new after a named one. */
    if (*name || !reading->failed)
        VEC_PUSH(*reading->failures, xformat("%s: %s failed", where, *name ? name : "the run"));
    reading->failed = true;
    free(where);
}

static void note_fact(struct reading *reading, const char *text)
{
    static const char mark[] = "warning:";
    if (strncmp(text, mark, strlen(mark)) != 0) {
        collection_add_fact(reading->collection, text);
        return;
    }
    text += strlen(mark);
    text += strspn(text, " \t");
    char *sentence = xformat("%s: %s", reading->path, text);
    if (*text)
        intern_add_str(reading->warnings, sentence);
    free(sentence);
}

static void on_remark(void *context, enum bf_remark kind, const char *text, size_t line)
{
    struct reading *reading = context;
    if (kind == BF_FACT)
        note_fact(reading, text);
    else if (kind == BF_FAILED)
        note_failure(reading, text, line);
    else
        remarks_add(&reading->remarks, kind, text, line);
}

static void on_result(void *context, const struct bf_result *result, size_t line)
{
    struct reading *reading = context;
    reading->results++;
    if (collection_add(reading->collection, result))
        on_remark(context, BF_WARNING, "a value that is NaN is left out", line);
}

static void on_unit(void *context, const char *unit, const char *key, const char *value,
                    size_t line)
{
    struct reading *reading = context;
    struct error err;
    if (collection_describe_unit(reading->collection, unit, key, value, &err) != 0)
        on_remark(context, BF_ERROR, err.text, line);
}

static bool read_one(struct reading *reading)
{
    struct error err;
    size_t kept = collection_kept(reading->collection);
    int status = inputs_check_kind(reading->path, &err);
    if (status == 0)
        status = convert_path(reading->path, &CONVERT_DEFAULTS,
                              &(struct bf_sink){reading, on_result, on_unit, on_remark}, &err);
    remarks_finish(&reading->remarks);
    if (status == 0 && !reading->results)
        status = error_set(&err, CONVERT_NO_RESULTS);
    if (status != 0)
        cli_error("%s: %s", reading->path, err.text);
    /* Its column is absent altogether, so the gate would not miss it. */
    else if (kept == collection_kept(reading->collection))
        VEC_PUSH(
            *reading->failures,
            xformat("%s: no result is left after -filter and the lists of values", reading->path));
    return status == 0 && !reading->remarks.lost;
}

/* The `=` of a label, unless the whole argument names a file. */
static const char *find_label_end(const char *argument)
{
    const char *equals = strchr(argument, '=');
    return equals && access(argument, F_OK) != 0 ? equals : NULL;
}

const char *inputs_path(const char *argument)
{
    const char *equals = find_label_end(argument);
    return equals ? equals + 1 : argument;
}

/* A path that is given several times without a label gets a number each time. */
static char *label_of(char *const *arguments, size_t count, size_t index)
{
    const char *argument = arguments[index], *equals = find_label_end(argument);
    size_t before = 0, all = 0;
    if (equals)
        return xstrndup(argument, (size_t)(equals - argument));
    for (size_t i = 0; i < count; i++) {
        all += !strcmp(arguments[i], argument);
        before = i < index ? all : before;
    }
    return all > 1 ? xformat("%s#%zu", argument, before) : xstrdup(argument);
}

bool inputs_collect(char *const *arguments, size_t count, struct collection *collection,
                    strings *failures, strings *warnings)
{
    struct intern distinct = {0};
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        const char *path = inputs_path(arguments[i]);
        char *label = label_of(arguments, count, i);
        collection_begin_file(collection, label);
        free(label);
        ok &= read_one(&(struct reading){.collection = collection,
                                         .failures = failures,
                                         .warnings = &distinct,
                                         .path = path,
                                         .remarks.path = path});
    }
    for (size_t i = 0; i < distinct.keys.len; i++)
        VEC_PUSH(*warnings, xstrdup(distinct.keys.at[i].data));
    intern_free(&distinct);
    return ok;
}
