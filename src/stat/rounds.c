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

void rounds_add_slice(struct rounds *rounds, int64_t ns)
{
    /* A coarse clock can read 0, and times are divided by one another. */
    VEC_PUSH(rounds->epochs.at[rounds->epochs.len - 1], ns > 0 ? (double)ns : 1);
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
        double factor = epoch->at[slice] / stick->best[slice];
        slowdown = (struct slowdown){fmin(slowdown.least, factor), fmax(slowdown.most, factor)};
    }
    return slowdown;
}

static struct yardstick make_yardstick(const struct rounds *rounds)
{
    const slice_times *epochs = rounds->epochs.at, *end = epochs + rounds->epochs.len;
    struct yardstick stick = {
        rounds, xcalloc(rounds->iterations.len * rounds->sides, sizeof *stick.best), 0};
    size_t slices = 0, count = 0;
    for (const slice_times *epoch = epochs; epoch < end; slices += epoch++->len)
        for (size_t i = 0; i < epoch->len; i++)
            stick.best[i] = stick.best[i] ? fmin(stick.best[i], epoch->at[i]) : epoch->at[i];

    /* Where the benchmark's own time varies by chance, a slow round is no sign of a burst. */
    double *spreads = xcalloc(slices / rounds->sides, sizeof *spreads);
    for (const slice_times *epoch = epochs; epoch < end; epoch++) {
        for (size_t round = 0; round < epoch->len / rounds->sides; round++) {
            struct slowdown slowdown = slowdown_of(&stick, epoch, round);
            spreads[count++] = slowdown.most / slowdown.least - 1;
        }
    }
    sample_sort(spreads, count);
    stick.tolerance = LEAST_TOLERANCE + TOLERANCE_PER_SPREAD * sample_median(spreads, count);
    free(spreads);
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
    return epoch->at[slice] / (double)rounds->iterations.at[round];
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

/* A round with a rare iteration counts exactly once. The others' weights average 1. */
static void weigh_epoch(const struct yardstick *stick, const slice_times *epoch, double *factors)
{
    const struct rounds *rounds = stick->rounds;
    size_t count = epoch->len / rounds->sides;
    double *weights = xcalloc(count, sizeof *weights); /* 0 for a rare one */
    double quiet = quiet_slowdown(stick, epoch), iterations = 0, weighed = 0;
    for (size_t round = 0; round < count; round++) {
        if (holds_rare_iteration(rounds, epoch, round))
            continue;
        double burst = fmax(slowdown_around(stick, epoch, round) / quiet - 1, 0) / stick->tolerance;
        weights[round] = 1 / (1 + burst * burst);
        iterations += (double)rounds->iterations.at[round];
        weighed += (double)rounds->iterations.at[round] * weights[round];
    }
    for (size_t side = 0; side < rounds->sides; side++) {
        double sum = 0, weighted_sum = 0;
        for (size_t round = 0; round < count; round++) {
            double time = epoch->at[round * rounds->sides + side];
            sum += time;
            weighted_sum += time * (weights[round] ? weights[round] * iterations / weighed : 1);
        }
        factors[side] = weighted_sum / sum;
    }
    free(weights);
}

double *rounds_weigh(const struct rounds *rounds)
{
    double *factors = xcalloc(rounds->epochs.len * rounds->sides, sizeof *factors);
    struct yardstick stick = make_yardstick(rounds);
    for (size_t i = 0; i < rounds->epochs.len; i++)
        weigh_epoch(&stick, &rounds->epochs.at[i], &factors[i * rounds->sides]);
    free(stick.best);
    return factors;
}
