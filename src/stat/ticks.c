#include "stat/ticks.h"

#include <math.h>

/* A longer delay is not a tick's doing, and must not sway the estimate of what one costs. */
#define MOST_TICK_NS 5e5
/* The estimate is drawn toward 0 as if by one more slice, with this excess and no delay. */
#define TICK_PRIOR_NS 1e7
/* An epoch of microseconds has too few ticks to even out, and is moved by this share at most. */
#define MOST_EVENING 0.1

static double within(double value, double limit)
{
    return fmax(-limit, fmin(value, limit));
}

/* The slope of delay against excess, each taken between the sides of a round. */
double ticks_cost(const struct rounds *rounds, const double *best)
{
    double products = 0, squares = TICK_PRIOR_NS * TICK_PRIOR_NS;
    for (size_t i = 0; i < rounds->epochs.len; i++) {
        const struct slice_time *at = rounds->epochs.at[i].at;
        for (size_t slice = 0; slice < rounds->epochs.at[i].len; slice++) {
            size_t base = slice - slice % rounds->sides;
            double excess = at[slice].tick_excess_ns - at[base].tick_excess_ns;
            double delay = at[slice].ns - best[slice] - (at[base].ns - best[base]);
            products += excess * within(delay, MOST_TICK_NS);
            squares += excess * excess;
        }
    }
    return fmax(products / squares, 0);
}

double ticks_even_out(double cost, struct slice_time sum)
{
    return sum.ns - within(cost * sum.tick_excess_ns, MOST_EVENING * sum.ns);
}
