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

enum { SCIENTIFIC_SIZE = 40 };

/* Prints that many decimals in scientific notation, and says whether they read back the same. */
static bool print_exactly(char text[SCIENTIFIC_SIZE], double value, int decimals)
{
    int exponent;
    snprintf(text, SCIENTIFIC_SIZE, "%.*e", decimals, value);
    if (strtod(text, NULL) == value)
        return true;
    /* Doubles lie twice as far apart above a power of two, so rounding up may do instead. */
    char *last = strchr(text, 'e') - 1;
    if (fabs(frexp(value, &exponent)) != 0.5 || *last == '9')
        return false;
    ++*last;
    return strtod(text, NULL) == value;
}

void number_shortest(struct buf *out, double value)
{
    if (put_special(out, value))
        return;
    char text[SCIENTIFIC_SIZE];
    int decimals = isnormal(value) ? 14 : 0;
    while (!print_exactly(text, value, decimals))
        decimals++;
    const char *mark = strchr(text, 'e'), *end = mark;
    for (; decimals > 0 && end[-1] == '0'; end--)
        decimals--;
    int exponent = (int)strtol(mark + 1, NULL, 10);
    if (exponent < -4 || exponent >= 6) {
        buf_add(out, text, (size_t)(end - text) - (end[-1] == '.'));
        buf_puts(out, mark);
    } else {
        number_fixed(out, value, decimals > exponent ? decimals - exponent : 0, false);
    }
}

/* Whole-number arithmetic is many times quicker than printf. It is right unless the product's own
 * rounding could decide the last digit. */
static bool put_fixed_quickly(struct buf *out, double value, int decimals, bool plus)
{
    static const double powers[] = {1, 10, 100, 1000};
    double scaled = decimals <= 3 ? fabs(value) * powers[decimals] : INFINITY;
    if (!(scaled < 1e9))
        return false;
    uint32_t digits = (uint32_t)(scaled + 0.5);
    if (fabs(scaled - digits) > 0.499)
        return false;
    char space[16], *end = space + sizeof space, *text = end;
    do {
        *--text = (char)('0' + digits % 10);
        digits /= 10;
        if (--decimals == 0)
            *--text = '.';
    } while (digits || decimals >= 0);
    if (plus || signbit(value))
        *--text = signbit(value) ? '-' : '+';
    buf_add(out, text, (size_t)(end - text));
    return true;
}

void number_fixed(struct buf *out, double value, int decimals, bool plus)
{
    if (plus && isnan(value))
        buf_putc(out, '+');
    if (!put_special(out, value) && !put_fixed_quickly(out, value, decimals, plus))
        buf_printf(out, plus ? "%+.*f" : "%.*f", decimals, value);
}
