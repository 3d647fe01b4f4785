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
};

static const struct machine ideal = {0, false}, quiet = {0.02, false}, noisy = {0.02, true};

static double uniform(uint64_t *rng)
{
    return (double)(rng_next(rng) >> 11) / 0x1p53;
}

/* A burst lasts 10 rounds on average, and costs each slice 1 to 7 times its usual time. */
static struct rounds simulate(workload *cost, struct machine machine, size_t epochs, uint64_t *rng)
{
    struct rounds rounds = {.sides = SIDES};
    for (size_t epoch = 0; epoch < epochs; epoch++) {
        size_t luck[] = {rng_below(rng, ROUNDS), rng_below(rng, ROUNDS), rng_below(rng, ROUNDS)};
        bool burst = false;
        rounds_begin_epoch(&rounds);
        for (size_t round = 0; round < ROUNDS; round++) {
            burst = machine.bursts && uniform(rng) < (burst ? 0.9 : 0.015);
            rounds_next(&rounds, ITERATIONS);
            for (size_t side = 0; side < SIDES; side++) {
                double own = cost(&(struct turn){epoch, round, side, luck[SIDES], luck[side], rng});
                double lost = machine.jitter * uniform(rng) + (burst ? 1 + 6 * uniform(rng) : 0);
                rounds_add_slice(&rounds, llround(SLICE_NS * (own + lost)));
            }
        }
    }
    return rounds;
}

static struct summary conclude(const struct rounds *rounds, bool weighted)
{
    double *factors = rounds_weigh(rounds), plain[EPOCHS], steadied[EPOCHS];
    for (size_t i = 0; i < rounds->epochs.len; i++) {
        double sums[SIDES] = {0};
        for (size_t slice = 0; slice < rounds->epochs.at[i].len; slice++)
            sums[slice % SIDES] += rounds->epochs.at[i].at[slice];
        plain[i] = log(sums[1] / sums[0]);
        steadied[i] = plain[i] + log(factors[i * SIDES + 1] / factors[i * SIDES]);
    }
    free(factors);
    return paired_conclude(plain, weighted ? steadied : plain, rounds->epochs.len, 0.05);
}

/* Over all tries, in percent. */
struct record {
    double mean, error;
    int worse, better, same;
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

TEST(what_the_benchmark_does_itself_counts_in_full)
{
    workload *const costs[] = {rehashes_once,  rehashes_at_random, rehashes_more_slowly,
                               rehashes_often, has_a_slower_phase, collects_at_random,
                               grows_faster,   varies_by_chance};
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
    workload *const costs[] = {has_a_slower_phase, rehashes_at_random, collects_at_random};
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        struct rounds rounds = simulate(costs[i], ideal, EPOCHS, &rng);
        double *factors = rounds_weigh(&rounds);
        for (size_t k = 0; k < (size_t)EPOCHS * SIDES; k++)
            assert_true(fabs(factors[k] - 1) < 1e-12);
        free(factors);
        rounds_clear(&rounds);
    }
}

TEST(too_few_epochs_to_check_the_weights_go_without_them)
{
    uint64_t rng = 2;
    for (size_t epochs = 1; epochs < 8; epochs++) {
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
                for (size_t side = 0; side < rounds.sides; side++)
                    rounds_add_slice(&rounds,
                                     (int64_t)rng_below(&rng, 1ULL << rng_below(&rng, 40)));
            }
        }
        double *factors = rounds_weigh(&rounds);
        for (size_t k = 0; k < epochs * rounds.sides; k++)
            assert_true(factors[k] > 0 && isfinite(factors[k]));
        free(factors);
        rounds_clear(&rounds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bursts_count_for_little),
        cmocka_unit_test(what_the_benchmark_does_itself_counts_in_full),
        cmocka_unit_test(a_phase_that_looks_like_a_burst_is_not_lost),
        cmocka_unit_test(without_noise_nothing_is_weighted),
        cmocka_unit_test(too_few_epochs_to_check_the_weights_go_without_them),
        cmocka_unit_test(epochs_of_any_length_share_their_rounds_and_get_a_factor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
