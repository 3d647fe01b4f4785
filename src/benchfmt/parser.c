#include "benchfmt/parser.h"

#include "benchfmt/fields.h"
#include "util/number.h"
#include "util/prefix.h"
#include "util/regex.h"

#include <ctype.h>
#include <errno.h>

static __attribute__((format(printf, 4, 5))) void
remark(const struct bf_parser *parser, enum bf_remark kind, size_t number, const char *fmt, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, fmt);
    buf_vprintf(&text, fmt, args);
    va_end(args);
    parser->sink->remark(parser->sink->context, kind, text.data, number);
    buf_free(&text);
}

/* ---- Configuration and Unit lines ---- */

/* The length of the key, if the line is `key: value`. */
static size_t key_length(const char *text)
{
    static struct regex *unicode_key;
    size_t len = 0;
    bool ascii = true;
    for (; text[len] != ':'; len++) {
        if (!text[len] || isupper((unsigned char)text[len]) || bf_space_length(text + len))
            return 0;
        ascii &= (signed char)text[len] > 0;
    }
    if (text[len + 1] && !isblank((unsigned char)text[len + 1]))
        return 0;
    if (!ascii && !unicode_key)
        unicode_key = regex_compile("^\\p{Ll}\\P{Lu}*$", &(struct error){0});
    return (ascii ? islower((unsigned char)*text) : regex_match(unicode_key, text, len)) ? len : 0;
}

static int set_config(struct bf_parser *parser, char *text, size_t number, struct error *err)
{
    size_t len = key_length(text), i = 0;
    const char *value = text + len + 1 + strspn(text + len + 1, " \t");
    text[len] = '\0';
    while (i < parser->config.len && strcmp(parser->config.at[i].key, text) != 0)
        i++;
    if (i == parser->config.len && intern_add(parser->keys, text, len) >= BF_MOST_KEYS)
        return error_set(err, "line %zu: more than %d configuration keys", number, BF_MOST_KEYS);
    if (i == parser->config.len)
        VEC_PUSH(parser->config, (struct bf_config){xstrdup(text), NULL});
    struct bf_config *entry = &parser->config.at[i];
    parser->config_stamp = 0;
    free((char *)entry->value);
    entry->value = *value ? xstrdup(value) : NULL;
    if (!entry->value) {
        free((char *)entry->key);
        *entry = parser->config.at[--parser->config.len];
    }
    return 0;
}

static bool is_unit_line(const char *text)
{
    return starts_with(text, "Unit") && (!text[4] || bf_space_length(text + 4));
}

static void read_unit_line(struct bf_parser *parser, char *text, size_t number)
{
    /* "Unit tests passed" is no metadata. */
    enum bf_remark kind = strchr(text, '=') ? BF_ERROR : BF_WARNING;
    char *cursor = text + 4, *unit = bf_next_field(&cursor);
    if (!unit)
        remark(parser, kind, number, "missing unit");
    for (char *pair; (pair = bf_next_field(&cursor));) {
        char *equals = strchr(pair, '=');
        if (!equals || equals == pair) {
            remark(parser, kind, number, "expected key=value in a Unit line, not \"%.60s\"", pair);
            return;
        }
        *equals = '\0';
        const char *value = equals + 1;
        if (!strcmp(pair, "better") && strcmp(value, "higher") != 0 && strcmp(value, "lower") != 0)
            remark(parser, BF_WARNING, number, "better must be higher or lower, not \"%.60s\"",
                   value);
        parser->sink->unit(parser->sink->context, unit, pair, value, number);
    }
}

static int apply_setting(struct bf_parser *parser, char *text, size_t number, struct error *err)
{
    if (!is_unit_line(text))
        return set_config(parser, text, number, err);
    read_unit_line(parser, text, number);
    return 0;
}

/* Applies the held settings that are indented as the results are, and drops the others. */
static int release_held(struct bf_parser *parser, size_t indent, struct error *err)
{
    int status = 0;
    for (size_t i = 0; i < parser->held.len; i++) {
        struct bf_held_line *held = &parser->held.at[i];
        if (status == 0 && held->indent == indent)
            status = apply_setting(parser, held->text, held->number, err);
        free(held->text);
    }
    parser->held.len = 0;
    return status;
}

/* ---- Results ---- */

static const char *number_advice(const char *text)
{
    return strchr(text, ',') ? "; write numbers with a decimal point and no thousands separator"
                             : "";
}

