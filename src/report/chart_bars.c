/* For each series a bar with its interval, and beside it, on the same axis, the samples. */
#include "report/chart.h"
#include "util/escape.h"

#include <math.h>

enum { ROW = 46, AXIS = 20, MOST_ROWS = 20, VIOLIN_FROM = 20, VIOLIN_STEPS = 24 };

struct series {
    const char *label;
    const struct cell *cell;
    size_t colour;
    bool leads;
};

typedef VEC(struct series) series_list;

/* A Gaussian kernel estimate, cut off at the smallest and largest sample. */
static void draw_violin(const struct ruler *ruler, const struct cell *cell, int y, struct buf *out)
{
    const double *samples = cell->samples.at;
    size_t n = cell->samples.len;
    double from = ruler_place(ruler, samples[0]), to = ruler_place(ruler, samples[n - 1]);
    double quartiles = ruler_place(ruler, samples[3 * n / 4]) - ruler_place(ruler, samples[n / 4]);
    double pad = fmax(0, 0.6 - (to - from)) / 2, width = to - from + 2 * pad;
    double bandwidth = fmax(0.67 * quartiles * pow((double)n, -0.2), width / VIOLIN_STEPS);
    double density[VIOLIN_STEPS + 1] = {0}, most = 0;
    for (int step = 0; step <= VIOLIN_STEPS; step++) {
        for (size_t i = 0; i < n; i++) {
            double z = (from - pad + width * step / VIOLIN_STEPS - ruler_place(ruler, samples[i])) /
                       bandwidth;
            density[step] += exp(-z * z / 2);
        }
        most = fmax(most, density[step]);
    }
    buf_printf(out,
               "<svg x=\"%.2f%%\" y=\"%d\" width=\"%.2f%%\" height=\"12\" viewBox=\"0 -50 %d 100\" "
               "preserveAspectRatio=\"none\"><polygon class=\"violin\" points=\"",
               from - pad, y - 6, width, VIOLIN_STEPS);
    for (int i = 0; i <= 2 * VIOLIN_STEPS + 1; i++) {
        int step = i <= VIOLIN_STEPS ? i : 2 * VIOLIN_STEPS + 1 - i;
        buf_printf(out, "%d,%.0f ", step,
                   (i <= VIOLIN_STEPS ? -1 : 1) * (3 + 47 * density[step] / most));
    }
    buf_puts(out, "\"/></svg>");
}

static void draw_series(const struct ruler *ruler, const struct series *series, int y,
                        struct buf *out)
{
    const struct cell *cell = series->cell;
    double zero = ruler_place(ruler, 0), center = ruler_place(ruler, cell->summary.center);
    buf_printf(out, "\n<g class=\"c%zu%s\"><title>", series->colour % CHART_COLOURS,
               series->leads ? " leads" : "");
    escape_html(out, series->label);
    buf_printf(out,
               ", %zu samples</title><svg y=\"%d\" width=\"80%%\" height=\"18\"><text y=\"13\">",
               cell->samples.len, y);
    escape_html(out, series->label);
    buf_printf(out, "</text></svg><text x=\"100%%\" y=\"%d\" text-anchor=\"end\">", y + 13);
    display_number(out, cell->summary.center, &ruler->display);
    buf_printf(out,
               "</text><rect class=\"bar\" x=\"%.2f%%\" y=\"%d\" width=\"%.2f%%\" height=\"11\"/>",
               fmin(zero, center), y + 18, fabs(center - zero));
    if (isfinite(cell->summary.low) && isfinite(cell->summary.high)) {
        double ends[] = {ruler_place(ruler, cell->summary.low),
                         ruler_place(ruler, cell->summary.high)};
        for (int i = 0; i < 3; i++)
            buf_printf(
                out,
                "<line class=\"whisker\" x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%.1f\" y2=\"%.1f\"/>",
                ends[i == 2], ends[i > 0], y + (i == 1 ? 23.5 : 20), y + (i == 1 ? 23.5 : 27));
    }
    if (cell->samples.len >= VIOLIN_FROM)
        draw_violin(ruler, cell, y + 37, out);
    for (size_t i = 0; i < cell->samples.len && cell->samples.len < VIOLIN_FROM; i++)
        buf_printf(out, "<circle cx=\"%.2f%%\" cy=\"%d\" r=\"2.4\"/>",
                   ruler_place(ruler, cell->samples.at[i]), y + 34 + (int)(i % 3) * 3);
    buf_puts(out, "</g>");
}

static void draw_figure(const char *caption, const char *unit, const series_list *all,
                        struct buf *out)
{
    double least = 0, most = 0;
    for (size_t i = 0; i < all->len; i++) {
        const struct cell *cell = all->at[i].cell;
        least = fmin(least, cell->samples.at[0]);
        most = fmax(most, cell->samples.at[cell->samples.len - 1]);
    }
    struct ruler ruler = ruler_for(least, most, unit);
    int bottom = (int)all->len * ROW, ticks = ruler_ticks(&ruler);
    chart_caption(out, caption, ruler.display.unit);
    buf_printf(out,
               "<svg class=\"bars\" width=\"100%%\" height=\"%d\" role=\"img\" "
               "aria-label=\"Bar chart of the figures in the table\">",
               bottom + AXIS);
    for (int tick = 0; tick < ticks; tick++) {
        struct buf text = {0};
        double x = ruler_tick(&ruler, tick, &text);
        buf_printf(out,
                   "<line class=\"grid\" x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"16\" y2=\"%d\"/>"
                   "<text class=\"tick\" x=\"%.2f%%\" y=\"%d\" text-anchor=\"%s\">%s</text>",
                   x, x, bottom + 2, x, bottom + 16,
                   tick == 0           ? "start"
                   : tick + 1 == ticks ? "end"
                                       : "middle",
                   text.data);
        buf_free(&text);
    }
    for (size_t i = 0; i < all->len; i++)
        draw_series(&ruler, &all->at[i], (int)i * ROW, out);
    buf_puts(out, "</svg></figure>\n");
    free(ruler.display.unit);
}

/* Rivals get a chart for each case; cases that have none share charts. */
void chart_bars(const struct outline *outline, const struct section *section,
                const struct pivot *pivot, struct buf *out)
{
    series_list all = {0};
    for (size_t i = 0; i < pivot->rows.len; i++) {
        const struct case_row *row = &pivot->rows.at[i];
        for (const struct cell *cell = row->first; cell < row->end; cell++)
            VEC_PUSH(all,
                     (struct series){section->compares ? outline->column_labels.at[cell->column]
                                                       : row->label,
                                     cell, cell->column, outline_leads(outline, cell)});
        if (section->compares || all.len == MOST_ROWS || i + 1 == pivot->rows.len) {
            draw_figure(section->compares ? row->label : section->title, pivot->table->unit, &all,
                        out);
            all.len = 0;
        }
    }
    free(all.at);
}
