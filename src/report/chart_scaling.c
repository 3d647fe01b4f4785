/* A line for each series, over the part of the names that is a number. */
#include "report/chart.h"
#include "util/escape.h"

#include <math.h>
#include <string.h>

enum { HEIGHT = 200, MOST_CHARTS_OF_TWO_POINTS = 4 };

struct point {
    size_t chart, line;
    double x;
    const struct cell *cell;
};

struct plot {
    VEC(struct point) points;
    struct intern charts, lines; /* their titles */
    char *key;
    size_t longest; /* the most points on one line */
};

/* Splits "a=1/n=64/b" at its `index`th part into the key "n", the number, and the rest "a=1/b".
 * Index -1 is a CPU suffix, which is 1 where there is none. Returns false if that is no number. */
static bool split_label(const char *label, int index, struct buf *key, double *x, struct buf *rest)
{
    struct bf_result result = {.name = label};
    struct slice cpus = key_value(&(struct subject){"", &result}, "/gomaxprocs");
    bool suffixed = cpus.len && cpus.text[-1] == '-';
    const char *end = suffixed ? cpus.text - 1 : label + strlen(label), *part = label;
    if (index < 0) {
        buf_puts(key, "CPUs");
        buf_add(rest, label, (size_t)(end - label));
        *x = suffixed ? strtod(cpus.text, NULL) : 1;
        return isfinite(*x);
    }
    for (; index && (part = strchr(part, '/')); index--)
        part++;
    if (!part)
        return false;
    const char *after = part + strcspn(part, "/");
    after = after < end ? after : end;
    const char *equals = memchr(part, '=', (size_t)(after - part)),
               *value = equals ? equals + 1 : part;
    char *number = xstrndup(value, (size_t)(after - value));
    bool numeric = projection_number(number, x) && isfinite(*x);
    free(number);
    buf_add(key, part, equals ? (size_t)(equals - part) : 0);
    buf_add(rest, label, (size_t)(part - label) - (part > label));
    buf_puts(rest, after + (part == label && *after == '/'));
    return numeric;
}

static int in_drawing_order(const void *left, const void *right)
{
    const struct point *a = left, *b = right;
    if (a->chart != b->chart || a->line != b->line)
        return a->chart > b->chart || (a->chart == b->chart && a->line > b->line) ? 1 : -1;
    return (a->x > b->x) - (a->x < b->x);
}

static void add_row(struct plot *plot, const struct pivot *pivot, const struct case_row *row,
                    int index)
{
    struct buf key = {0}, rest = {0};
    double x;
    if (split_label(row->label, index, &key, &x, &rest) &&
        (!plot->key || !strcmp(plot->key, buf_str(&key)))) {
        bool rivals = pivot->columns.len > 1;
        plot->key = plot->key ? plot->key : xstrdup(buf_str(&key));
        for (const struct cell *cell = row->first; cell < row->end; cell++) {
            size_t line = rivals ? cell->column : intern_add_str(&plot->lines, buf_str(&rest));
            size_t chart = intern_add_str(&plot->charts, rivals ? buf_str(&rest) : "");
            VEC_PUSH(plot->points,
                     (struct point){rivals ? chart : line / CHART_COLOURS, line, x, cell});
        }
    }
    buf_free(&key);
    buf_free(&rest);
}

static struct plot plot_over(const struct pivot *pivot, int index)
{
    struct plot plot = {0};
    for (size_t i = 0; i < pivot->rows.len; i++)
        add_row(&plot, pivot, &pivot->rows.at[i], index);
    const struct point *points = plot.points.at;
    if (plot.points.len)
        qsort(plot.points.at, plot.points.len, sizeof *points, in_drawing_order);
    for (size_t i = 0, run = 0; i < plot.points.len; i++) {
        run = i && points[i].chart == points[i - 1].chart && points[i].line == points[i - 1].line
                  ? run + 1
                  : 1;
        plot.longest = run > plot.longest ? run : plot.longest;
    }
    return plot;
}

static void plot_free(struct plot *plot)
{
    free(plot->points.at);
    intern_free(&plot->charts);
    intern_free(&plot->lines);
    free(plot->key);
}

static double height_of(const struct ruler *y, double value)
{
    return HEIGHT - ruler_place(y, value) * HEIGHT / 100;
}

