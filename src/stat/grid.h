/* Lays out text in columns, with headings that span several. */
#ifndef STAT_GRID_H
#define STAT_GRID_H

#include "util/buf.h"
#include "util/mem.h"

#include <stdbool.h>
#include <stdint.h>

struct grid_style {
    const char *margin; /* before the text; NULL for one space, or none before empty text */
    enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } align;
    size_t span;        /* 0 means 1 */
    const char *colour; /* an SGR parameter, or NULL */
};

/* A large table has millions of items, and a few styles. */
struct grid_item {
    size_t text; /* an offset into the grid's text */
    uint32_t row, column, width, look;
};

struct grid_look {
    struct grid_style style;
    long margin_width;
};

/* Zeroed, it is empty. Items go in from left to right and from top to bottom. */
struct grid {
    VEC(struct grid_item) items;
    VEC(struct grid_look) looks;
    struct buf text; /* append an item's text here, then call grid_put */
    size_t text_used, row, width;
    /* Whether a heading that does not fit may widen the column. */
    bool (*stretches)(size_t column);
};

void grid_put(struct grid *grid, size_t column, struct grid_style style);
void grid_next_row(struct grid *grid);
/* Appends the lines, and frees the grid. */
void grid_finish(struct grid *grid, struct buf *out);

#endif
