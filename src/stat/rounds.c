#include "stat/rounds.h"

#include "stat/sample.h"

#include <math.h>
#include <stdbool.h>

/* A round counts half when its neighbours are slowed by LEAST_TOLERANCE, plus TOLERANCE_PER_SPREAD
 * times what the sides of a round usually differ by. */
#define LEAST_TOLERANCE 0.02
#define TOLERANCE_PER_SPREAD 2
/* A slice this much slower than both of its side's next to it holds a rare iteration. */
#define RARE_FACTOR 3
/* A cold start lasts this share of an epoch at most. Its weight is not 0, lest none be left. */
#define MOST_COLD_SHARE 0.1
#define COLD_WEIGHT 1e-3
/* A longer delay is not a tick's doing, and must not sway the estimate of what one costs. */
#define MOST_TICK_NS 5e5
/* The estimate is drawn toward 0 as if by one more slice, with this excess and no delay. */
#define TICK_PRIOR_NS 1e7
/* An epoch of microseconds has too few ticks to even out, and is moved by this share at most. */
#define MOST_EVENING 0.1

void rounds_begin_epoch(struct rounds *rounds)
{
    VEC_PUSH(rounds->epochs, (slice_times){0});
}

int64_t rounds_next(struct rounds *rounds, int64_t proposed)
{
    size_t round = rounds->epochs.at[rounds->epochs.len - 1].len / rounds->sides;
    if (round == rounds->iterations.len)
        VEC_PUSH(rounds->iterations, proposed);
    return rounds->iterations.at[round];
}

void rounds_add_slice(struct rounds *rounds, struct slice_time slice)
{
    /* A coarse clock can read 0, and times are divided by one another. */
    slice.ns = fmax(slice.ns, 1);
    VEC_PUSH(rounds->epochs.at[rounds->epochs.len - 1], slice);
}

void rounds_clear(struct rounds *rounds)
{
    for (size_t i = 0; i < rounds->epochs.len; i++)
        free(rounds->epochs.at[i].at);
    free(rounds->epochs.at);
    free(rounds->iterations.at);
    *rounds = (struct rounds){.sides = rounds->sides};
}

/* What the epochs together say of the benchmark. */
struct yardstick {
    const struct rounds *rounds;
    double *best; /* each slice's shortest time in any epoch */
    double tolerance;
    size_t cold_rounds;
    double tick_cost; /* as a share of the time between ticks */
};

/* Over the sides of one round, as multiples of their best times. */
struct slowdown {
    double least, most;
};

static struct slowdown slowdown_of(const struct yardstick *stick, const slice_times *epoch,
                                   size_t round)
{
    size_t sides = stick->rounds->sides;
    struct slowdown slowdown = {INFINITY, 0};
    for (size_t slice = round * sides; slice < (round + 1) * sides; slice++) {
        double factor = epoch->at[slice].ns / stick->best[slice];
        slowdown = (struct slowdown){fmin(slowdown.least, factor), fmax(slowdown.most, factor)};
    }
    return slowdown;
}

/* What the sides' slowdowns usually differ by, in these rounds. Some epoch must have reached one.
 */
static double usual_spread(const struct yardstick *stick, size_t from, size_t to)
{
    const struct rounds *rounds = stick->rounds;
    VEC(double) spreads = {0};
    for (size_t i = 0; i < rounds->epochs.len; i++) {
        const slice_times *epoch = &rounds->epochs.at[i];
        for (size_t round = from; round < to && round < epoch->len / rounds->sides; round++) {
            struct slowdown slowdown = slowdown_of(stick, epoch, round);
            VEC_PUSH(spreads, slowdown.most / slowdown.least - 1);
        }
    }
    sample_sort(spreads.at, spreads.len);
    double median = sample_median(spreads.at, spreads.len);
    free(spreads.at);
    return median;
}

static double within(double value, double limit)
{
    return fmax(-limit, fmin(value, limit));
}

/* The slope of delay against excess, each taken between the sides of a round. */
static double estimate_tick_cost(const struct yardstick *stick)
{
    const struct rounds *rounds = stick->rounds;
    double products = 0, squares = TICK_PRIOR_NS * TICK_PRIOR_NS;
    for (size_t i = 0; i < rounds->epochs.len; i++) {
        const struct slice_time *at = rounds->epochs.at[i].at;
        for (size_t slice = 0; slice < rounds->epochs.at[i].len; slice++) {
            size_t base = slice - slice % rounds->sides;
            double excess = at[slice].tick_excess_ns - at[base].tick_excess_ns;
            double delay = at[slice].ns - stick->best[slice] - (at[base].ns - stick->best[base]);
            products += excess * within(delay, MOST_TICK_NS);
            squares += excess * excess;
        }
    }
    return fmax(products / squares, 0);
}

