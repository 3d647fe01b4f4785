/* Simulated benchmarks, whose true change is known, on simulated machines. */
#include "stat/paired.h"
#include "stat/rounds.h"
#include "util/rng.h"

#include "unit.h"

#include <math.h>

enum { EPOCHS = 10, ROUNDS = 200, ITERATIONS = 50, SLICE_NS = 500000, TRIES = 100, SIDES = 2 };

struct turn {
    size_t epoch, round, side;
    size_t epoch_luck, side_luck; /* rounds drawn for the epoch: one for both sides, one for each */
    uint64_t *rng;
};

/* What a slice costs on a quiet machine, where 1 is usual. */
typedef double workload(const struct turn *turn);

struct machine {
    double jitter;
    bool bursts;
    double tick;  /* what each one costs, in usual slices */
    double chill; /* what the first slice costs more on the side that set up first */
};

static const struct machine ideal = {0}, quiet = {.jitter = 0.02}, noisy = {0.02, .bursts = true},
                            ticking = {0.02, .tick = 0.2}, chilly = {0.02, .chill = 1.5};

static double uniform(uint64_t *rng)
{
    return (double)(rng_next(rng) >> 11) / 0x1p53;
}

/* Moves the clock on by the work, by the ticks that fall in it, and by a change of turns. */
static struct slice_time pass_time(double *now, double work, struct machine machine, uint64_t *rng)
{
    enum { PERIOD = 8 };
    double ticks = floor((*now + work) / PERIOD) - floor(*now / PERIOD);
    double took = work + ticks * machine.tick;
    *now += work + 0.2 * uniform(rng);
    return (struct slice_time){round(SLICE_NS * took),
                               machine.tick ? SLICE_NS * (ticks * (PERIOD + machine.tick) - took)
                                            : 0};
}

/* A burst lasts 10 rounds on average, and costs each slice 1 to 7 times its usual time. */
static struct rounds simulate(workload *cost, struct machine machine, size_t epochs, uint64_t *rng)
{
    struct rounds rounds = {.sides = SIDES};
    uint64_t timing = *rng + 1;
    double now = 0;
    for (size_t epoch = 0; epoch < epochs; epoch++) {
        size_t luck[] = {rng_below(rng, ROUNDS), rng_below(rng, ROUNDS), rng_below(rng, ROUNDS)};
        bool burst = false;
        rounds_begin_epoch(&rounds);
        for (size_t round = 0; round < ROUNDS; round++) {
            burst = machine.bursts && uniform(rng) < (burst ? 0.9 : 0.015);
            rounds_next(&rounds, ITERATIONS);
            double work[SIDES];
            for (size_t side = 0; side < SIDES; side++) {
                double own = cost(&(struct turn){epoch, round, side, luck[SIDES], luck[side], rng});
                double lost = machine.jitter * uniform(rng) + (burst ? 1 + 6 * uniform(rng) : 0);
                double cold = side == epoch % SIDES ? machine.chill * pow(0.6, (double)round) : 0;
                work[side] = own + lost + cold;
            }
            size_t order[SIDES] = {0};
            struct slice_time slices[SIDES];
            rng_permutation(&timing, order, SIDES);
            for (size_t i = 0; i < SIDES; i++)
                slices[order[i]] = pass_time(&now, work[order[i]], machine, &timing);
            for (size_t side = 0; side < SIDES; side++)
                rounds_add_slice(&rounds, slices[side]);
        }
    }
    return rounds;
}

static struct summary conclude(const struct rounds *rounds, bool weighted)
{
    struct steadying *factors = rounds_weigh(rounds);
    double plain[EPOCHS], evened[EPOCHS], steadied[EPOCHS];
    for (size_t i = 0; i < rounds->epochs.len; i++) {
        double sums[SIDES] = {0};
        for (size_t slice = 0; slice < rounds->epochs.at[i].len; slice++)
            sums[slice % SIDES] += rounds->epochs.at[i].at[slice].ns;
        plain[i] = log(sums[1] / sums[0]);
        evened[i] = plain[i] + log(factors[i * SIDES + 1].evened / factors[i * SIDES].evened);
        steadied[i] = plain[i] + log(factors[i * SIDES + 1].weighted / factors[i * SIDES].weighted);
    }
    free(factors);
    return paired_conclude(weighted ? evened : plain, weighted ? steadied : plain,
                           rounds->epochs.len, 0.05);
}

