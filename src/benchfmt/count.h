/* The format of B/op and allocs/op. Async-signal-safe, free of locale, and header-only, so that the
 * shim prints the same digits as the runner. */
#ifndef BENCHFMT_COUNT_H
#define BENCHFMT_COUNT_H

#include <stdint.h>

enum { BF_COUNT_SIZE = 48 };

/* Whole numbers from 100 up; below that three significant digits, without trailing zeros.
 * The value is 0 or in [2^-63, 2^63]. Returns the text, which ends at the end of `space`. */
static inline char *bf_format_count(char space[BF_COUNT_SIZE], double value)
{
    int decimals = 0;
    double scale = 1;
    for (; value > 0 && value * scale < 100 && decimals < 22; decimals++)
        scale *= 10;
    double scaled = value * scale;
    uint64_t digits = (uint64_t)scaled;
    digits += scaled - (double)digits >= 0.5;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;

    char *text = space + BF_COUNT_SIZE;
    *--text = '\0';
    do {
        *--text = (char)('0' + digits % 10);
        digits /= 10;
        if (--decimals == 0)
            *--text = '.';
    } while (digits || decimals >= 0);
    return text;
}

#endif
