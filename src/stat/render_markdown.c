#include "stat/render.h"
#include "stat/wording.h"
#include "util/escape.h"

#include <math.h>

struct document {
    const struct tables *tables;
    const struct table *table;
    struct buf *out;
    struct buf text; /* the user's, on its way to being escaped */
    struct footnotes footnotes;
};

static void flush_text(struct document *doc)
{
    escape_markdown(doc->out, buf_str(&doc->text));
    buf_set_len(&doc->text, 0);
}

/* Ends a cell with the marks of its notes. */
static void end_cell(struct document *doc, const char *const *notes, size_t count)
{
    word_marks(&doc->text, &doc->footnotes, notes, count);
    buf_puts(doc->out, doc->text.len ? " " : "");
    flush_text(doc);
    buf_puts(doc->out, " |");
}

static void put_headings(struct document *doc)
{
    const struct table *table = doc->table;
    buf_puts(doc->out, "| ");
    escape_markdown(doc->out, table->unit);
    buf_puts(doc->out, " |");
    for (size_t i = 0; i < table->columns.len; i++) {
        buf_putc(doc->out, ' ');
        axis_label(doc->tables->by_column, table->columns.at[i].place, &doc->text);
        flush_text(doc);
        buf_puts(doc->out, i ? " | vs base |" : " |");
    }
    buf_puts(doc->out, "\n|:--|");
    for (size_t i = 0; i < table->columns.len; i++)
        buf_puts(doc->out, i ? "--:|:--|" : "--:|");
    buf_putc(doc->out, '\n');
}

static void put_comparison(struct document *doc, const struct cell *cell)
{
    enum verdict verdict = cell->comparison.verdict;
    bool decided = verdict == VERDICT_BETTER || verdict == VERDICT_WORSE;
    buf_puts(doc->out, decided ? " **" : " ");
    word_change(&doc->text, doc->tables, cell);
    if (decided || doc->tables->paired)
        buf_printf(&doc->text, " %s", verdict_name(verdict));
    flush_text(doc);
    buf_puts(doc->out, decided ? "** (" : " (");
    word_evidence(doc->out, doc->tables, cell);
    buf_putc(doc->out, ')');
    end_cell(doc, &cell->comparison.note, 1);
}

static void put_row(struct document *doc, const struct cell *cell, const struct cell *end)
{
    struct scale scale = scale_of_row(doc->table, cell);
    buf_puts(doc->out, "| ");
    axis_label(doc->tables->by_row, cell->row, &doc->text);
    flush_text(doc);
    buf_puts(doc->out, " |");
    for (size_t i = 0; i < doc->table->columns.len; i++) {
        if (cell == end || cell->column != doc->table->columns.at[i].place) {
            buf_puts(doc->out, i ? " | |" : " |");
            continue;
        }
        buf_putc(doc->out, ' ');
        word_value(doc->out, cell->summary.center, scale);
        buf_puts(doc->out, " ± ");
        word_spread(doc->out, &cell->summary);
        end_cell(doc, (const char *[]){cell->vary_note, cell->summary_note}, 2);
        if (cell->baseline)
            put_comparison(doc, cell);
        else if (i)
            buf_puts(doc->out, " |");
        cell++;
    }
    buf_putc(doc->out, '\n');
}

static void put_geomeans(struct document *doc)
{
    buf_puts(doc->out, "| *geomean* |");
    for (size_t i = 0; i < doc->table->columns.len; i++) {
        const struct column *column = &doc->table->columns.at[i];
        buf_putc(doc->out, ' ');
        if (!isnan(column->center))
            word_value(doc->out, column->center, scale_for(column->center, doc->table->unit));
        buf_puts(doc->out, !i ? "" : isnan(column->ratio) ? " | ?" : " | ");
        if (i && !isnan(column->ratio))
            word_percent(doc->out, column->ratio - 1);
        end_cell(doc, column->notes, COUNT_OF(column->notes));
    }
    buf_putc(doc->out, '\n');
}

static void put_table(struct document *doc)
{
    const struct table *table = doc->table;
    put_headings(doc);
    for (const struct cell *first = table->cells, *end; first < table->cells_end; first = end) {
        end = table_row_end(table, first);
        put_row(doc, first, end);
    }
    if (table_shows_geomean(doc->tables, table))
        put_geomeans(doc);
    for (size_t i = 0; i < doc->footnotes.texts.keys.len; i++) {
        buf_putc(doc->out, '\n');
        word_mark(doc->out, i);
        buf_putc(doc->out, ' ');
        escape_markdown(doc->out, doc->footnotes.texts.keys.at[i].data);
        buf_putc(doc->out, '\n');
    }
    intern_free(&doc->footnotes.texts);
}

void render_markdown(const struct tables *tables, struct buf *out)
{
    struct document doc = {.tables = tables, .out = out};
    for (size_t i = 0; i < tables->list.len; i++) {
        buf_puts(out, i ? "\n" : "");
        size_t before = out->len;
        for (size_t field = 0; field < tables->by_table->names.len; field++) {
            if (word_heading(&doc.text, tables, i, field)) {
                buf_puts(out, out->len > before ? " · " : "");
                flush_text(&doc);
            }
        }
        buf_puts(out, out->len > before ? "\n\n" : "");
        doc.table = &tables->list.at[i];
        put_table(&doc);
    }
    buf_free(&doc.text);
}
