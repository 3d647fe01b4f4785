#include "stat/grid.h"

#include "util/utf8.h"

#include <string.h>

struct track {
    long margin, width, offset; /* the width includes the margin */
};

static uint32_t find_look(struct grid *grid, struct grid_style style)
{
    uint32_t i = 0;
    for (; i < grid->looks.len; i++) {
        const struct grid_style *known = &grid->looks.at[i].style;
        if (known->margin == style.margin && known->align == style.align &&
            known->span == style.span && known->colour == style.colour)
            return i;
    }
    VEC_PUSH(grid->looks, (struct grid_look){style, (long)utf8_length(style.margin)});
    return i;
}

static uint32_t width_of(const char *text)
{
    uint32_t ascii = 0;
    while ((signed char)text[ascii] > 0)
        ascii++;
    return text[ascii] ? ascii + (uint32_t)utf8_length(text + ascii) : ascii;
}

void grid_put(struct grid *grid, size_t column, struct grid_style style)
{
    if (!style.margin)
        style.margin = column && grid->text.len > grid->text_used ? " " : "";
    style.span += !style.span;
    buf_putc(&grid->text, '\0');
    VEC_PUSH(grid->items, (struct grid_item){grid->text_used, (uint32_t)grid->row, (uint32_t)column,
                                             width_of(grid->text.data + grid->text_used),
                                             find_look(grid, style)});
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

static const struct grid_look *look_of(const struct grid *grid, const struct grid_item *item)
{
    return &grid->looks.at[item->look];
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
    long need = item->width + tracks[item->column].margin, have = 0, rigid = 0;
    for (size_t i = item->column; i < item->column + look_of(grid, item)->style.span; i++) {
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

static int narrowest_first(const void *a, const void *b, void *grid)
{
    const struct grid_item *left = a, *right = b;
    size_t first = look_of(grid, left)->style.span, second = look_of(grid, right)->style.span;
    return first != second ? (first > second ? 1 : -1)
                           : (left->text > right->text) - (left->text < right->text);
}

static void measure(struct grid *grid, struct track *tracks)
{
    const struct grid_item *items = grid->items.at;
    VEC(struct grid_item) headings = {0};
    for (size_t i = 0; i < grid->items.len; i++) {
        struct track *track = &tracks[items[i].column];
        track->margin = larger(track->margin, look_of(grid, &items[i])->margin_width);
    }
    for (size_t i = 0; i < grid->items.len; i++) {
        struct track *track = &tracks[items[i].column];
        if (look_of(grid, &items[i])->style.span > 1)
            VEC_PUSH(headings, items[i]);
        else
            track->width = larger(track->width, track->margin + items[i].width);
    }
    if (headings.len)
        qsort_r(headings.at, headings.len, sizeof *headings.at, narrowest_first, grid);
    for (size_t i = 0; i < headings.len; i++)
        fit_heading(grid, &headings.at[i], tracks);
    for (size_t i = 0; i < grid->width; i++)
        tracks[i + 1].offset = tracks[i].offset + tracks[i].width;
    free(headings.at);
}

static char *pad(char *to, long count)
{
    for (long left = labs(count); left; left--)
        *to++ = ' ';
    return to;
}

static bool is_blank(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return !*text;
}

/* Returns where the item ends. One that overflowed pushes the next away by as much, as in
 * benchstat. */
static long draw(const struct grid *grid, const struct grid_item *item, const struct track *tracks,
                 long at, struct buf *out)
{
    const struct track *track = &tracks[item->column];
    const struct grid_look *look = look_of(grid, item);
    const struct grid_style *style = &look->style;
    const char *text = grid->text.data + item->text;
    long start = track->offset + track->margin;
    long spare = larger(0, track[style->span].offset - start - item->width);
    long lead = style->align == ALIGN_RIGHT ? spare : style->align == ALIGN_CENTER ? spare / 2 : 0;
    /* A character takes up to four bytes. */
    long room = labs(track->offset - at) + lead + 4 * (track->margin + item->width);
    char *to = pad(buf_reserve(out, (size_t)room), track->offset - at);
    to = pad(stpcpy(pad(to, track->margin - look->margin_width), style->margin), lead);
    buf_set_len(out, (size_t)((style->colour ? to : stpcpy(to, text)) - out->data));
    if (style->colour)
        buf_printf(out, "\033[%sm%s\033[0m", style->colour, text);
    return start + lead + item->width;
}

void grid_finish(struct grid *grid, struct buf *out)
{
    struct track *tracks = xcalloc(grid->width + 1, sizeof *tracks);
    size_t row = 0;
    long at = 0;
    measure(grid, tracks);
    for (size_t i = 0; i < grid->items.len; i++) {
        const struct grid_item *item = &grid->items.at[i];
        if (is_blank(grid->text.data + item->text) && is_blank(look_of(grid, item)->style.margin))
            continue;
        for (; row < item->row; row++, at = 0)
            buf_putc(out, '\n');
        at = draw(grid, item, tracks, at, out);
    }
    buf_putc(out, '\n');
    free(tracks);
    free(grid->items.at);
    free(grid->looks.at);
    buf_free(&grid->text);
}
