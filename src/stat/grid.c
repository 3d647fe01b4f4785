#include "stat/grid.h"

#include "util/utf8.h"

#include <string.h>

struct track {
    long margin, width, offset; /* the width includes the margin */
};

void grid_put(struct grid *grid, size_t column, struct grid_style style)
{
    if (!style.margin)
        style.margin = column && grid->text.len > grid->text_used ? " " : "";
    style.span += !style.span;
    VEC_PUSH(grid->items, (struct grid_item){grid->row, column, grid->text_used, style});
    buf_putc(&grid->text, '\0');
    grid->text_used = grid->text.len;
    if (column + style.span > grid->width)
        grid->width = column + style.span;
}

void grid_next_row(struct grid *grid)
{
    grid->row++;
}

static long larger(long a, long b)
{
    return a > b ? a : b;
}

static long text_width(const struct grid *grid, const struct grid_item *item)
{
    return (long)utf8_length(grid->text.data + item->text);
}

static int widest_first(const void *a, const void *b)
{
    const struct track *left = *(struct track *const *)a, *right = *(struct track *const *)b;
    return left->width != right->width ? (left->width < right->width ? 1 : -1)
                                       : (left > right) - (left < right);
}

/* Shares what the heading needs evenly among its columns that stretch; one that is wider than its
 * share already keeps its width and leaves less for the others. */
static void fit_heading(const struct grid *grid, const struct grid_item *item, struct track *tracks)
{
    VEC(struct track *) elastic = {0};
    long need = text_width(grid, item) + tracks[item->column].margin, have = 0, rigid = 0;
    for (size_t i = item->column; i < item->column + item->style.span; i++) {
        have += tracks[i].width;
        if (grid->stretches(i))
            VEC_PUSH(elastic, &tracks[i]);
        else
            rigid += tracks[i].width;
    }
    if (have < need && elastic.len) {
        qsort(elastic.at, elastic.len, sizeof(struct track *), widest_first);
        need -= rigid;
        for (long i = 0, left = (long)elastic.len; left; i++, left--) {
            elastic.at[i]->width = larger(elastic.at[i]->width, (need + left - 1) / left);
            need -= elastic.at[i]->width;
        }
    }
    free(elastic.at);
}

static int narrowest_first(const void *a, const void *b)
{
    const struct grid_item *left = a, *right = b;
    return left->style.span != right->style.span
               ? (left->style.span > right->style.span ? 1 : -1)
               : (left->text > right->text) - (left->text < right->text);
}

static void measure(const struct grid *grid, struct track *tracks)
{
    const struct grid_item *items = grid->items.at;
    VEC(struct grid_item) headings = {0};
    for (size_t i = 0; i < grid->items.len; i++) {
        struct track *track = &tracks[items[i].column];
        track->margin = larger(track->margin, (long)utf8_length(items[i].style.margin));
    }
    for (size_t i = 0; i < grid->items.len; i++) {
        struct track *track = &tracks[items[i].column];
        if (items[i].style.span > 1)
            VEC_PUSH(headings, items[i]);
        else
            track->width = larger(track->width, track->margin + text_width(grid, &items[i]));
    }
    if (headings.len)
        qsort(headings.at, headings.len, sizeof *headings.at, narrowest_first);
    for (size_t i = 0; i < headings.len; i++)
        fit_heading(grid, &headings.at[i], tracks);
    for (size_t i = 0; i < grid->width; i++)
        tracks[i + 1].offset = tracks[i].offset + tracks[i].width;
    free(headings.at);
}

static void pad(struct buf *out, long count)
{
    size_t len = (size_t)labs(count);
    memset(buf_reserve(out, len), ' ', len);
    buf_set_len(out, out->len + len);
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, " \t")];
}

/* Returns where the item ends. One that overflowed pushes the next away by as much, as in
 * benchstat. */
static long draw(const struct grid *grid, const struct grid_item *item, const struct track *tracks,
                 long at, struct buf *out)
{
    const struct track *track = &tracks[item->column];
    long start = track->offset + track->margin, width = text_width(grid, item);
    long spare = larger(0, track[item->style.span].offset - start - width);
    long lead = item->style.align == ALIGN_RIGHT    ? spare
                : item->style.align == ALIGN_CENTER ? spare / 2
                                                    : 0;
    pad(out, track->offset - at);
    pad(out, track->margin - (long)utf8_length(item->style.margin));
    buf_puts(out, item->style.margin);
    pad(out, lead);
    if (item->style.colour)
        buf_printf(out, "\033[%sm%s\033[0m", item->style.colour, grid->text.data + item->text);
    else
        buf_puts(out, grid->text.data + item->text);
    return start + lead + width;
}

void grid_finish(struct grid *grid, struct buf *out)
{
    struct track *tracks = xcalloc(grid->width + 1, sizeof *tracks);
    size_t row = 0;
    long at = 0;
    measure(grid, tracks);
    for (size_t i = 0; i < grid->items.len; i++) {
        const struct grid_item *item = &grid->items.at[i];
        if (is_blank(grid->text.data + item->text) && is_blank(item->style.margin))
            continue;
        for (; row < item->row; row++, at = 0)
            buf_putc(out, '\n');
        at = draw(grid, item, tracks, at, out);
    }
    buf_putc(out, '\n');
    free(tracks);
    free(grid->items.at);
    buf_free(&grid->text);
}
