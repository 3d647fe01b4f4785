#include "convert/rows.h"

#include <math.h>
#include <stdio.h>

void rows_add(struct rows *rows, double value, const char *unit)
{
    VEC_PUSH(rows->values, (struct bf_value){value, unit});
}

void rows_add_rounded(struct rows *rows, double value, const char *unit)
{
    char text[32];
    snprintf(text, sizeof text, "%.6g", value);
    rows_add(rows, fabs(value) < 1e5 ? strtod(text, NULL) : round(value), unit);
}

void rows_deliver(struct rows *rows, const char *name, int64_t iterations)
{
    struct bf_result result = {.name = name,
                               .iterations = iterations,
                               .values = rows->values.at,
                               .value_count = rows->values.len};
    rows->sink->result(rows->sink->context, &result, rows->line);
    rows->values.len = 0;
}

bool rows_is_time(double value)
{
    return isfinite(value) && value >= 0;
}

bool rows_is_count(double value)
{
    return value >= 1 && value < 0x1p63 && value == floor(value);
}

/* The text quotes the input, and must stay one harmless line. Frees it. */
static void say(struct rows *rows, enum bf_remark kind, struct buf *text)
{
    for (size_t i = 0; i < text->len; i++)
        if ((unsigned char)text->data[i] < ' ')
            text->data[i] = ' ';
    rows->sink->remark(rows->sink->context, kind, buf_str(text), rows->line);
    buf_free(text);
}

void rows_remark(struct rows *rows, enum bf_remark kind, const char *fmt, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, fmt);
    buf_vprintf(&text, fmt, args);
    va_end(args);
    say(rows, kind, &text);
}

void rows_fail(struct rows *rows, enum bf_remark kind, const char *name, const char *fmt, ...)
{
    struct buf text = {0};
    buf_printf(&text, BF_PREFIX "%s: ", name);
    va_list args;
    va_start(args, fmt);
    buf_vprintf(&text, fmt, args);
    va_end(args);
    say(rows, kind, &text);
    rows_remark(rows, BF_FAILED, BF_PREFIX "%s", name);
}

void rows_free(struct rows *rows)
{
    naming_free(&rows->naming);
    free(rows->values.at);
}
