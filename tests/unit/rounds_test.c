/* Simulated benchmarks, whose true change is known, on simulated machines. */
#include "stat/paired.h"
#include "stat/rounds.h"
#include "util/rng.h"

#include "unit.h"

#include <math.h>

enum { EPOCHS = 10, ROUNDS = 200, ITERATIONS = 50, SLICE_NS = 500000, TRIES = 100, SIDES = 2 };

struct turn {
    size_t round, side;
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
                double own = cost(&(struct turn){round, side, luck[SIDES], luck[side], rng});
                double lost = machine.jitter * uniform(rng) + (burst ? 1 + 6 * uniform(rng) : 0);
                rounds_add_slice(&rounds, llround(SLICE_NS * (own + lost)));
            }
        }
    }
    return rounds;
}

static double *plain_sums(const struct rounds *rounds)
{
    double *sums = xcalloc(rounds->epochs.len * rounds->sides, sizeof *sums);
    for (size_t i = 0; i < rounds->epochs.len; i++)
        for (size_t slice = 0; slice < rounds->epochs.at[i].len; slice++)
            sums[i * rounds->sides + slice % rounds->sides] += rounds->epochs.at[i].at[slice];
    return sums;
}

/* Over all tries, in percent. */
struct record {
    double mean, error;
    int worse, better;
};

static struct record try_often(workload *cost, struct machine machine, double truth,
                               double *(*add_up)(const struct rounds *))
{
    struct record record = {0};
    uint64_t rng = 1;
    for (int i = 0; i < TRIES; i++) {
        struct rounds rounds = simulate(cost, machine, EPOCHS, &rng);
        double *times = add_up(&rounds), changes[EPOCHS];
        for (size_t epoch = 0; epoch < EPOCHS; epoch++)
            changes[epoch] = 100 * (times[epoch * SIDES + 1] / times[epoch * SIDES] - 1);
        struct summary got = paired_estimate(changes, EPOCHS, 0.05);
        record.mean += got.center / TRIES;
        record.error += fabs(got.center - truth) / TRIES;
        record.worse += got.low > 0;
        record.better += got.high < 0;
        free(times);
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
    struct record same = try_often(steady, noisy, 0, rounds_weigh);
    assert_true(same.error < try_often(steady, noisy, 0, plain_sums).error / 4);
    assert_in_range(same.worse + same.better, 0, TRIES / 10);
    struct record changed = try_often(slower, noisy, 1, rounds_weigh);
    assert_true(fabs(changed.mean - 1) < 0.15);
    /* Not every time: a burst of a single round passes for a rare iteration. */
    assert_in_range(changed.worse, TRIES * 3 / 4, TRIES);
    assert_in_range(try_often(slower, noisy, 1, plain_sums).worse, 0, TRIES / 4);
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
        for (int bursts = 0; bursts < 2; bursts++) {
            struct record got = try_often(costs[i], bursts ? noisy : quiet, 5, rounds_weigh);
            if (fabs(got.mean - 5) > 0.5 || got.worse < TRIES * 9 / 10)
                fail_msg("workload %zu, bursts %d: read as %.2f%%, found %d times", i, bursts,
                         got.mean, got.worse);
        }
    }
}

/* Both sides slow down together, at a time that differs by epoch: just what a burst does. */
static double flushes_by_the_clock(const struct turn *turn)
{
    return (turn->round + turn->epoch_luck) % ROUNDS >= 20 ? 1 : turn->side ? 3.6 : 3;
}

TEST(a_burst_that_always_favours_one_side_is_the_benchmarks_own)
{
    struct record got = try_often(flushes_by_the_clock, quiet, 5, rounds_weigh);
    assert_true(got.error < 0.15);
    assert_int_equal(got.worse, TRIES);
}

static void assert_plain(struct rounds rounds)
{
    double *got = rounds_weigh(&rounds), *sums = plain_sums(&rounds);
    for (size_t i = 0; i < rounds.epochs.len * rounds.sides; i++)
        assert_true(fabs(got[i] / sums[i] - 1) < 1e-12);
    free(got);
    free(sums);
    rounds_clear(&rounds);
}

TEST(without_noise_or_enough_epochs_times_are_plain_sums)
{
    uint64_t rng = 2;
    assert_plain(simulate(has_a_slower_phase, ideal, EPOCHS, &rng));
    assert_plain(simulate(rehashes_at_random, ideal, EPOCHS, &rng));
    for (size_t epochs = 1; epochs < 8; epochs++)
        assert_plain(simulate(slower, noisy, epochs, &rng));
}

TEST(epochs_of_any_length_share_their_rounds_and_get_a_time)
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
        double *times = rounds_weigh(&rounds);
        for (size_t k = 0; k < epochs * rounds.sides; k++)
            assert_true(times[k] > 0 && isfinite(times[k]));
        free(times);
        rounds_clear(&rounds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bursts_count_for_little),
        cmocka_unit_test(what_the_benchmark_does_itself_counts_in_full),
        cmocka_unit_test(a_burst_that_always_favours_one_side_is_the_benchmarks_own),
        cmocka_unit_test(without_noise_or_enough_epochs_times_are_plain_sums),
        cmocka_unit_test(epochs_of_any_length_share_their_rounds_and_get_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
