#include "stat/render.h"
#include "stat/wording.h"
#include "util/escape.h"
#include "util/number.h"

#include <math.h>

struct sheet {
    const struct tables *tables;
    struct buf *out, *warnings;
    struct buf text;   /* of the field to come */
    size_t row, field; /* where that goes, from 0 */
};

/* A value and its spread; then a change and its evidence; then, for pairs, a verdict. */
static size_t start_of(const struct sheet *sheet, size_t column)
{
    return column ? 3 + (column - 1) * (sheet->tables->paired ? 5 : 4) : 1;
}

static void put(struct sheet *sheet, const char *more)
{
    buf_puts(&sheet->text, more);
    buf_puts(sheet->out, sheet->field++ ? "," : "");
    escape_csv(sheet->out, sheet->text.data);
    buf_set_len(&sheet->text, 0);
}

static void skip_to(struct sheet *sheet, size_t field)
{
    while (sheet->field < field)
        put(sheet, "");
}

static void end_row(struct sheet *sheet)
{
    buf_putc(sheet->out, '\n');
    sheet->row++;
    sheet->field = 0;
}

static void warn(struct sheet *sheet, const char *note)
{
    char letters[16] = "", *first = letters + sizeof letters - 1;
    for (size_t n = sheet->field + 1; n; n = (n - 1) / 26)
        *--first = (char)('A' + (n - 1) % 26);
    if (note)
        buf_printf(sheet->warnings, "%s%zu: %s\n", first, sheet->row + 1, note);
}

static void put_headings(struct sheet *sheet, const struct table *table)
{
    const struct axis *axis = sheet->tables->by_column;
    for (size_t field = 0; field < axis->names.len; field++) {
        for (size_t i = 0; i < table->columns.len; i++) {
            skip_to(sheet, start_of(sheet, i));
            put(sheet, axis_values(axis, table->columns.at[i].place)[field]);
        }
        skip_to(sheet, start_of(sheet, table->columns.len));
        end_row(sheet);
    }
    const char *names[] = {table->unit, "CI", "vs base", sheet->tables->paired ? "interval" : "P",
                           "verdict"};
    put(sheet, "");
    for (size_t i = 0; i < table->columns.len; i++)
        for (size_t k = 0; k < COUNT_OF(names) && sheet->field < start_of(sheet, i + 1); k++)
            put(sheet, names[k]);
    end_row(sheet);
}

static void put_cell(struct sheet *sheet, const struct cell *cell)
{
    warn(sheet, cell->vary_note);
    warn(sheet, cell->summary_note);
    number_shortest(&sheet->text, cell->summary.center);
    put(sheet, "");
    word_spread(&sheet->text, &cell->summary);
    put(sheet, "");
    if (!cell->baseline)
        return;
    warn(sheet, cell->comparison.note);
    word_change(&sheet->text, sheet->tables, cell);
    put(sheet, "");
    word_evidence(&sheet->text, sheet->tables, cell);
    put(sheet, "");
    if (sheet->tables->paired)
        put(sheet, verdict_name(cell->comparison.verdict));
}

static void put_geomeans(struct sheet *sheet, const struct table *table)
{
    put(sheet, "geomean");
    for (size_t i = 0; i < table->columns.len; i++) {
        const struct column *column = &table->columns.at[i];
        skip_to(sheet, start_of(sheet, i));
        for (size_t k = 0; k < COUNT_OF(column->notes); k++)
            warn(sheet, column->notes[k]);
        if (!isnan(column->center))
            number_shortest(&sheet->text, column->center);
        put(sheet, "");
        put(sheet, "");
        if (i && !isnan(column->ratio))
            word_percent(&sheet->text, column->ratio - 1);
        if (i)
            put(sheet, isnan(column->ratio) ? "?" : "");
    }
    skip_to(sheet, start_of(sheet, table->columns.len));
    end_row(sheet);
}

static void put_table(struct sheet *sheet, const struct table *table)
{
    put_headings(sheet, table);
    for (const struct cell *cell = table->cells; cell < table->cells_end; end_row(sheet)) {
        axis_label(sheet->tables->by_row, cell->row, &sheet->text);
        put(sheet, "");
        for (const struct cell *end = table_row_end(table, cell); cell < end; cell++) {
            skip_to(sheet, start_of(sheet, table_column_of(table, cell)));
            put_cell(sheet, cell);
        }
    }
    if (!sheet->tables->paired)
        put_geomeans(sheet, table);
}

void render_csv(const struct tables *tables, struct buf *out, struct buf *warnings)
{
    struct sheet sheet = {.tables = tables, .out = out, .warnings = warnings};
    for (size_t i = 0; i < tables->list.len; i++) {
        if (i)
            end_row(&sheet);
        for (size_t field = 0; field < tables->by_table->names.len; field++) {
            if (word_heading(&sheet.text, tables, i, field)) {
                put(&sheet, "");
                end_row(&sheet);
            }
        }
        put_table(&sheet, &tables->list.at[i]);
    }
    buf_free(&sheet.text);
}
