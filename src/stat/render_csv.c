#include "stat/render.h"
#include "stat/wording.h"
#include "util/escape.h"
#include "util/number.h"

#include <math.h>

struct csv {
    const struct tables *tables;
    struct buf *out, *warnings;
    struct buf text;   /* of the field to come */
    size_t row, field; /* where that goes, from 0 */
};

/* A value and its spread; then a change and its evidence; then, for pairs, a verdict. */
static size_t start_of(const struct csv *csv, size_t column)
{
    return column ? 3 + (column - 1) * (csv->tables->paired ? 5 : 4) : 1;
}

static void put(struct csv *csv, const char *more)
{
    buf_puts(&csv->text, more);
    buf_puts(csv->out, csv->field++ ? "," : "");
    escape_csv(csv->out, csv->text.data);
    buf_set_len(&csv->text, 0);
}

static void skip_to(struct csv *csv, size_t field)
{
    while (csv->field < field)
        put(csv, "");
}

static void end_row(struct csv *csv)
{
    buf_putc(csv->out, '\n');
    csv->row++;
    csv->field = 0;
}

static void warn(struct csv *csv, const char *note)
{
    char letters[16] = "", *first = letters + sizeof letters - 1;
    for (size_t n = csv->field + 1; n; n = (n - 1) / 26)
        *--first = (char)('A' + (n - 1) % 26);
    if (note)
        buf_printf(csv->warnings, "%s%zu: %s\n", first, csv->row + 1, note);
}

static void put_headings(struct csv *csv, const struct table *table)
{
    const struct axis *axis = csv->tables->by_column;
    for (size_t field = 0; field < axis->names.len; field++) {
        for (size_t i = 0; i < table->columns.len; i++) {
            skip_to(csv, start_of(csv, i));
            put(csv, axis_values(axis, table->columns.at[i].place)[field]);
        }
        skip_to(csv, start_of(csv, table->columns.len));
        end_row(csv);
    }
    const char *names[] = {table->unit, "CI", "vs base", csv->tables->paired ? "interval" : "P",
                           "verdict"};
    put(csv, "");
    for (size_t i = 0; i < table->columns.len; i++)
        for (size_t k = 0; k < COUNT_OF(names) && csv->field < start_of(csv, i + 1); k++)
            put(csv, names[k]);
    end_row(csv);
}

static void put_cell(struct csv *csv, const struct cell *cell)
{
    warn(csv, cell->vary_note);
    warn(csv, cell->summary_note);
    number_shortest(&csv->text, cell->summary.center);
    put(csv, "");
    word_spread(&csv->text, &cell->summary);
    put(csv, "");
    if (!cell->baseline)
        return;
    warn(csv, cell->comparison.note);
    word_change(&csv->text, csv->tables, cell);
    put(csv, "");
    word_evidence(&csv->text, csv->tables, cell);
    put(csv, "");
    if (csv->tables->paired)
        put(csv, verdict_name(cell->comparison.verdict));
}

static void put_geomeans(struct csv *csv, const struct table *table)
{
    put(csv, "geomean");
    for (size_t i = 0; i < table->columns.len; i++) {
        const struct column *column = &table->columns.at[i];
        skip_to(csv, start_of(csv, i));
        for (size_t k = 0; k < COUNT_OF(column->notes); k++)
            warn(csv, column->notes[k]);
        if (!isnan(column->center))
            number_shortest(&csv->text, column->center);
        put(csv, "");
        put(csv, "");
        if (i && !isnan(column->ratio))
            word_percent(&csv->text, column->ratio - 1);
        if (i)
            put(csv, isnan(column->ratio) ? "?" : "");
    }
    skip_to(csv, start_of(csv, table->columns.len));
    end_row(csv);
}

static void put_table(struct csv *csv, const struct table *table)
{
    put_headings(csv, table);
    for (const struct cell *cell = table->cells; cell < table->cells_end; end_row(csv)) {
        axis_label(csv->tables->by_row, cell->row, &csv->text);
        put(csv, "");
        for (const struct cell *end = table_row_end(table, cell); cell < end; cell++) {
            skip_to(csv, start_of(csv, table_column_of(table, cell)));
            put_cell(csv, cell);
        }
    }
    if (!csv->tables->paired)
        put_geomeans(csv, table);
}

void render_csv(const struct tables *tables, struct buf *out, struct buf *warnings)
{
    struct csv csv = {.tables = tables, .out = out, .warnings = warnings};
    for (size_t i = 0; i < tables->list.len; i++) {
        if (i)
            end_row(&csv);
        for (size_t field = 0; field < tables->by_table->names.len; field++) {
            if (word_heading(&csv.text, tables, i, field)) {
                put(&csv, "");
                end_row(&csv);
            }
        }
        put_table(&csv, &tables->list.at[i]);
    }
    buf_free(&csv.text);
}
