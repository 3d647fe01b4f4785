#include "report/chart.h"

#include "util/escape.h"

#include <math.h>

struct ruler ruler_for(double least, double most, const char *unit)
{
    least = fmax(fmin(least, 0), -1e300);
    most = fmin(fmax(most, 0), 1e300);
    struct ruler ruler = {.display = unit ? display_for(fmax(most, -least), unit)
                                          : (struct display){1, xstrdup("")}};
    least /= ruler.display.divisor;
    most /= ruler.display.divisor;
    if (most - least < 1e-300)
        most = 1;
    double rough = (most - least) / 5, power = pow(10, floor(log10(rough)));
    ruler.step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    ruler.low = floor(least / ruler.step) * ruler.step;
    ruler.high = ceil(most / ruler.step) * ruler.step;
    return ruler;
}

double ruler_place(const struct ruler *ruler, double value)
{
    double place = 100 * (value / ruler->display.divisor - ruler->low) / (ruler->high - ruler->low);
    return fmin(fmax(place, 0), 100);
}

int ruler_ticks(const struct ruler *ruler)
{
    return (int)lround((ruler->high - ruler->low) / ruler->step) + 1;
}

double ruler_tick(const struct ruler *ruler, int tick, struct buf *text)
{
    double value = (round(ruler->low / ruler->step) + tick) * ruler->step, size = fabs(value);
    const char *suffix = size >= 1e9 ? "G" : size >= 1e6 ? "M" : size >= 1e4 ? "k" : "";
    buf_printf(text, "%g%s",
               value / (size >= 1e9   ? 1e9
                        : size >= 1e6 ? 1e6
                        : size >= 1e4 ? 1e3
                                      : 1),
               suffix);
    return 100.0 * tick / (ruler_ticks(ruler) - 1);
}

void chart_caption(struct buf *out, const char *caption, const char *unit)
{
    buf_puts(out, "<figure><figcaption>");
    escape_html(out, caption);
    buf_puts(out, " <small>");
    escape_html(out, unit);
    buf_puts(out, "</small></figcaption>");
}