/* Over all tries, in percent. */
struct record {
    double mean, error;
    int worse, better, same, covered;
};

static struct record try_often(workload *cost, struct machine machine, double truth, bool weighted)
{
    struct record record = {0};
    uint64_t rng = 1;
    for (int i = 0; i < TRIES; i++) {
        struct rounds rounds = simulate(cost, machine, EPOCHS, &rng);
        struct summary got = conclude(&rounds, weighted);
        record.mean += 100 * expm1(got.center) / TRIES;
        record.error += fabs(100 * expm1(got.center) - truth) / TRIES;
        record.worse += got.low > 0;
        record.better += got.high < 0;
        record.same += got.low <= 0 && got.high >= 0 && got.low > -0.01 && got.high < 0.01;
        record.covered += 100 * expm1(got.low) <= truth && truth <= 100 * expm1(got.high);
        rounds_clear(&rounds);
    }
    return record;
}

static double steady(const struct turn *turn)
{
    (void)turn;
    return 1;
}

static double slower(const struct turn *turn)
{
    return 1 + 0.01 * (double)turn->side;
}

TEST(bursts_count_for_little)
{
    struct record same = try_often(steady, noisy, 0, true);
    assert_true(same.error < try_often(steady, noisy, 0, false).error / 3);
    assert_in_range(same.worse + same.better, 0, TRIES / 10);
    struct record changed = try_often(slower, noisy, 1, true);
    assert_true(fabs(changed.mean - 1) < 0.15);
    /* Not every time: a burst of a single round passes for a rare iteration, and on this
     * machine the mean of the plain sums is often off by more than the change. */
    assert_in_range(changed.worse, TRIES / 2, TRIES);
    assert_in_range(try_often(slower, noisy, 1, false).worse, 0, TRIES / 4);
}

TEST(ticks_are_evened_out)
{
    struct record same = try_often(steady, ticking, 0, true);
    assert_true(same.error < try_often(steady, ticking, 0, false).error / 3);
    assert_in_range(same.worse + same.better, 0, TRIES / 10);
    struct record changed = try_often(slower, ticking, 1, true);
    assert_true(fabs(changed.mean - 1) < 0.05);
    assert_int_equal(changed.worse, TRIES);
}

TEST(the_order_of_the_setups_does_not_hide_a_change)
{
    struct record same = try_often(steady, chilly, 0, true);
    assert_in_range(same.same, TRIES * 9 / 10, TRIES);
    struct record changed = try_often(slower, chilly, 1, true);
    assert_true(fabs(changed.mean - 1) < 0.05);
    assert_int_equal(changed.worse, TRIES);
    assert_int_equal(try_often(slower, chilly, 1, false).worse, 0);
}

/* In each of these the new side takes 5% longer in all. */

static double rehashes_once(const struct turn *turn)
{
    return turn->side && turn->round == 77 ? 11 : 1;
}

static double rehashes_at_random(const struct turn *turn)
{
    return turn->side && turn->round == turn->side_luck ? 11 : 1;
}

static double rehashes_more_slowly(const struct turn *turn)
{
    return turn->round != turn->epoch_luck ? 1 : turn->side ? 63.5 : 51;
}

static double rehashes_often(const struct turn *turn)
{
    return turn->side && turn->round % 10 == 5 ? 1.5 : 1;
}

static double has_a_slower_phase(const struct turn *turn)
{
    return turn->round < 100 || turn->round >= 150 ? 1 : turn->side ? 3.3 : 3;
}

static double collects_at_random(const struct turn *turn)
{
    return turn->side && (turn->round + turn->side_luck) % ROUNDS < 20 ? 1.5 : 1;
}

