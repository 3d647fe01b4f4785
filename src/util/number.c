#include "util/number.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Up to 15 digits and a power of ten are both exact, so their quotient is rounded correctly. */
static bool parse_plain(const char *text, double *value)
{
    uint64_t whole = 0, scale = 1;
    int digits = 0;
    bool after_point = false;
    for (; *text && digits < 15; text++) {
        if (*text >= '0' && *text <= '9') {
            whole = whole * 10 + (uint64_t)(*text - '0');
            scale *= after_point ? 10 : 1;
            digits++;
        } else if (*text == '.' && !after_point) {
            after_point = true;
        } else {
            return false;
        }
    }
    *value = scale == 1 ? (double)whole : (double)whole / (double)scale;
    return digits && !*text;
}

static bool remove_underscores(const char *text, bool hex, struct buf *out)
{
    int (*is_digit)(int) = hex ? isxdigit : isdigit;
    for (size_t i = 0; text[i]; i++) {
        int before = i ? (unsigned char)text[i - 1] : 0;
        if (text[i] != '_')
            buf_putc(out, text[i]);
        else if (!(is_digit(before) || tolower(before) == 'x') ||
                 !is_digit((unsigned char)text[i + 1]))
            return false;
    }
    return true;
}

enum number_status number_parse(const char *text, double *value)
{
    if (parse_plain(text, value))
        return NUMBER_OK;
    const char *body = text + (*text == '+' || *text == '-');
    if (!strcasecmp(text, "nan") || !strcasecmp(body, "inf") || !strcasecmp(body, "infinity")) {
        *value = strtod(text, NULL);
        return NUMBER_OK;
    }
    bool hex = !strncasecmp(body, "0x", 2);
    struct buf clean = {0};
    enum number_status status = NUMBER_SYNTAX;
    if ((isdigit((unsigned char)*body) || *body == '.') && (!hex || strpbrk(body, "pP")) &&
        remove_underscores(text, hex, &clean)) {
        char *end;
        *value = strtod(buf_str(&clean), &end);
        status = *end ? NUMBER_SYNTAX : isinf(*value) ? NUMBER_RANGE : NUMBER_OK;
    }
    buf_free(&clean);
    return status;
}

static bool put_special(struct buf *out, double value)
{
    if (!isfinite(value))
        buf_puts(out, isnan(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf");
    return !isfinite(value);
}

void number_shortest(struct buf *out, double value)
{
    if (put_special(out, value))
        return;
    char text[40];
    int decimals = isnormal(value) ? 14 : 0;
    do
        snprintf(text, sizeof text, "%.*e", decimals, value);
    while (strtod(text, NULL) != value && ++decimals <= 16);
    const char *mark = strchr(text, 'e');
    for (const char *last = mark - 1; decimals > 0 && *last == '0'; last--)
        decimals--;
    int exponent = (int)strtol(mark + 1, NULL, 10);
    if (exponent < -4 || exponent >= 6)
        buf_printf(out, "%.*e", decimals, value);
    else
        buf_printf(out, "%.*f", decimals > exponent ? decimals - exponent : 0, value);
}

void number_fixed(struct buf *out, double value, int decimals, bool plus)
{
    if (plus && isnan(value))
        buf_putc(out, '+');
    if (!put_special(out, value))
        buf_printf(out, plus ? "%+.*f" : "%.*f", decimals, value);
}
