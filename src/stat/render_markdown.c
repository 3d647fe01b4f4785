#include "stat/render.h"
#include "stat/sheet.h"
#include "stat/wording.h"
#include "util/escape.h"

#include <math.h>

/* One table, on its way to being a sheet. */
struct draft {
    const struct tables *tables;
    const struct table *table;
    struct sheet sheet;
    struct buf text, aside; /* of the entry to come */
    struct footnotes footnotes;
};

static void end_entry(struct draft *draft, bool bold)
{
    sheet_take(&draft->sheet,
               (struct sheet_entry){buf_take(&draft->text), buf_take(&draft->aside), .bold = bold});
}

static void put_headings(struct draft *draft)
{
    const struct table *table = draft->table;
    sheet_add(&draft->sheet, "%s", table->unit);
    for (size_t i = 0; i < table->columns.len; i++) {
        axis_label(draft->tables->by_column, table->columns.at[i].place, &draft->text);
        end_entry(draft, false);
        if (i)
            sheet_add_words(&draft->sheet, "vs base");
    }
}

static void put_value(struct draft *draft, const struct cell *cell, struct scale scale)
{
    if (cell) {
        word_value(&draft->text, cell->summary.center, scale);
        buf_puts(&draft->text, " ± ");
        word_spread(&draft->text, &cell->summary);
        word_marks(&draft->aside, &draft->footnotes,
                   (const char *[]){cell->vary_note, cell->summary_note}, 2);
    }
    end_entry(draft, false);
}

static void put_comparison(struct draft *draft, const struct cell *cell)
{
    if (!cell || !cell->baseline) {
        end_entry(draft, false);
        return;
    }
    enum verdict verdict = cell->comparison.verdict;
    bool decided = verdict == VERDICT_BETTER || verdict == VERDICT_WORSE;
    word_change(&draft->text, draft->tables, cell);
    if (decided || draft->tables->paired)
        buf_printf(&draft->text, " %s", verdict_name(verdict));
    buf_putc(&draft->aside, '(');
    word_evidence(&draft->aside, draft->tables, cell);
    buf_puts(&draft->aside, ") ");
    word_marks(&draft->aside, &draft->footnotes, &cell->comparison.note, 1);
    end_entry(draft, decided);
}

static void put_row(struct draft *draft, const struct cell *next, const struct cell *end)
{
    struct scale scale = scale_of_row(draft->table, next);
    axis_label(draft->tables->by_row, next->row, &draft->text);
    end_entry(draft, false);
    for (size_t i = 0; i < draft->table->columns.len; i++) {
        bool present = next < end && next->column == draft->table->columns.at[i].place;
        const struct cell *cell = present ? next++ : NULL;
        put_value(draft, cell, scale);
        if (i)
            put_comparison(draft, cell);
    }
}

static void put_geomeans(struct draft *draft)
{
    sheet_take(&draft->sheet, (struct sheet_entry){.text = xstrdup("geomean"), .italic = true});
    for (size_t i = 0; i < draft->table->columns.len; i++) {
        const struct column *column = &draft->table->columns.at[i];
        if (!isnan(column->center))
            word_value(&draft->text, column->center, scale_for(column->center, draft->table->unit));
        if (i) {
            end_entry(draft, false);
            if (isnan(column->ratio))
                buf_putc(&draft->text, '?');
            else
                word_percent(&draft->text, column->ratio - 1);
        }
        word_marks(&draft->aside, &draft->footnotes, column->notes, COUNT_OF(column->notes));
        end_entry(draft, false);
    }
}

static struct sheet sheet_of(const struct tables *tables, const struct table *table)
{
    struct draft draft = {tables, table, .sheet.width = 2 * table->columns.len};
    put_headings(&draft);
    for (const struct cell *first = table->cells, *end; first < table->cells_end; first = end) {
        end = table_row_end(table, first);
        put_row(&draft, first, end);
    }
    if (table_shows_geomean(tables, table))
        put_geomeans(&draft);
    for (size_t i = 0; i < draft.footnotes.texts.keys.len; i++) {
        word_mark(&draft.text, i);
        buf_printf(&draft.text, " %s", draft.footnotes.texts.keys.at[i].data);
        intern_add_str(&draft.sheet.notes, draft.text.data);
        buf_free(&draft.text);
    }
    intern_free(&draft.footnotes.texts);
    return draft.sheet;
}

/* The keys that differ from those of the table before, as one paragraph. */
static void put_keys(const struct tables *tables, size_t table, struct buf *out)
{
    size_t shown = 0;
    for (size_t field = 0; field < tables->by_table->names.len; field++) {
        struct buf text = {0};
        if (word_heading(&text, tables, table, field)) {
            buf_puts(out, shown++ ? " · " : out->len ? "\n" : "");
            escape_markdown(out, text.data);
        }
        buf_free(&text);
    }
    buf_puts(out, shown ? "\n" : "");
}

void render_markdown(const struct tables *tables, struct buf *out)
{
    for (size_t i = 0; i < tables->list.len; i++) {
        put_keys(tables, i, out);
        sheet_markdown(sheet_of(tables, &tables->list.at[i]), out);
    }
}
