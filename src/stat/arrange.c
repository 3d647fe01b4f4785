#include "stat/arrange.h"

static int compare(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_place(const void *left, const void *right)
{
    const struct cell *a = left, *b = right;
    return a->table != b->table ? compare(a->table, b->table)
           : a->unit != b->unit ? compare(a->unit, b->unit)
           : a->row != b->row   ? compare(a->row, b->row)
                                : compare(a->column, b->column);
}

static int by_column(const void *left, const void *right)
{
    return compare(((const struct column *)left)->place, ((const struct column *)right)->place);
}

/* `listed_in` has, for each column of the axis, the latest table that it was found in. */
static void index_table(struct table *table, const struct cell **listed_in)
{
    for (const struct cell *cell = table->cells; cell < table->cells_end; cell++) {
        if (listed_in[cell->column] != table->cells)
            VEC_PUSH(table->columns, (struct column){.place = cell->column});
        listed_in[cell->column] = table->cells;
    }
    if (!table->columns.len)
        return;
    qsort(table->columns.at, table->columns.len, sizeof(struct column), by_column);
    const struct cell *first = NULL;
    for (struct cell *cell = table->cells; cell < table->cells_end; cell++) {
        if (!first || cell->row != first->row) {
            first = cell;
            table->row_count++;
        } else if (first->column == table->columns.at[0].place) {
            cell->baseline = first;
        }
    }
}

void arrange_cells(struct tables *tables, cells *all)
{
    size_t kept = 0;
    for (size_t i = 0; i < all->len; i++) {
        struct cell cell = all->at[i];
        cell.table = tables->by_table->position[cell.table];
        cell.row = tables->by_row->position[cell.row];
        cell.column = tables->by_column->position[cell.column];
        if (cell.samples.len)
            all->at[kept++] = cell;
    }
    if (!(all->len = kept))
        return;
    qsort(all->at, kept, sizeof *all->at, by_place);
    const struct cell **listed_in =
        xcalloc(tables->by_column->keys.keys.len, sizeof(struct cell *));
    for (struct cell *first = all->at, *end = first; first < all->at + kept; first = end) {
        while (end < all->at + kept && end->table == first->table && end->unit == first->unit)
            end++;
        struct table table = {.place = first->table, .cells = first, .cells_end = end};
        index_table(&table, listed_in);
        VEC_PUSH(tables->list, table);
    }
    free(listed_in);
}
