/* How numbers and comparisons read in a table, whatever its format. Each appends. */
#ifndef STAT_WORDING_H
#define STAT_WORDING_H

#include "stat/tables.h"

struct scale {
    double divisor;
    const char *prefix;
    int decimals;
};

/* Gives four significant digits to a magnitude, with an SI prefix, or a binary one for bytes. */
struct scale scale_for(double magnitude, const char *unit);
/* The scale that a row shares: that of its smallest centre other than 0. */
struct scale scale_of_row(const struct table *table, const struct cell *first);
void word_value(struct buf *out, double value, struct scale scale);

/* "+1.23%" */
void word_percent(struct buf *out, double fraction);
/* What follows the ±. */
void word_spread(struct buf *out, const struct summary *summary);
/* The change; "~" if an unpaired test found none. */
void word_change(struct buf *out, const struct tables *tables, const struct cell *cell);
/* "p=0.002 n=6"; or for pairs, the interval. */
void word_evidence(struct buf *out, const struct tables *tables, const struct cell *cell);

/* Numbers a table's notes in the order of their first use. Zeroed, it is empty. */
struct footnotes {
    struct intern texts;
};

/* Appends the marks of the notes that are not NULL, with spaces between. */
void word_marks(struct buf *out, struct footnotes *footnotes, const char *const *notes,
                size_t count);
void word_mark(struct buf *out, size_t index);

/* Appends "key: value" for the table's field, if that differs from the table before. */
bool word_heading(struct buf *out, const struct tables *tables, size_t table, size_t field);

#endif
