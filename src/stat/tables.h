/* Results, grouped into tables and summarized: what the renderers and the gate read. */
#ifndef STAT_TABLES_H
#define STAT_TABLES_H

#include "benchfmt/units.h"
#include "stat/axis.h"
#include "stat/rounds.h"
#include "stat/sample.h"

enum verdict { VERDICT_INCONCLUSIVE, VERDICT_SAME, VERDICT_BETTER, VERDICT_WORSE, VERDICT_CHANGED };

/* A cell against its row's baseline. Changes are fractions, and infinite from a baseline of 0. */
struct comparison {
    double change;
    double p;         /* of an unpaired comparison */
    double low, high; /* of a paired one */
    bool significant;
    bool too_few;         /* no outcome could have been significant */
    bool incomplete;      /* some epochs lack the unit, so there are no pairs, and no figures */
    enum verdict verdict; /* CHANGED where it is not known which way is better */
    const char *note;
};

struct cell {
    uint32_t table, unit, row, column; /* places on the axes, once the tables are built */
    VEC(double) samples;               /* in the order of the input, until tables_summarize */
    VEC(struct steadying) steadying;   /* in `ab`, for each sample */
    struct summary summary;
    const char *vary_note, *summary_note;
    const struct cell *baseline; /* NULL in the first column, or if the row has none there */
    struct comparison comparison;
};

/* A column of one table, with its geometric means; NaN where there is none. */
struct column {
    uint32_t place;
    double center, ratio;
    const char *notes[3];
};

struct table {
    uint32_t place;
    const char *unit;
    enum bf_better better;
    bool exact;
    struct cell *cells, *cells_end; /* by row, then column; empty ones are absent */
    size_t row_count;
    VEC(struct column) columns; /* the first is the baseline */
};

struct tables {
    const struct axis *by_table, *by_row, *by_column;
    VEC(struct table) list;
    bool paired;
    struct intern notes; /* owns the text of all notes */
};

/* The end of the row that begins at `first`. */
const struct cell *table_row_end(const struct table *table, const struct cell *first);
/* The cell's index in table->columns. */
size_t table_column_of(const struct table *table, const struct cell *cell);

/* A geometric mean of medians would contradict paired changes, which are not their ratios. */
static inline bool table_shows_geomean(const struct tables *tables, const struct table *table)
{
    return table->row_count > 1 && !tables->paired;
}

/* Sorts the samples, and fills in the summaries and geometric means. */
void tables_summarize(struct tables *tables, double confidence);
/* Tests each cell against its baseline, as independent samples. Call it after tables_summarize. */
void tables_compare(struct tables *tables, double alpha);

const char *tables_note(struct tables *tables, const char *fmt, ...)
    __attribute__((format(printf, 2, 3)));
/* For a significant change. */
enum verdict verdict_of_change(const struct table *table, double change);
const char *verdict_name(enum verdict verdict);

#endif
