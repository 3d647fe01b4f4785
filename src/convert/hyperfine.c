/* hyperfine's --export-json. Only the wall times are taken, since nothing else is a sample: user
 * and system are means, and memory_usage_byte is the peak of all runs so far, of any command. */
#include "convert/document.h"
#include "convert/formats.h"

#include <string.h>

/* Choosing among the templates takes this many passes over the commands, at most. */
enum { MOST_TEMPLATES = 64 };

struct guess {
    const char *text;
    size_t fits;
};

struct scan {
    struct rows *rows;
    struct intern texts;
    VEC(struct guess) templates;
    struct namesakes seen;
};

/* ---- Names ---- */

static struct json_object *parameters_of(struct json_object *result)
{
    struct json_object *parameters = document_member(result, "parameters");
    return json_object_is_type(parameters, json_type_object) ? parameters : NULL;
}

/* Puts the parameters' values in place of each {key}, or the other way round. */
static char *substitute(const char *text, struct json_object *parameters, bool backwards)
{
    struct buf out = {0};
    while (*text) {
        const char *before = text;
        struct json_object_iter member;
        json_object_object_foreachC(parameters, member)
        {
            const char *value = document_string(parameters, member.key);
            char *mark = xformat("{%s}", member.key);
            const char *from = backwards ? value : mark;
            if (value && text == before && *from && !strncmp(text, from, strlen(from))) {
                buf_puts(&out, backwards ? mark : value);
                text += strlen(from);
            }
            free(mark);
        }
        if (text == before)
            buf_putc(&out, *text++);
    }
    return buf_take(&out);
}

static bool fits(const char *pattern, struct json_object *result)
{
    const char *command = document_string(result, "command");
    if (!command || !parameters_of(result))
        return false;
    char *expanded = substitute(pattern, parameters_of(result), false);
    bool same = !strcmp(expanded, command);
    free(expanded);
    return same;
}

/* The rows of a scan should differ in /key=value alone, but the file has only the commands as they
 * ran. A value may also occur in one by chance, so each guess is tried on all. */
static void guess_templates(struct scan *scan, struct json_object *results)
{
    for (size_t i = 0; i < document_length(results) && scan->templates.len < MOST_TEMPLATES; i++) {
        struct json_object *result = document_item(results, i);
        const char *command = document_string(result, "command");
        if (!command || !parameters_of(result))
            continue;
        char *guess = substitute(command, parameters_of(result), true);
        size_t id = intern_add_str(&scan->texts, guess);
        free(guess);
        if (id < scan->templates.len)
            continue;
        struct guess tried = {scan->texts.keys.at[id].data, 0};
        for (size_t other = 0; other < document_length(results); other++)
            tried.fits += fits(tried.text, document_item(results, other));
        VEC_PUSH(scan->templates, tried);
    }
}

static void add_parameter(struct buf *name, const char *key, const char *value)
{
    size_t start = name->len + 1;
    buf_printf(name, "/%s=%s", key, value ? value : "");
    for (char *slash = name->data + start; (slash = strchr(slash, '/'));)
        *slash = '_';
}

static const char *name_of(struct scan *scan, struct json_object *result)
{
    struct guess best = {document_string(result, "command"), 0};
    for (size_t i = 0; i < scan->templates.len; i++)
        if (scan->templates.at[i].fits > best.fits && fits(scan->templates.at[i].text, result))
            best = scan->templates.at[i];
    struct buf wanted = {0};
    buf_puts(&wanted, best.text);
    struct json_object *parameters = parameters_of(result);
    if (parameters) {
        struct json_object_iter member;
        json_object_object_foreachC(parameters, member)
        {
            add_parameter(&wanted, member.key, json_object_get_string(member.val));
        }
    } else if (document_string(result, "parameter")) { /* before 1.11 */
        add_parameter(&wanted, "parameter", document_string(result, "parameter"));
    }
    const char *name =
        naming_get(&scan->rows->naming, wanted.data, namesakes_next(&scan->seen, wanted.data));
    buf_free(&wanted);
    return name;
}

/* ---- Runs ---- */

static void read_runs(struct rows *rows, struct json_object *result, const char *name)
{
    struct json_object *times = document_member(result, "times");
    struct json_object *codes = document_member(result, "exit_codes");
    size_t count = document_length(times), failed = 0, bad = 0, zeros = 0;
    for (size_t i = 0; i < count; i++) {
        double ns = document_value(document_item(times, i)) * 1e9;
        if (codes && document_value(document_item(codes, i)) != 0) {
            failed++;
        } else if (!rows_is_time(ns)) {
            bad++;
        } else {
            zeros += ns == 0;
            rows_add_rounded(rows, ns, "ns/op");
            rows_deliver(rows, name, 1);
        }
    }
    if (failed)
        rows_fail(rows, BF_ERROR, name, "%zu of %zu runs failed, and are left out", failed, count);
    if (bad || !count)
        rows_fail(rows, BF_ERROR, name, "its times are missing or bad");
    if (zeros)
        rows_remark(rows, BF_WARNING,
                    BF_PREFIX "%s: %zu of %zu runs took 0 s once the shell's start was subtracted; "
                              "use hyperfine -N",
                    name, zeros, count);
}

static int read_export(void *rows, struct json_object *root, struct error *err)
{
    struct json_object *results = document_member(root, "results");
    if (!json_object_is_type(results, json_type_array))
        return error_set(err, "not hyperfine's JSON: it has no list of \"results\"");
    struct scan scan = {.rows = rows};
    guess_templates(&scan, results);
    for (size_t i = 0; i < document_length(results); i++) {
        struct json_object *result = document_item(results, i);
        if (document_string(result, "command"))
            read_runs(rows, result, name_of(&scan, result));
        else
            rows_remark(rows, BF_ERROR, "an entry of \"results\" has no command");
    }
    intern_free(&scan.texts);
    free(scan.templates.at);
    namesakes_free(&scan.seen);
    return 0;
}

int hyperfine_read(const struct buf *text, struct rows *rows, struct error *err)
{
    return document_each(text, read_export, rows, err);
}