static struct yardstick make_yardstick(const struct rounds *rounds)
{
    const slice_times *epochs = rounds->epochs.at, *end = epochs + rounds->epochs.len;
    size_t count = rounds->iterations.len;
    struct yardstick stick = {rounds, .best = xcalloc(count * rounds->sides, sizeof *stick.best)};
    for (const slice_times *epoch = epochs; epoch < end; epoch++)
        for (size_t i = 0; i < epoch->len; i++)
            stick.best[i] = fmin(stick.best[i] ? stick.best[i] : INFINITY, epoch->at[i].ns);

    /* Where the benchmark's own time varies by chance, a slow round is no sign of a burst. */
    stick.tolerance = LEAST_TOLERANCE + TOLERANCE_PER_SPREAD * usual_spread(&stick, 0, count);
    /* The last to set up starts with warm caches. Each side has had that luck in its best times, so
     * it shows as a spread, which a slow start of a side's own does not. */
    while (stick.cold_rounds < count &&
           usual_spread(&stick, stick.cold_rounds, stick.cold_rounds + 1) > stick.tolerance)
        stick.cold_rounds++;
    stick.tick_cost = estimate_tick_cost(&stick);
    return stick;
}

static double slowdown_around(const struct yardstick *stick, const slice_times *epoch, size_t round)
{
    bool last = round + 1 == epoch->len / stick->rounds->sides;
    return fmax(round ? slowdown_of(stick, epoch, round - 1).least : 1,
                last ? 1 : slowdown_of(stick, epoch, round + 1).least);
}

/* A whole epoch may be slow, so bursts are told from the pace of its own best quarter. */
static double quiet_slowdown(const struct yardstick *stick, const slice_times *epoch)
{
    size_t count = epoch->len / stick->rounds->sides;
    double *slowdowns = xcalloc(count, sizeof *slowdowns);
    for (size_t round = 0; round < count; round++)
        slowdowns[round] = slowdown_around(stick, epoch, round);
    sample_sort(slowdowns, count);
    double quiet = slowdowns[count / 4];
    free(slowdowns);
    return quiet;
}

static double per_iteration(const struct rounds *rounds, const slice_times *epoch, size_t slice)
{
    size_t round = slice / rounds->sides;
    return epoch->at[slice].ns / (double)rounds->iterations.at[round];
}

static bool holds_rare_iteration(const struct rounds *rounds, const slice_times *epoch,
                                 size_t round)
{
    size_t sides = rounds->sides;
    for (size_t slice = round * sides; slice < (round + 1) * sides; slice++) {
        double before = round ? per_iteration(rounds, epoch, slice - sides) : 0;
        double after = slice + sides < epoch->len ? per_iteration(rounds, epoch, slice + sides) : 0;
        if (per_iteration(rounds, epoch, slice) > RARE_FACTOR * fmax(before, after))
            return true;
    }
    return false;
}

static void add_slice(struct slice_time *sum, struct slice_time slice, double weight)
{
    sum->ns += weight * slice.ns;
    sum->tick_excess_ns += weight * slice.tick_excess_ns;
}

static double even_out_ticks(const struct yardstick *stick, struct slice_time sum)
{
    return sum.ns - within(stick->tick_cost * sum.tick_excess_ns, MOST_EVENING * sum.ns);
}

/* A round with a rare iteration counts exactly once. The others' weights average 1. */
static void weigh_epoch(const struct yardstick *stick, const slice_times *epoch,
                        struct steadying *factors)
{
    const struct rounds *rounds = stick->rounds;
    size_t count = epoch->len / rounds->sides;
    double *weights = xcalloc(count, sizeof *weights); /* 0 for a rare one */
    double quiet = quiet_slowdown(stick, epoch), iterations = 0, weighed = 0;
    for (size_t round = 0; round < count; round++) {
        if (holds_rare_iteration(rounds, epoch, round))
            continue;
        double burst = fmax(slowdown_around(stick, epoch, round) / quiet - 1, 0) / stick->tolerance;
        bool cold =
            round < stick->cold_rounds && (double)round + 1 <= MOST_COLD_SHARE * (double)count;
        weights[round] = (cold ? COLD_WEIGHT : 1) / (1 + burst * burst);
        iterations += (double)rounds->iterations.at[round];
        weighed += (double)rounds->iterations.at[round] * weights[round];
    }
    for (size_t side = 0; side < rounds->sides; side++) {
        struct slice_time sum = {0}, weighted = {0};
        for (size_t round = 0; round < count; round++) {
            struct slice_time slice = epoch->at[round * rounds->sides + side];
            add_slice(&sum, slice, 1);
            add_slice(&weighted, slice, weights[round] ? weights[round] * iterations / weighed : 1);
        }
        factors[side] = (struct steadying){even_out_ticks(stick, sum) / sum.ns,
                                           even_out_ticks(stick, weighted) / sum.ns};
    }
    free(weights);
}

struct steadying *rounds_weigh(const struct rounds *rounds)
{
    struct steadying *factors = xcalloc(rounds->epochs.len * rounds->sides, sizeof *factors);
    struct yardstick stick = make_yardstick(rounds);
    for (size_t i = 0; i < rounds->epochs.len; i++)
        weigh_epoch(&stick, &rounds->epochs.at[i], &factors[i * rounds->sides]);
    free(stick.best);
    return factors;
}
