#include "runner/outcome.h"

#include "benchfmt/name.h"
#include "util/regex.h"

#include <cbench.h>
#include <string.h>

/* A benchmark that logs in its loop would otherwise bury the results. */
enum { MOST_ENTRIES = 50 };

void outcome_log(struct outcome *outcome, int kind, const char *text)
{
    bool verdict = kind == CBENCH_FATAL_ || kind == CBENCH_SKIP_ ||
                   (kind == CBENCH_ERROR_ && !outcome->failed);
    outcome->failed |= kind == CBENCH_ERROR_ || kind == CBENCH_FATAL_;
    outcome->skipped |= kind == CBENCH_SKIP_;
    if (outcome->logged++ >= MOST_ENTRIES && !verdict) {
        outcome->dropped++;
        return;
    }
    /* Every line is indented, so that no text can pass for a result or a configuration line. */
    const char *indent = "    ";
    do {
        size_t len = strcspn(text, "\r\n");
        buf_printf(&outcome->log, "%s%.*s\n", indent, (int)len, text);
        text += len + (text[len] == '\r');
        text += *text == '\n';
        indent = "        ";
    } while (*text);
}

void outcome_fail(struct outcome *outcome, const char *fmt, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, fmt);
    buf_vprintf(&text, fmt, args);
    va_end(args);
    outcome_log(outcome, CBENCH_FATAL_, text.data);
    buf_free(&text);
}

void outcome_declare(struct outcome *outcome, int kind, const char *text, struct intern *lines)
{
    bool fact = kind == CBENCH_FACT_;
    struct regex *shape = regex_compile(fact ? "^[a-z][^\\p{Z}\\p{C}\\p{Lu}:]*: \\P{Cc}+\\z"
                                             : "^[^\\p{Z}\\p{C}]+( +[a-z]+=[!-~]+)+\\z",
                                        &(struct error){0});
    bool valid = regex_match(shape, text, strlen(text));
    char *line =
        xformat(valid  ? fact ? "# %s" : "Unit %s"
                : fact ? "cbench_fact: \"%s\" is not one line of the form \"lower-case-key: value\""
                       : "cbench_unit: \"%s\" is not a unit, then pairs such as better=higher",
                text);
    if (!valid)
        outcome_log(outcome, CBENCH_ERROR_, line);
    else if (lines)
        intern_add_str(lines, line);
    free(line);
    regex_free(shape);
}

static bool is_valid_unit(const char *unit)
{
    struct buf escaped = {0};
    bf_name_escape(&escaped, unit);
    bool valid = *unit && !strcmp(escaped.data, unit);
    buf_free(&escaped);
    return valid;
}

void outcome_set_metric(struct outcome *outcome, double value, const char *unit)
{
    if (!is_valid_unit(unit)) {
        char *text = xformat("cbench_report_metric: the unit \"%s\" must be one printable word, "
                             "without white space",
                             unit);
        outcome_log(outcome, CBENCH_ERROR_, text);
        free(text);
        return;
    }
    size_t at = 0, len = outcome->custom.len;
    while (at < len && strcmp(outcome->custom.at[at].unit, unit) < 0)
        at++;
    if (at == len || strcmp(outcome->custom.at[at].unit, unit) != 0) {
        VEC_PUSH(outcome->custom, (struct bf_value){0});
        memmove(outcome->custom.at + at + 1, outcome->custom.at + at,
                (len - at) * sizeof(struct bf_value));
        outcome->custom.at[at].unit = xstrdup(unit);
    }
    outcome->custom.at[at].value = value;
}

void outcome_print(const struct outcome *outcome, const char *label, const char *name,
                   struct buf *out)
{
    buf_printf(out, "--- %s: %s\n%s", label, name, buf_str(&outcome->log));
    if (outcome->dropped)
        buf_printf(out, "    ... [%zu more messages]\n", outcome->dropped);
}

void outcome_free(struct outcome *outcome)
{
    for (size_t i = 0; i < outcome->custom.len; i++)
        free((char *)outcome->custom.at[i].unit);
    free(outcome->custom.at);
    buf_free(&outcome->log);
    *outcome = (struct outcome){0};
}
