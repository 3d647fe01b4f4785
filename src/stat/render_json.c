#include "stat/render.h"
#include "util/escape.h"
#include "util/number.h"

#include <math.h>

/* JSON has no infinity, so what is not finite is null. */
static void put_number(struct buf *out, const char *key, double value)
{
    buf_printf(out, ", \"%s\": ", key);
    if (isfinite(value))
        number_shortest(out, value);
    else
        buf_puts(out, "null");
}

static void put_label(struct buf *out, const char *before, const struct axis *axis, size_t place)
{
    struct buf label = {0};
    axis_label(axis, place, &label);
    buf_puts(out, before);
    escape_json(out, label.data);
    buf_free(&label);
}

static void put_table_keys(struct buf *out, const struct tables *tables, const struct table *table)
{
    const struct axis *axis = tables->by_table;
    buf_puts(out, "\"unit\": ");
    escape_json(out, table->unit);
    buf_puts(out, ", \"config\": {");
    for (size_t i = 0; i < axis->names.len; i++) {
        buf_puts(out, i ? ", " : "");
        escape_json(out, axis->names.at[i]);
        buf_puts(out, ": ");
        escape_json(out, axis_values(axis, table->place)[i]);
    }
    buf_putc(out, '}');
}

static void put_notes(struct buf *out, const char *const *notes, size_t count)
{
    buf_puts(out, ", \"notes\": [");
    for (size_t i = 0, shown = 0; i < count; i++) {
        if (notes[i]) {
            buf_puts(out, shown++ ? ", " : "");
            escape_json(out, notes[i]);
        }
    }
    buf_puts(out, "]}");
}

static void put_comparison(struct buf *out, const struct tables *tables, const struct table *table,
                           const struct cell *cell)
{
    const struct comparison *comparison = &cell->comparison;
    put_label(out, "\n    {\"name\": ", tables->by_row, cell->row);
    buf_puts(out, ", ");
    put_table_keys(out, tables, table);
    put_label(out, ", \"old_label\": ", tables->by_column, cell->baseline->column);
    put_label(out, ", \"new_label\": ", tables->by_column, cell->column);
    put_number(out, "old", cell->baseline->summary.center);
    put_number(out, "new", cell->summary.center);
    put_number(out, "delta_pct", 100 * comparison->change);
    if (tables->paired) {
        put_number(out, "ci_low_pct", 100 * comparison->low);
        put_number(out, "ci_high_pct", 100 * comparison->high);
    } else {
        put_number(out, "p", comparison->p);
    }
    buf_printf(out, ", \"verdict\": \"%s\"", verdict_name(comparison->verdict));
    put_notes(out, &comparison->note, 1);
}

void render_json_comparisons(const struct tables *tables, struct buf *out)
{
    size_t shown = 0;
    buf_puts(out, "\"comparisons\": [");
    for (size_t i = 0; i < tables->list.len; i++) {
        const struct table *table = &tables->list.at[i];
        for (const struct cell *cell = table->cells; cell < table->cells_end; cell++) {
            if (cell->baseline) {
                buf_puts(out, shown++ ? "," : "");
                put_comparison(out, tables, table, cell);
            }
        }
    }
    buf_puts(out, "\n  ]");
}

static void put_table(struct buf *out, const struct tables *tables, const struct table *table)
{
    buf_puts(out, "\n    {");
    put_table_keys(out, tables, table);
    buf_puts(out, ", \"cells\": [");
    for (const struct cell *cell = table->cells; cell < table->cells_end; cell++) {
        buf_puts(out, cell > table->cells ? "," : "");
        put_label(out, "\n      {\"name\": ", tables->by_row, cell->row);
        put_label(out, ", \"column\": ", tables->by_column, cell->column);
        buf_printf(out, ", \"n\": %zu", cell->samples.len);
        put_number(out, "center", cell->summary.center);
        put_number(out, "low", cell->summary.low);
        put_number(out, "high", cell->summary.high);
        put_notes(out, (const char *[]){cell->vary_note, cell->summary_note}, 2);
    }
    buf_puts(out, "\n    ], \"geomeans\": [");
    for (size_t i = 0; i < table->columns.len; i++) {
        const struct column *column = &table->columns.at[i];
        buf_puts(out, i ? "," : "");
        put_label(out, "\n      {\"column\": ", tables->by_column, column->place);
        put_number(out, "center", column->center);
        put_number(out, "delta_pct", 100 * (column->ratio - 1));
        put_notes(out, column->notes, COUNT_OF(column->notes));
    }
    buf_puts(out, "\n    ]}");
}

void render_json_tables(const struct tables *tables, struct buf *out)
{
    buf_puts(out, "\"tables\": [");
    for (size_t i = 0; i < tables->list.len; i++) {
        buf_puts(out, i ? "," : "");
        put_table(out, tables, &tables->list.at[i]);
    }
    buf_puts(out, "\n  ]");
}