static int parse_iterations(const char *text, int64_t *count, struct error *err)
{
    char *end;
    if (!text)
        return error_set(err, "missing iteration count; is the line cut off?");
    size_t digits = 0;
    for (*count = 0; digits < 18 && isdigit((unsigned char)text[digits]); digits++)
        *count = *count * 10 + (text[digits] - '0');
    if (!text[digits])
        return 0;
    errno = 0;
    *count = strtoll(text, &end, 10);
    if (end == text || *end || errno)
        return error_set(err, "parsing iteration count \"%.40s\": %s%s", text,
                         errno == ERANGE ? "value out of range" : "invalid syntax",
                         number_advice(text));
    return 0;
}

static int parse_values(struct bf_parser *parser, char *cursor, struct error *err)
{
    parser->values.len = 0;
    for (const char *text; (text = bf_next_field(&cursor));) {
        struct bf_value value;
        enum number_status status = number_parse(text, &value.value);
        if (status != NUMBER_OK)
            return error_set(err, "parsing measurement \"%.40s\": %s%s", text,
                             status == NUMBER_RANGE ? "value out of range" : "invalid syntax",
                             number_advice(text));
        if (!(value.unit = bf_next_field(&cursor)))
            return error_set(err, "missing units after %.40s; is the line cut off?", text);
        /* Digits in groups, as in "1 234 567 ns/op", can pair up by chance. */
        if (isdigit((unsigned char)*value.unit) && !value.unit[strspn(value.unit, "0123456789.,")])
            return error_set(err, "\"%.40s\" stands where a unit belongs", value.unit);
        VEC_PUSH(parser->values, value);
    }
    return parser->values.len ? 0 : error_set(err, "missing measurements; is the line cut off?");
}

static bool is_proper_prefix(const char *part, const char *whole)
{
    while (*part && *part == *whole)
        part++, whole++;
    return !*part && *whole;
}

static char *field_after(char *field)
{
    return bf_skip_space(field + strlen(field) + 1);
}

/* A line that is cut inside its last unit, or between two columns, is still well formed. */
static int check_whole(const struct bf_parser *parser, const char *name, bool unfinished,
                       struct error *err)
{
    static const char *const usual[] = {"ns/op", "B/op", "allocs/op", "MB/s"};
    const char *last = parser->values.at[parser->values.len - 1].unit;
    size_t earlier_count = unfinished ? parser->previous_count : 0;
    char *earlier = earlier_count ? field_after(parser->previous.data) : NULL;
    bool known = false, cut = false;
    for (size_t i = 0; i < earlier_count; i++) {
        earlier = field_after(field_after(earlier));
        known |= !strcmp(last, earlier);
        cut |= is_proper_prefix(last, earlier);
    }
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        cut |= *last == *usual[i] && is_proper_prefix(last, usual[i]) &&
               (unfinished || strchr(last, '/'));
    if (cut && !known)
        return error_set(err, "the line is cut off in the unit \"%.40s\"", last);
    if (parser->values.len < earlier_count && !strcmp(parser->previous.data, name))
        return error_set(err, "the line is cut off: it has fewer columns than the one before");
    return 0;
}

static void deliver(struct bf_parser *parser, const char *name, int64_t iterations, size_t number)
{
    static uint64_t stamps;
    if (!parser->config_stamp)
        parser->config_stamp = ++stamps;
    struct bf_result result = {.name = name + BF_PREFIX_LEN,
                               .iterations = iterations,
                               .values = parser->values.at,
                               .value_count = parser->values.len,
                               .config = parser->config.at,
                               .config_count = parser->config.len,
                               .config_stamp = parser->config_stamp};
    parser->sink->result(parser->sink->context, &result, number);
    /* Only a last line is checked against this, so one copy must be all that the others pay. */
    const char *last = result.values[result.value_count - 1].unit;
    parser->previous.len = 0;
    buf_add(&parser->previous, name, (size_t)(last - name) + strlen(last));
    parser->previous_count = result.value_count;
}

static bool read_failure(const struct bf_parser *parser, char *text, size_t number)
{
    static const char mark[] = "--- FAIL:";
    if (!starts_with(text, mark))
        return false;
    text += strlen(mark);
    const char *name = bf_next_field(&text);
    remark(parser, BF_FAILED, number, "%s", name ? name : "");
    return true;
}

