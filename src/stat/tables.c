#include "stat/tables.h"

#include "stat/utest.h"
#include "util/number.h"

#include <math.h>

const struct cell *table_row_end(const struct table *table, const struct cell *first)
{
    const struct cell *end = first;
    while (end < table->cells_end && end->row == first->row)
        end++;
    return end;
}

size_t table_column_of(const struct table *table, const struct cell *cell)
{
    size_t low = 0, high = table->columns.len - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table->columns.at[middle].place < cell->column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const char *tables_note(struct tables *tables, const char *fmt, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, fmt);
    buf_vprintf(&text, fmt, args);
    va_end(args);
    size_t id = intern_add(&tables->notes, text.data, text.len);
    buf_free(&text);
    return tables->notes.keys.at[id].data;
}

/* A count of 0 stands for more than `most`. */
static const char *need_note(struct tables *tables, size_t count, size_t most, const char *purpose,
                             double level)
{
    struct buf number = {0};
    number_shortest(&number, level);
    const char *note = tables_note(tables, "need %s %zu samples %s %s", count ? ">=" : ">",
                                   count ? count : most, purpose, number.data);
    buf_free(&number);
    return note;
}

static const char *inexact_note(struct tables *tables, const struct summary *summary)
{
    struct buf range = {0};
    number_shortest(&range, summary->low);
    buf_puts(&range, " to ");
    number_shortest(&range, summary->high);
    const char *note =
        tables_note(tables, "exact distribution expected, but values range from %s", range.data);
    buf_free(&range);
    return note;
}

struct gathered {
    VEC(double) centers;
    VEC(double) ratios;
    bool from_zero;
};

static void total_column(struct column *column, const struct gathered *own,
                         const struct gathered *base)
{
    size_t notes = 0;
    column->center = sample_geomean(own->centers.at, own->centers.len);
    column->ratio = own->from_zero ? NAN : sample_geomean(own->ratios.at, own->ratios.len);
    if (own != base && own->ratios.len != base->centers.len)
        column->notes[notes++] =
            "benchmark set differs from baseline; geomeans may not be comparable";
    if (isnan(column->center))
        column->notes[notes++] = "summaries must be >0 to compute geomean";
    if (own != base && !own->from_zero && isnan(column->ratio))
        column->notes[notes] = "ratios must be >0 to compute geomean";
}

static void total_columns(struct table *table)
{
    struct gathered *all = xcalloc(table->columns.len, sizeof *all);
    for (const struct cell *cell = table->cells; cell < table->cells_end; cell++) {
        struct gathered *own = &all[table_column_of(table, cell)];
        double center = cell->summary.center;
        VEC_PUSH(own->centers, center);
        if (!cell->baseline)
            continue;
        double base = cell->baseline->summary.center;
        own->from_zero |= base == 0 && center != 0;
        VEC_PUSH(own->ratios, center == base || base == 0 ? 1 : center / base);
    }
    for (size_t i = 0; i < table->columns.len; i++)
        total_column(&table->columns.at[i], &all[i], &all[0]);
    for (size_t i = 0; i < table->columns.len; i++) {
        free(all[i].centers.at);
        free(all[i].ratios.at);
    }
    free(all);
}

void tables_summarize(struct tables *tables, double confidence)
{
    const char *too_few =
        need_note(tables, sample_size_for_interval(confidence), SAMPLE_MOST_NEEDED,
                  "for confidence interval at level", confidence);
    for (size_t i = 0; i < tables->list.len; i++) {
        struct table *table = &tables->list.at[i];
        for (struct cell *cell = table->cells; cell < table->cells_end; cell++) {
            struct summary *summary = &cell->summary;
            sample_sort(cell->samples.at, cell->samples.len);
            *summary = table->exact
                           ? sample_mode(cell->samples.at, cell->samples.len)
                           : sample_summary(cell->samples.at, cell->samples.len, confidence);
            if (table->exact && summary->low != summary->high)
                cell->summary_note = inexact_note(tables, summary);
            else if (!table->exact && (isinf(summary->low) || isinf(summary->high)))
                cell->summary_note = too_few;
        }
        total_columns(table);
    }
}

/* new/old - 1, with the sign of new - old even for values below zero. */
static double relative_change(double old, double new)
{
    if (old == new)
        return 0;
    return old > 0 ? new / old - 1 : old < 0 ? 1 - new / old : copysign(INFINITY, new);
}

enum verdict verdict_of_change(const struct table *table, double change)
{
    if (change == 0)
        return VERDICT_SAME;
    if (table->better == BF_UNKNOWN)
        return VERDICT_CHANGED;
    return (change > 0) == (table->better == BF_HIGHER) ? VERDICT_BETTER : VERDICT_WORSE;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"inconclusive", "same", "better", "worse", "changed"};
    return names[verdict];
}

static bool all_equal(const struct cell *a, const struct cell *b)
{
    double value = a->samples.at[0];
    return a->samples.at[a->samples.len - 1] == value && b->samples.at[0] == value &&
           b->samples.at[b->samples.len - 1] == value;
}

struct testing {
    double alpha;
    size_t needed; /* samples on each side */
    const char *need_note;
    struct utest_cache cache;
};

static void compare_cell(const struct table *table, struct cell *cell, struct testing *testing)
{
    const struct cell *base = cell->baseline;
    struct comparison *result = &cell->comparison;
    size_t m = base->samples.len, n = cell->samples.len;
    result->change = relative_change(base->summary.center, cell->summary.center);
    result->p = table->exact ? 0 : utest(base->samples.at, m, cell->samples.at, n, &testing->cache);
    result->significant = result->p <= testing->alpha;
    if (result->significant)
        result->verdict = verdict_of_change(table, result->change);
    else
        result->too_few = utest_least_p(m, n) > testing->alpha;
    if (!table->exact && all_equal(base, cell))
        result->note = "all samples are equal";
    else if (!result->significant && m < testing->needed && n < testing->needed)
        result->note = testing->need_note;
}

void tables_compare(struct tables *tables, double alpha)
{
    enum { MOST_NEEDED = 10 };
    struct testing testing = {.alpha = alpha, .needed = 1};
    while (testing.needed < MOST_NEEDED && utest_least_p(testing.needed, testing.needed) > alpha)
        testing.needed++;
    testing.need_note = need_note(tables, testing.needed % MOST_NEEDED, MOST_NEEDED,
                                  "to detect a difference at alpha level", alpha);
    for (size_t i = 0; i < tables->list.len; i++) {
        const struct table *table = &tables->list.at[i];
        for (struct cell *cell = table->cells; cell < table->cells_end; cell++)
            if (cell->baseline)
                compare_cell(table, cell, &testing);
    }
    utest_cache_free(&testing.cache);
}
