/* Google Benchmark's JSON. */
#include "convert/document.h"
#include "convert/formats.h"
#include "util/number.h"
#include "util/prefix.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define COUNTER_MARK "counter-"
#define VERSION(major, minor, patch) ((major)*1e6 + (minor)*1e3 + (patch))

struct run {
    struct rows *rows;
    double version; /* 0 for those that do not say, which are before 1.8.4 */
    bool version_guessed, bytes_dropped;
    struct intern full_names; /* of the rows that are not aggregates */
    struct intern short_names;
    VEC(size_t) sharers; /* how many full names each short one stands for */
    struct namesakes seen;
};

static bool is_among(const char *word, const char *const *list)
{
    while (*list && strcmp(*list, word) != 0)
        list++;
    return *list != NULL;
}

/* ---- Repeated keys ---- */

static size_t string_end(const struct buf *text, size_t at)
{
    for (at++; at < text->len && text->data[at] != '"'; at++)
        at += text->data[at] == '\\';
    return at < text->len ? at + 1 : text->len;
}

/* A counter called real_time is written after the real one, and json-c would keep the later. */
static void mark_repeated_keys(const struct buf *text, struct buf *out)
{
    struct intern keys = {0};
    for (size_t at = 0, end; at < text->len; at = end) {
        const char *token = text->data + at;
        end = *token == '"' ? string_end(text, at) : at + 1;
        if (*token == '{' || *token == '}') {
            intern_free(&keys);
            keys = (struct intern){0};
        }
        buf_putc(out, *token);
        if (*token == '"' && text->data[end + strspn(text->data + end, " \t\r\n")] == ':') {
            size_t before = keys.keys.len;
            if (intern_add(&keys, token, end - at) < before)
                buf_puts(out, COUNTER_MARK);
        }
        buf_add(out, token + 1, end - at - 1);
    }
    intern_free(&keys);
}

/* ---- Names ---- */

/* These say how long it ran, not what ran, and would keep the row from joining others. */
static bool is_setting(const char *part, size_t len)
{
    static const char *const keys[] = {
        "min_time:", "min_warmup_time:", "iterations:", "repeats:", NULL};
    return starts_with_any(part, keys) ||
           (len == strlen("real_time") && starts_with(part, "real_time"));
}

static char *translate(const char *name, bool with_settings)
{
    struct buf out = {0};
    name += strncmp(name, "BM_", 3) ? 0 : 3;
    size_t len = strcspn(name, "/");
    buf_add(&out, name, len);
    for (const char *part = name + len; *part++; part += len) {
        len = strcspn(part, "/");
        if (!with_settings && is_setting(part, len))
            continue;
        size_t colon = strcspn(part, ":/");
        buf_putc(&out, '/');
        buf_add(&out, part, len);
        if (colon && colon < len && part[colon + 1] != ':')
            out.data[out.len - len + colon] = '=';
    }
    return buf_take(&out);
}

static bool is_aggregate(struct json_object *row)
{
    const char *type = document_string(row, "run_type"), *name = document_string(row, "name");
    if (type)
        return !strcmp(type, "aggregate");
    const char *tail = name ? strrchr(name, '_') : NULL; /* all that old versions tell */
    return tail && is_among(tail, (const char *const[]){"_mean", "_median", "_stddev", "_BigO",
                                                        "_RMS", NULL});
}

static void note_name(struct run *run, const char *name)
{
    size_t before = run->full_names.keys.len;
    if (intern_add_str(&run->full_names, name) < before)
        return;
    char *short_name = translate(name, false);
    size_t id = intern_add_str(&run->short_names, short_name);
    if (id == run->sharers.len)
        VEC_PUSH(run->sharers, 0);
    run->sharers.at[id]++;
    free(short_name);
}

static const char *name_of(struct run *run, const char *name, double repetition)
{
    char *wanted = translate(name, false);
    size_t id = intern_find_str(&run->short_names, wanted);
    if (id < run->sharers.len && run->sharers.at[id] > 1) {
        free(wanted);
        wanted = translate(name, true);
    }
    /* A name may be registered twice; then each of its repetitions comes twice. */
    char *key = xformat("%g %s", repetition, name);
    char *identity =
        xformat("%s %s", isnan(repetition) ? "0" : namesakes_next(&run->seen, key), name);
    const char *result = naming_get(&run->rows->naming, wanted, identity);
    free(identity);
    free(key);
    free(wanted);
    return result;
}

