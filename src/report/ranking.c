#include "report/ranking.h"

#include <math.h>
#include <string.h>

static bool same_category(const struct axis *axis, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i + 1 < axis->names.len; i++)
        if (strcmp(axis_values(axis, a)[i], axis_values(axis, b)[i]) != 0)
            return false;
    return true;
}

static int best_first(const void *left, const void *right)
{
    const struct standing *a = left, *b = right;
    return a->behind != b->behind ? (a->behind > b->behind ? 1 : -1)
                                  : (a->column > b->column) - (a->column < b->column);
}

bool ranking_shares(const struct case_row *row, const struct standing *group, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!case_cell(row, group[i].column))
            return false;
    return true;
}

/* Returns the number of cases that they share, or 0 if one of those has no ratio: to leave out a
 * case where one column has 0 B/op would rank that column by its worse cases alone. */
static size_t rank_group(const struct pivot *pivot, struct standing *group, size_t size)
{
    size_t cases = 0;
    for (const struct case_row *row = pivot->rows.at; row < pivot->rows.at + pivot->rows.len;
         row++) {
        if (!ranking_shares(row, group, size))
            continue;
        cases++;
        double base = case_cell(row, group[0].column)->summary.center;
        for (size_t i = 0; i < size; i++) {
            double center = case_cell(row, group[i].column)->summary.center;
            if (center == base)
                continue;
            if (!(center > 0 && base > 0) || isinf(center) || isinf(base))
                return 0;
            group[i].behind -= pivot->table->better * (log(center) - log(base));
        }
    }
    qsort(group, size, sizeof *group, best_first);
    for (size_t i = size; cases && i--;) {
        group[i].behind = exp((group[i].behind - group[0].behind) / (double)cases);
        group[i].cases = cases;
    }
    for (size_t i = 0; i < size; i++)
        group[i].rank = i && group[i].behind == group[i - 1].behind ? group[i - 1].rank : i + 1;
    return cases;
}

bool ranking_has_categories(const struct outline *outline, const struct pivot *pivot)
{
    const struct axis *axis = outline->tables->by_column;
    size_t categories = 1;
    for (size_t i = 1; i < pivot->columns.len; i++)
        categories += !same_category(axis, pivot->columns.at[i - 1], pivot->columns.at[i]);
    return categories > 1 && categories < pivot->columns.len;
}

standings ranking_of(const struct outline *outline, const struct pivot *pivot, bool by_category)
{
    standings all = {0};
    const uint32_t *columns = pivot->columns.at;
    size_t count =
        pivot->table->better != BF_UNKNOWN && pivot->columns.len > 1 ? pivot->columns.len : 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t start = all.len;
        for (; end < count && (!by_category || same_category(outline->tables->by_column,
                                                             columns[first], columns[end]));
             end++)
            VEC_PUSH(all, (struct standing){.column = columns[end]});
        if (all.len > start && !rank_group(pivot, all.at + start, all.len - start))
            all.len = start;
    }
    return all;
}