/* "Benchmarking foo" and "Benchmark 1: sleep" are other programs' talk. */
static bool is_prose(const char *name, const char *rest)
{
    char first = name[BF_PREFIX_LEN];
    if (!*rest || (first && !islower((unsigned char)first) && first != ':'))
        return false;
    size_t digits = strspn(rest, "+-0123456789");
    return !digits || rest[digits] == ':';
}

static int read_result(struct bf_parser *parser, char *text, size_t indent,
                       const struct bf_line *line, struct error *err)
{
    const char *end = line->text + line->len;
    /* A name alone is what -v prints, and a paste may pad it. A tab comes before a result. */
    while (end[-1] == ' ')
        end--;
    const char *name = bf_next_field(&text);
    bool alone = text >= end && name + strlen(name) == end;
    int64_t iterations;
    struct error problem;
    text = bf_skip_space(text);
    if (starts_with(text, "--- "))
        parser->log_indent = indent + 1;
    if ((alone && !line->unfinished) || is_prose(name, text) ||
        read_failure(parser, text, line->number) || starts_with(text, "--- "))
        return 0;
    if (indent && parser->flush_left) {
        if (isdigit((unsigned char)*text))
            remark(parser, BF_WARNING, line->number,
                   "this result is ignored: it is indented, and those before it are not");
        return 0;
    }
    if (parse_iterations(bf_next_field(&text), &iterations, &problem) != 0 ||
        parse_values(parser, text, &problem) != 0 ||
        check_whole(parser, name, line->unfinished, &problem) != 0) {
        remark(parser, BF_ERROR, line->number, "%s", problem.text);
        return 0;
    }
    /* The first line of a paste often loses its indent. */
    parser->flush_left |= indent == 0 && line->number > 1;
    parser->margin = indent;
    if (parser->held.len && release_held(parser, indent, err) != 0)
        return -1;
    deliver(parser, name, iterations, line->number);
    return 0;
}

/* ---- Lines ---- */

/* "file.go:12: text", which deeper lines may continue. */
static bool is_log_entry(const char *text)
{
    const char *colon = text + strcspn(text, ": \t");
    size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
    return digits && colon[1 + digits] == ':';
}

static void read_other(struct bf_parser *parser, char *text, size_t indent, size_t number)
{
    const char *name = strstr(text, BF_PREFIX);
    if (starts_with(text, "--- ") || (indent && is_log_entry(text))) {
        parser->log_indent = indent + 1;
        read_failure(parser, text, number);
    } else if (starts_with(text, "FAIL") && (!text[4] || bf_space_length(text + 4))) {
        remark(parser, BF_FAILED, number, "%s", "");
    } else if (starts_with(text, "# ") && key_length(text + 2)) {
        remark(parser, BF_FACT, number, "%s", text + 2);
    } else if (name && *text != '#' && strstr(name, " ns/op")) {
        remark(parser, BF_WARNING, number, "this result is ignored: other text stands before it");
    }
}

int bf_parse_line(struct bf_parser *parser, struct bf_line *line, struct error *err)
{
    if (memchr(line->text, '\0', line->len)) {
        if (memmem(line->text, line->len, BF_PREFIX, BF_PREFIX_LEN) ||
            memmem(line->text, line->len, "B\0e\0n\0c\0h", 9))
            remark(parser, BF_ERROR, line->number,
                   "the line has NUL bytes; is the file damaged, or in two encodings?");
        return 0;
    }
    char *text = bf_skip_space(line->text);
    size_t indent = (size_t)(text - line->text);
    if (!*text || (parser->log_indent && indent >= parser->log_indent))
        return 0;
    parser->log_indent = 0;
    if (starts_with(text, BF_PREFIX))
        return read_result(parser, text, indent, line, err);
    if (!key_length(text) && !is_unit_line(text))
        read_other(parser, text, indent, line->number);
    else if (indent == 0 || (indent == parser->margin && !parser->held.len))
        return apply_setting(parser, text, line->number, err);
    else if (!parser->flush_left)
        VEC_PUSH(parser->held, (struct bf_held_line){xstrdup(text), indent, line->number});
    return 0;
}

void bf_parser_free(struct bf_parser *parser)
{
    for (size_t i = 0; i < parser->config.len; i++) {
        free((char *)parser->config.at[i].key);
        free((char *)parser->config.at[i].value);
    }
    release_held(parser, 0, NULL);
    free(parser->config.at);
    free(parser->values.at);
    free(parser->held.at);
    buf_free(&parser->previous);
}