/* ---- Values ---- */

static double ns_per_unit(const char *unit)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    for (size_t i = 0; unit && i < COUNT_OF(units); i++)
        if (!strcmp(unit, units[i]))
            return pow(1000, (double)i);
    return NAN;
}

/* Whether the rate is that of one thread. Before 1.9.0 that depended on the clock. */
static bool has_rate_per_thread(const struct run *run, const char *name)
{
    if (run->version >= VERSION(1, 9, 0))
        return run->version < VERSION(1, 9, 5);
    return !strstr(name, "/real_time") && !strstr(name, "/manual_time");
}

static void add_known(struct rows *rows, struct json_object *row, const char *key, double factor,
                      const char *unit)
{
    if (document_is_number(document_member(row, key)))
        rows_add_rounded(rows, document_number(row, key) * factor, unit);
}

/* Memory is measured in a run of its own: one thread, and at most 16 iterations. */
static void add_memory(struct run *run, struct json_object *row, double iterations_per_thread)
{
    struct rows *rows = run->rows;
    /* Older versions print the bytes of earlier repetitions from memory that they have freed. */
    if (run->version < VERSION(1, 9, 5) && document_number(row, "repetitions") > 1) {
        add_known(rows, row, "allocs_per_iter", 1, "allocs/op");
        run->bytes_dropped |= document_member(row, "max_bytes_used") != NULL;
        return;
    }
    add_known(rows, row, "total_allocated_bytes", 1 / fmin(16, iterations_per_thread), "B/op");
    add_known(rows, row, "allocs_per_iter", 1, "allocs/op");
    /* A manager that does not track the peak leaves it at 0. */
    if (document_number(row, "max_bytes_used") > 0 || document_number(row, "allocs_per_iter") == 0)
        add_known(rows, row, "max_bytes_used", 1, "peak-heap-B");
    add_known(rows, row, "net_heap_growth", 1, "heap-growth-B");
}

static const char *claim_unit(struct bf_names *units, const char *counter)
{
    struct buf unit = {0};
    double unused;
    if (!*counter || isdigit((unsigned char)*counter) ||
        number_parse(counter, &unused) != NUMBER_SYNTAX ||
        intern_find_str(&units->taken, counter) != INTERN_NONE)
        buf_puts(&unit, COUNTER_MARK);
    bf_name_escape(&unit, counter);
    const char *claimed = bf_names_claim(units, unit.data);
    buf_free(&unit);
    return claimed;
}

static void add_counters(struct rows *rows, struct json_object *row, struct bf_names *units)
{
    static const char *const built_in[] = {"family_index",
                                           "per_family_instance_index",
                                           "repetitions",
                                           "repetition_index",
                                           "threads",
                                           "iterations",
                                           "real_time",
                                           "cpu_time",
                                           "bytes_per_second",
                                           "items_per_second",
                                           "allocs_per_iter",
                                           "max_bytes_used",
                                           "total_allocated_bytes",
                                           "net_heap_growth",
                                           NULL};
    for (size_t i = 0; i < rows->values.len; i++)
        bf_names_claim(units, rows->values.at[i].unit);
    struct json_object_iter member;
    json_object_object_foreachC(row, member)
    {
        if (document_is_number(member.val) && !is_among(member.key, built_in))
            rows_add(rows, document_value(member.val), claim_unit(units, member.key));
    }
}

static void read_figures(struct run *run, struct json_object *row, const char *name)
{
    struct rows *rows = run->rows;
    double scale = ns_per_unit(document_string(row, "time_unit"));
    double ns = document_number(row, "real_time") * scale;
    double iterations = document_number(row, "iterations");
    double threads = fmax(1, document_number(row, "threads"));
    if (!rows_is_time(ns) || !rows_is_count(iterations)) {
        rows_fail(rows, BF_ERROR, name, "its real_time, time_unit or iterations is missing or bad");
        return;
    }
    if (threads > 1 && run->version_guessed)
        rows_remark(rows, BF_WARNING,
                    "library_version names no release, so the figures of "
                    "threaded benchmarks are read as those of 1.9.5");
    /* Go's parallel figure is wall time over all threads' iterations, as it was before 1.9.0. */
    rows_add_rounded(rows, run->version >= VERSION(1, 9, 0) ? ns / threads : ns, "ns/op");
    add_known(rows, row, "cpu_time", scale, "cpu-ns/op");
    double together = has_rate_per_thread(run, document_string(row, "name")) ? threads : 1;
    add_known(rows, row, "bytes_per_second", together / 1e6, "MB/s");
    add_known(rows, row, "items_per_second", together, "items/s");
    add_memory(run, row, iterations / threads);
    struct bf_names units = {0};
    add_counters(rows, row, &units);
    rows_deliver(rows, name, (int64_t)iterations);
    bf_names_free(&units);
}

