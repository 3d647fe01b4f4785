#include "stat/rounds.h"

#include "stat/cold_start.h"
#include "stat/sample.h"
#include "stat/ticks.h"

#include <math.h>
#include <stdbool.h>

/* A round counts half when its neighbours are slowed by LEAST_TOLERANCE, plus TOLERANCE_PER_SPREAD
 * times what the sides of a round usually differ by. */
#define LEAST_TOLERANCE 0.02
#define TOLERANCE_PER_SPREAD 2
/* A slice this much slower than both of its side's next to it holds a rare iteration. */
#define RARE_FACTOR 3
/* Not 0, lest no round be left. */
#define COLD_WEIGHT 1e-3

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
    double tick_cost;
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

/* What the sides' slowdowns usually differ by, in these rounds. Some epoch must reach one. */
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
    /* Each side has had a warm start in its best times, so a cold one shows as a spread. */
    while (stick.cold_rounds < count &&
           usual_spread(&stick, stick.cold_rounds, stick.cold_rounds + 1) > stick.tolerance)
        stick.cold_rounds++;
    if (!cold_start_follows_setups(rounds, stick.cold_rounds))
        stick.cold_rounds = 0;
    stick.tick_cost = ticks_cost(rounds, stick.best);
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
        bool cold = round < cold_start_length(stick->cold_rounds, count);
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
        factors[side] = (struct steadying){ticks_even_out(stick->tick_cost, sum) / sum.ns,
                                           ticks_even_out(stick->tick_cost, weighted) / sum.ns};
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