static double grows_faster(const struct turn *turn)
{
    return 1 + (double)turn->round / ROUNDS * (turn->side ? 2.2 : 2);
}

static double varies_by_chance(const struct turn *turn)
{
    return uniform(turn->rng) < 0.5 ? 1 : turn->side ? 1.625 : 1.5;
}

static workload *const costs[] = {rehashes_once,  rehashes_at_random, rehashes_more_slowly,
                                  rehashes_often, has_a_slower_phase, collects_at_random,
                                  grows_faster,   varies_by_chance};

TEST(what_the_benchmark_does_itself_counts_in_full)
{
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        struct record calm = try_often(costs[i], quiet, 5, true);
        struct record rough = try_often(costs[i], noisy, 5, true);
        /* Bursts add the same time to both sides, so plain sums make the change look smaller. */
        double diluted = try_often(costs[i], noisy, 5, false).mean;
        if (fabs(calm.mean - 5) > 0.15 || calm.worse < TRIES || rough.mean < diluted ||
            rough.mean > 5 || rough.worse < TRIES * 9 / 10)
            fail_msg("workload %zu: read as %.2f%% and %.2f%%, found %d and %d times", i, calm.mean,
                     rough.mean, calm.worse, rough.worse);
    }
}

static void assert_reads_five_percent(workload *cost, struct machine machine, double tolerance)
{
    struct record got = try_often(cost, machine, 5, true);
    if (fabs(got.mean - 5) > tolerance || got.worse < TRIES)
        fail_msg("read as %.2f%%, found %d times", got.mean, got.worse);
}

/* Without the cold rounds, a later phase is a larger share of the rest. */
#define COLD_TOLERANCE 0.3

TEST(neither_ticks_nor_a_cold_start_take_from_the_benchmarks_own)
{
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        assert_reads_five_percent(costs[i], ticking, 0.15);
        assert_reads_five_percent(costs[i], chilly, COLD_TOLERANCE);
    }
}

static double rehashes_at_once(const struct turn *turn)
{
    return turn->side && turn->round == 1 ? 11 : 1;
}

static double starts_slowly(const struct turn *turn)
{
    return turn->side && turn->round < 10 ? 2 : 1;
}

static double starts_erratically(const struct turn *turn)
{
    return turn->side && turn->round < 10 ? 1.5 + uniform(turn->rng) : 1;
}

TEST(a_slow_start_of_one_sides_own_is_not_a_cold_start)
{
    workload *const starts[] = {rehashes_at_once, starts_slowly, starts_erratically};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        assert_reads_five_percent(starts[i], quiet, 0.15);
        assert_reads_five_percent(starts[i], chilly, COLD_TOLERANCE);
    }
}

static double starts_a_little_slowly(const struct turn *turn)
{
    return turn->side && turn->round < 4 ? 1.5 : 1;
}

static double often_starts_slowly(const struct turn *turn)
{
    return turn->side && turn->round < 14 && turn->side_luck < ROUNDS * 7 / 10 ? 2 : 1;
}

TEST(an_early_cost_is_kept_unless_it_follows_the_setups)
{
    assert_true(fabs(try_often(starts_a_little_slowly, chilly, 1, true).mean - 1) < 0.05);
    struct record got = try_often(often_starts_slowly, quiet, 4.9, true);
    struct record plain = try_often(often_starts_slowly, quiet, 4.9, false);
    assert_true(fabs(got.mean - plain.mean) < 0.05);
    assert_in_range(got.covered, plain.covered - 2, TRIES);
}

/* Both sides slow down together, at a time that differs by epoch: just what a burst does. */
static double flushes_by_the_clock(const struct turn *turn)
{
    return (turn->round + turn->epoch_luck) % ROUNDS >= 20 ? 1 : turn->side ? 3.6 : 3;
}

static double flushes_in_most_epochs(const struct turn *turn)
{
    return turn->epoch < 7 ? flushes_by_the_clock(turn) : 1;
}

static double flushes_in_some_epochs(const struct turn *turn)
{
    return turn->epoch < 3 ? flushes_by_the_clock(turn) : 1;
}

