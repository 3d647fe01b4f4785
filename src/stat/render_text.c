#include "stat/grid.h"
#include "stat/render.h"
#include "stat/wording.h"

#include <math.h>
#include <string.h>

/* After the row's label come three places for each column, and three more for a comparison. */
enum { VALUE, SPREAD, MARKS, CHANGE, EVIDENCE, CHANGE_MARKS, PLACES };

struct page {
    const struct tables *tables;
    const struct table *table;
    bool colour;
    struct grid grid;
    struct footnotes footnotes;
};

static size_t start_of(size_t column)
{
    return column ? 1 + CHANGE + (column - 1) * PLACES : 1;
}

static bool holds_values(size_t place)
{
    return place == start_of(0) || (place >= start_of(1) && (place - start_of(1)) % PLACES == 0);
}

static void put(struct page *page, size_t place, const char *text, struct grid_style style)
{
    buf_puts(&page->grid.text, text);
    grid_put(&page->grid, place, style);
}

static void put_marks(struct page *page, size_t place, const char *const *notes, size_t count)
{
    word_marks(&page->grid.text, &page->footnotes, notes, count);
    put(page, place, "", (struct grid_style){0});
}

static void end_heading(struct page *page)
{
    put(page, start_of(page->table->columns.len + 1), "", (struct grid_style){.margin = " │"});
    grid_next_row(&page->grid);
}

static const char *const *column_values(const struct page *page, size_t column)
{
    return axis_values(page->tables->by_column, page->table->columns.at[column].place);
}

/* Neighbours share a heading if they share all the headings above it too. */
static bool share_heading(const struct page *page, size_t a, size_t b, size_t field)
{
    for (size_t i = 0; i <= field; i++)
        if (strcmp(column_values(page, a)[i], column_values(page, b)[i]) != 0)
            return false;
    return true;
}

static void put_headings(struct page *page)
{
    size_t count = page->table->columns.len;
    for (size_t field = 0; field < page->tables->by_column->names.len; field++) {
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && share_heading(page, first, end, field))
                end++;
            put(page, start_of(first), column_values(page, first)[field],
                (struct grid_style){" │ ", ALIGN_CENTER, start_of(end) - start_of(first), NULL});
        }
        end_heading(page);
    }
    for (size_t i = 0; i < count; i++) {
        put(page, start_of(i), page->table->unit,
            (struct grid_style){" │ ", ALIGN_CENTER, 3, NULL});
        if (i)
            put(page, start_of(i) + CHANGE, "vs base",
                (struct grid_style){"  ", ALIGN_LEFT, 3, NULL});
    }
    end_heading(page);
}

static void put_comparison(struct page *page, size_t start, const struct cell *cell)
{
    struct buf *text = &page->grid.text;
    enum verdict verdict = cell->comparison.verdict;
    const char *colour = !page->colour               ? NULL
                         : verdict == VERDICT_BETTER ? "32"
                         : verdict == VERDICT_WORSE  ? "31"
                                                     : NULL;
    word_change(text, page->tables, cell);
    put(page, start + CHANGE, "", (struct grid_style){.align = ALIGN_RIGHT, .colour = colour});
    buf_putc(text, '(');
    word_evidence(text, page->tables, cell);
    put(page, start + EVIDENCE, ")", (struct grid_style){0});
    if (page->tables->paired)
        buf_printf(text, "%s%s", verdict_name(verdict), cell->comparison.note ? " " : "");
    word_marks(text, &page->footnotes, &cell->comparison.note, 1);
    put(page, start + CHANGE_MARKS, "",
        (struct grid_style){.colour = page->tables->paired ? colour : NULL});
}

static void put_row(struct page *page, const struct cell *first, const struct cell *end)
{
    struct buf *text = &page->grid.text;
    struct scale scale = scale_of_row(page->table, first);
    axis_label(page->tables->by_row, first->row, text);
    put(page, 0, "", (struct grid_style){0});
    for (const struct cell *cell = first; cell < end; cell++) {
        size_t start = start_of(table_column_of(page->table, cell));
        word_value(text, cell->summary.center, scale);
        put(page, start + VALUE, "", (struct grid_style){.align = ALIGN_RIGHT});
        word_spread(text, &cell->summary);
        put(page, start + SPREAD, "", (struct grid_style){.margin = " ± ", .align = ALIGN_RIGHT});
        put_marks(page, start + MARKS, (const char *[]){cell->vary_note, cell->summary_note}, 2);
        if (cell->baseline)
            put_comparison(page, start, cell);
    }
    grid_next_row(&page->grid);
}

static void put_geomeans(struct page *page)
{
    struct buf *text = &page->grid.text;
    put(page, 0, "geomean", (struct grid_style){0});
    for (size_t i = 0; i < page->table->columns.len; i++) {
        const struct column *column = &page->table->columns.at[i];
        if (!isnan(column->center)) {
            word_value(text, column->center, scale_for(column->center, page->table->unit));
            put(page, start_of(i), "", (struct grid_style){.align = ALIGN_RIGHT});
        }
        if (i && isnan(column->ratio)) {
            put(page, start_of(i) + CHANGE, "?", (struct grid_style){0});
        } else if (i) {
            word_percent(text, column->ratio - 1);
            put(page, start_of(i) + CHANGE, "", (struct grid_style){.align = ALIGN_RIGHT});
        }
        put_marks(page, start_of(i + 1) - 1, column->notes, COUNT_OF(column->notes));
    }
}

static void render_table(struct page *page, struct buf *out)
{
    const struct table *table = page->table;
    put_headings(page);
    for (const struct cell *first = table->cells, *end; first < table->cells_end; first = end) {
        end = table_row_end(table, first);
        put_row(page, first, end);
    }
    if (table_shows_geomean(page->tables, table))
        put_geomeans(page);
    grid_finish(&page->grid, out);
    for (size_t i = 0; i < page->footnotes.texts.keys.len; i++) {
        word_mark(out, i);
        buf_printf(out, " %s\n", page->footnotes.texts.keys.at[i].data);
    }
    intern_free(&page->footnotes.texts);
}

void render_text(const struct tables *tables, bool colour, struct buf *out)
{
    for (size_t i = 0; i < tables->list.len; i++) {
        buf_puts(out, i ? "\n" : "");
        for (size_t field = 0; field < tables->by_table->names.len; field++)
            if (word_heading(out, tables, i, field))
                buf_putc(out, '\n');
        render_table(
            &(struct page){tables, &tables->list.at[i], colour, .grid.stretches = holds_values},
            out);
    }
}