/* ---- Rows ---- */

/* A counter may have the same name, but is never a boolean. */
static bool is_flagged(struct json_object *row, const char *key)
{
    struct json_object *flag = document_member(row, key);
    return json_object_is_type(flag, json_type_boolean) && json_object_get_boolean(flag);
}

static void read_row(struct run *run, struct json_object *row)
{
    const char *given = document_string(row, "name");
    if (!given) {
        rows_remark(run->rows, BF_ERROR, "an entry of \"benchmarks\" has no name");
        return;
    }
    const char *type = document_string(row, "run_type");
    if (type && strcmp(type, "iteration") != 0) {
        rows_remark(run->rows, BF_ERROR,
                    "%s is left out: its run_type is \"%.40s\", not iteration or aggregate", given,
                    type);
        return;
    }
    const char *name = name_of(run, given, document_number(row, "repetition_index"));
    bool failed = is_flagged(row, "error_occurred");
    const char *why = document_string(row, failed ? "error_message" : "skip_message");
    if (failed || is_flagged(row, "skipped"))
        rows_fail(run->rows, failed ? BF_ERROR : BF_WARNING, name, "%s: %s",
                  failed ? "failed" : "skipped", why ? why : "no reason is given");
    else
        read_figures(run, row, name);
}

static void check_aggregate(struct run *run, struct json_object *row)
{
    const char *kind = document_string(row, "aggregate_name");
    const char *name = document_string(row, "run_name");
    if (kind && name && !strcmp(kind, "mean") &&
        intern_find_str(&run->full_names, name) == INTERN_NONE)
        rows_remark(run->rows, BF_ERROR,
                    "%s has only aggregates, which are not samples; run it without "
                    "--benchmark_report_aggregates_only or ReportAggregatesOnly",
                    name);
}

static void read_version(struct run *run, const char *text)
{
    if (!text)
        return;
    for (int i = 0; i < 3; i++) {
        char *end;
        run->version = run->version * 1000 + (double)strtol(text + (*text == 'v'), &end, 10);
        text = end + (*end == '.');
    }
    /* A build outside git may call itself v0.0.0. */
    run->version_guessed = run->version < VERSION(1, 8, 0);
    if (run->version_guessed)
        run->version = VERSION(1, 9, 5);
}

static int read_run(void *rows, struct json_object *root, struct error *err)
{
    struct json_object *list = document_member(root, "benchmarks");
    if (!json_object_is_type(list, json_type_array))
        return error_set(err, "not Google Benchmark's JSON: it has no list of \"benchmarks\"");
    struct run run = {.rows = rows};
    read_version(&run, document_string(document_member(root, "context"), "library_version"));
    for (size_t i = 0; i < document_length(list); i++) {
        struct json_object *row = document_item(list, i);
        if (!is_aggregate(row) && document_string(row, "name"))
            note_name(&run, document_string(row, "name"));
    }
    for (size_t i = 0; i < document_length(list); i++) {
        struct json_object *row = document_item(list, i);
        (is_aggregate(row) ? check_aggregate : read_row)(&run, row);
    }
    if (run.bytes_dropped)
        rows_remark(rows, BF_WARNING,
                    "the allocated bytes of repeated benchmarks are left out: before 1.9.5 they "
                    "may be garbage");
    intern_free(&run.full_names);
    intern_free(&run.short_names);
    free(run.sharers.at);
    namesakes_free(&run.seen);
    return 0;
}

int google_read(const struct buf *text, struct rows *rows, struct error *err)
{
    struct buf marked = {0};
    mark_repeated_keys(text, &marked);
    int status = document_each(&marked, read_run, rows, err);
    buf_free(&marked);
    return status;
}