TEST(a_phase_that_looks_like_a_burst_is_not_lost)
{
    struct record got = try_often(flushes_by_the_clock, quiet, 5, true);
    assert_true(got.error < 0.15);
    assert_int_equal(got.worse, TRIES);
    assert_int_equal(try_often(flushes_in_most_epochs, quiet, 0, true).worse, TRIES);
    assert_int_equal(try_often(flushes_in_some_epochs, quiet, 0, true).same, 0);
    assert_in_range(try_often(steady, quiet, 0, true).same, TRIES * 9 / 10, TRIES);
}

TEST(without_noise_nothing_is_weighted)
{
    uint64_t rng = 2;
    workload *const exact[] = {has_a_slower_phase, rehashes_at_random, collects_at_random,
                               starts_slowly};
    for (size_t i = 0; i < COUNT_OF(exact); i++) {
        struct rounds rounds = simulate(exact[i], ideal, EPOCHS, &rng);
        struct steadying *factors = rounds_weigh(&rounds);
        for (size_t k = 0; k < (size_t)EPOCHS * SIDES; k++)
            assert_true(factors[k].evened == 1 && fabs(factors[k].weighted - 1) < 1e-12);
        free(factors);
        rounds_clear(&rounds);
    }
}

TEST(too_few_epochs_to_check_the_weights_go_without_them)
{
    uint64_t rng = 2;
    for (size_t epochs = 1; epochs < 6; epochs++) {
        struct rounds rounds = simulate(slower, noisy, epochs, &rng);
        assert_true(conclude(&rounds, true).center == conclude(&rounds, false).center);
        rounds_clear(&rounds);
    }
}

TEST(epochs_of_any_length_share_their_rounds_and_get_a_factor)
{
    uint64_t rng = 3;
    for (int i = 0; i < 300; i++) {
        struct rounds rounds = {.sides = 2 + rng_below(&rng, 3)};
        int64_t sizes[12] = {0};
        size_t epochs = 1 + rng_below(&rng, 14);
        for (size_t epoch = 0; epoch < epochs; epoch++) {
            rounds_begin_epoch(&rounds);
            for (size_t round = 0, end = 1 + rng_below(&rng, COUNT_OF(sizes)); round < end;
                 round++) {
                int64_t proposed = 1 + (int64_t)rng_below(&rng, 1000);
                sizes[round] = sizes[round] ? sizes[round] : proposed;
                assert_int_equal(rounds_next(&rounds, proposed), sizes[round]);
                for (size_t side = 0; side < rounds.sides; side++) {
                    double ns = (double)rng_below(&rng, 1ULL << rng_below(&rng, 40));
                    rounds_add_slice(&rounds, (struct slice_time){ns, 8e6 * uniform(&rng) - 4e6});
                }
            }
        }
        struct steadying *factors = rounds_weigh(&rounds);
        for (size_t k = 0; k < epochs * rounds.sides; k++) {
            assert_true(fabs(factors[k].evened - 1) < 0.1001);
            assert_true(factors[k].weighted > 0 && isfinite(factors[k].weighted));
        }
        free(factors);
        rounds_clear(&rounds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bursts_count_for_little),
        cmocka_unit_test(ticks_are_evened_out),
        cmocka_unit_test(the_order_of_the_setups_does_not_hide_a_change),
        cmocka_unit_test(neither_ticks_nor_a_cold_start_take_from_the_benchmarks_own),
        cmocka_unit_test(a_slow_start_of_one_sides_own_is_not_a_cold_start),
        cmocka_unit_test(an_early_cost_is_kept_unless_it_follows_the_setups),
        cmocka_unit_test(what_the_benchmark_does_itself_counts_in_full),
        cmocka_unit_test(a_phase_that_looks_like_a_burst_is_not_lost),
        cmocka_unit_test(without_noise_nothing_is_weighted),
        cmocka_unit_test(too_few_epochs_to_check_the_weights_go_without_them),
        cmocka_unit_test(epochs_of_any_length_share_their_rounds_and_get_a_factor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
