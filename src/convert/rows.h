/* How the readers of foreign formats build results and hand them to the sink. */
#ifndef CONVERT_ROWS_H
#define CONVERT_ROWS_H

#include "benchfmt/sink.h"
#include "convert/naming.h"

#include <stdbool.h>

/* Set `sink` and `naming.cpu`, and zero the rest. */
struct rows {
    const struct bf_sink *sink;
    struct naming naming;
    size_t line;                 /* that is being read; 0 where there is none */
    VEC(struct bf_value) values; /* of the result being built */
};

/* A figure as the tool gave it. The unit must last until rows_deliver. */
void rows_add(struct rows *rows, double value, const char *unit);
/* A quotient, whose last digits are the division's: it keeps six, or all before the point. */
void rows_add_rounded(struct rows *rows, double value, const char *unit);
void rows_deliver(struct rows *rows, const char *name, int64_t iterations);

/* Whether the value can stand for a time, or for a number of iterations. */
bool rows_is_time(double value);
bool rows_is_count(double value);

void rows_remark(struct rows *rows, enum bf_remark kind, const char *fmt, ...)
    __attribute__((format(printf, 3, 4)));
/* A benchmark that lacks figures: says why, as an error or a warning, and tells the gate. */
void rows_fail(struct rows *rows, enum bf_remark kind, const char *name, const char *fmt, ...)
    __attribute__((format(printf, 4, 5)));
void rows_free(struct rows *rows);

#endif
