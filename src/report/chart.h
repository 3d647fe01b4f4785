/* Inline SVG. Positions across are percentages, so that a chart fits any width while its text keeps
 * its size. Every axis takes in zero. */
#ifndef REPORT_CHART_H
#define REPORT_CHART_H

#include "report/outline.h"

/* Each appends <figure> elements. */
void chart_bars(const struct outline *outline, const struct section *section,
                const struct pivot *pivot, struct buf *out);
/* Nothing, unless some part of the names is numeric. */
void chart_scaling(const struct outline *outline, const struct pivot *pivot, struct buf *out);

/* ---- For those two ---- */

enum { CHART_COLOURS = 10 };

/* Round bounds and steps, in `display` units. Free display.unit. */
struct ruler {
    double low, high, step;
    struct display display;
};

/* `unit` may be NULL, for plain numbers. */
struct ruler ruler_for(double least, double most, const char *unit);
/* From 0 to 100, for a value in the tidied unit. */
double ruler_place(const struct ruler *ruler, double value);
int ruler_ticks(const struct ruler *ruler);
/* Appends the tick's text, and returns its place. */
double ruler_tick(const struct ruler *ruler, int tick, struct buf *text);

/* Opens a figure, with a caption and its unit. */
void chart_caption(struct buf *out, const char *caption, const char *unit);

#endif