static void draw_axes(const struct ruler *x, const struct ruler *y, struct buf *out)
{
    struct buf text = {0};
    for (int tick = 0; tick < ruler_ticks(y); tick++, buf_set_len(&text, 0)) {
        double at = HEIGHT - ruler_tick(y, tick, &text) * HEIGHT / 100;
        buf_printf(
            out,
            "<line class=\"grid\" x2=\"100%%\" y1=\"%.1f\" y2=\"%.1f\"/><text class=\"tick\" "
            "x=\"-6\" y=\"%.1f\" text-anchor=\"end\">%s</text>",
            at, at, at + 4, text.data);
    }
    for (int tick = 0; tick < ruler_ticks(x); tick++, buf_set_len(&text, 0)) {
        double at = ruler_tick(x, tick, &text);
        buf_printf(out,
                   "<text class=\"tick\" x=\"%.1f%%\" y=\"%d\" text-anchor=\"middle\">%s</text>",
                   at, HEIGHT + 17, text.data);
    }
    buf_free(&text);
}

static void draw_points(const struct ruler *x, const struct ruler *y, const struct point *first,
                        const struct point *end, struct buf *out)
{
    for (const struct point *point = first; point < end; point++) {
        double across = ruler_place(x, point->x), up = height_of(y, point->cell->summary.center);
        buf_printf(out, "\n<g class=\"c%zu\">", point->line % CHART_COLOURS);
        if (point > first && point[-1].line == point->line)
            buf_printf(
                out, "<line class=\"trend\" x1=\"%.2f%%\" y1=\"%.1f\" x2=\"%.2f%%\" y2=\"%.1f\"/>",
                ruler_place(x, point[-1].x), height_of(y, point[-1].cell->summary.center), across,
                up);
        buf_printf(out, "<circle class=\"point\" cx=\"%.2f%%\" cy=\"%.1f\" r=\"3.2\"/></g>", across,
                   up);
    }
}

static void draw_figure(const struct outline *outline, const struct pivot *pivot,
                        const struct plot *plot, const struct point *first, const struct point *end,
                        struct buf *out)
{
    bool rivals = pivot->columns.len > 1;
    double bounds[4] = {0};
    for (const struct point *point = first; point < end; point++) {
        double center = point->cell->summary.center;
        memcpy(bounds,
               (double[]){fmin(bounds[0], point->x), fmax(bounds[1], point->x),
                          fmin(bounds[2], center), fmax(bounds[3], center)},
               sizeof bounds);
    }
    struct ruler x = ruler_for(bounds[0], bounds[1], NULL),
                 y = ruler_for(bounds[2], bounds[3], pivot->table->unit);
    const char *rest = rivals ? plot->charts.keys.at[first->chart].data : "";
    char *caption =
        xformat("%s%sScaling with %s", rest, *rest ? ": " : "", *plot->key ? plot->key : "size");
    chart_caption(out, caption, y.display.unit);
    buf_printf(out,
               "<div class=plot><svg class=\"scaling\" width=\"100%%\" height=\"%d\" role=\"img\" "
               "aria-label=\"Line chart of the figures in the table\">",
               HEIGHT + 22);
    draw_axes(&x, &y, out);
    draw_points(&x, &y, first, end, out);
    buf_puts(out, "</svg></div><p class=key>");
    for (const struct point *point = first; point < end; point++) {
        const char *label =
            rivals ? outline->column_labels.at[point->line] : plot->lines.keys.at[point->line].data;
        if (*label && (point == first || point[-1].line != point->line)) {
            buf_printf(out, "<span class=c%zu>", point->line % CHART_COLOURS);
            escape_html(out, label);
            buf_puts(out, "</span> ");
        }
    }
    buf_puts(out, "</p></figure>\n");
    free(caption);
    free(x.display.unit);
    free(y.display.unit);
}

void chart_scaling(const struct outline *outline, const struct pivot *pivot, struct buf *out)
{
    enum { MOST_PARTS = 8 };
    struct plot best = {0};
    for (int index = -1; index < MOST_PARTS; index++) {
        struct plot plot = plot_over(pivot, index);
        if (plot.longest > best.longest) {
            plot_free(&best);
            best = plot;
        } else {
            plot_free(&plot);
        }
    }
    const struct point *first = best.points.at, *all_end = first + best.points.len;
    if (best.longest < 2 || (best.longest == 2 && all_end[-1].chart >= MOST_CHARTS_OF_TWO_POINTS))
        first = all_end;
    for (const struct point *end = first; first < all_end; first = end) {
        while (end < all_end && end->chart == first->chart)
            end++;
        draw_figure(outline, pivot, &best, first, end, out);
    }
    plot_free(&best);
}
