#include "stat/paired.h"
#include "util/rng.h"

#include "unit.h"

#include <math.h>

enum { MOST_ENUMERATED = 16 };

static const double levels[] = {0, 0.0005, 0.01, 0.03125, 0.05, 0.0625, 0.2, 0.5};

static double uniform(uint64_t *rng)
{
    return ((double)(rng_next(rng) >> 12) + 0.5) / 0x1p52;
}

/* Symmetric about 0: flat, without a mean, or of a size that differs from pair to pair. */
static double noise(uint64_t *rng, int shape, size_t pair)
{
    double u = uniform(rng) - 0.5;
    return shape == 0 ? u : shape == 1 ? tan(M_PI * u) : u * (double)(1 + pair * pair);
}

/* `chance` has the probability of each rank sum. */
static long critical_of(const double *chance, double alpha)
{
    long sum = 0;
    for (double tail = 0; 2 * (tail += chance[sum]) <= alpha;)
        sum++;
    return sum - 1;
}

/* Beyond 100 pairs the sum is approximated. */
TEST(approximate_sums_are_close_and_hold_their_level)
{
    enum { MOST = 160, SIZE = MOST * (MOST + 1) / 2 + 1 };
    static double chance[SIZE] = {1};
    for (size_t pairs = 1; pairs <= MOST; pairs++) {
        for (size_t sum = SIZE; sum--;)
            chance[sum] = (chance[sum] + (sum >= pairs ? chance[sum - pairs] : 0)) / 2;
        for (size_t i = 1; pairs >= 95 && i < COUNT_OF(levels); i++) {
            long got = paired_critical_sum(pairs, levels[i]);
            assert_in_range(got, critical_of(chance, 0.98 * levels[i]),
                            critical_of(chance, 1.01 * levels[i]));
        }
    }
    assert_int_equal(paired_critical_sum(PAIRED_MOST, 0), -1);
}

static long capped(size_t rank, size_t cap)
{
    return (long)(rank < cap ? rank : cap);
}

static long capped_critical_sum(size_t pairs, size_t cap, double alpha)
{
    double chance[MOST_ENUMERATED * (MOST_ENUMERATED + 1) / 2 + 1] = {0};
    for (unsigned signs = 0; signs < 1U << pairs; signs++) {
        long sum = 0;
        for (size_t rank = 1; rank <= pairs; rank++)
            sum += capped(rank, cap) * (signs >> (rank - 1) & 1);
        chance[sum] += 1.0 / (1U << pairs);
    }
    return critical_of(chance, alpha);
}

TEST(critical_sums_agree_with_enumeration)
{
    for (size_t pairs = 1; pairs <= MOST_ENUMERATED; pairs++)
        for (size_t i = 0; i < COUNT_OF(levels); i++)
            assert_int_equal(paired_critical_sum(pairs, levels[i]),
                             capped_critical_sum(pairs, pairs, levels[i]));
}

/* Of the values on one side of the shift: above it, or with a `sign` of -1 below. */
static long rank_sum(const double *values, size_t count, size_t cap, double shift, int sign)
{
    long sum = 0;
    for (size_t i = 0; i < count; i++) {
        size_t rank = 0;
        for (size_t k = 0; k < count; k++)
            rank += fabs(values[k] - shift) <= sign * (values[i] - shift);
        sum += capped(rank, cap);
    }
    return sum;
}

TEST(the_interval_is_the_shifts_that_the_test_accepts)
{
    uint64_t rng = 1;
    for (size_t count = 1; count <= MOST_ENUMERATED; count++) {
        for (const double *alpha = levels; alpha < levels + COUNT_OF(levels); alpha++) {
            size_t cap = count;
            while (cap && capped_critical_sum(count, cap, *alpha) < (long)cap)
                cap--;
            cap = cap ? cap : count;
            long critical = capped_critical_sum(count, cap, *alpha);
            for (int round = 0; round < 100; round++) {
                double values[MOST_ENUMERATED], shift = noise(&rng, 0, 0);
                for (size_t i = 0; i < count; i++)
                    values[i] = noise(&rng, 0, i);
                struct summary got = paired_estimate(values, count, *alpha);
                assert_int_equal(shift >= got.low,
                                 rank_sum(values, count, cap, shift, -1) > critical);
                assert_int_equal(shift <= got.high,
                                 rank_sum(values, count, cap, shift, 1) > critical);
                assert_true(got.low <= got.center && got.center <= got.high);
            }
        }
    }
}

TEST(intervals_cover_as_often_as_they_claim)
{
    enum { ROUNDS = 8000 };
    /* The levels that can be had just under 5%, as counts of the 2^n patterns of signs. */
    static const struct {
        size_t count;
        double misses;
    } cases[] = {{6, 2 / 64.0}, {10, 44 / 1024.0}, {14, 810 / 16384.0}};
    uint64_t rng = 2;
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        for (int shape = 0; shape < 3; shape++) {
            double values[14], missed = 0, expected = ROUNDS * cases[c].misses;
            for (int round = 0; round < ROUNDS; round++) {
                double truth = noise(&rng, 0, 0);
                for (size_t i = 0; i < cases[c].count; i++)
                    values[i] = truth + noise(&rng, shape, i);
                struct summary got = paired_estimate(values, cases[c].count, 0.05);
                missed += truth < got.low || truth > got.high;
            }
            if (fabs(missed - expected) > 4 * sqrt(expected))
                fail_msg("%zu pairs, shape %d: %g misses for %g", cases[c].count, shape, missed,
                         expected);
        }
    }
}

TEST(swapping_the_sides_mirrors_the_estimate)
{
    uint64_t rng = 3;
    for (int round = 0; round < 500; round++) {
        size_t count = 1 + rng_below(&rng, 30);
        double values[30], mirrored[30];
        for (size_t i = 0; i < count; i++) {
            values[i] = (double)rng_below(&rng, 9) - 3; /* with ties and zeros */
            mirrored[count - 1 - i] = -values[i];
        }
        struct summary a = paired_estimate(values, count, 0.05);
        struct summary b = paired_estimate(mirrored, count, 0.05);
        assert_true(a.center == -b.center && a.low == -b.high && a.high == -b.low);
    }
}

TEST(one_wild_pair_neither_moves_the_estimate_nor_hides_the_change)
{
    double values[] = {1, 1.1, 0.9, 1, 1.1, 0.9, 1, 1.1, 0.9, -1e9};
    struct summary got = paired_estimate(values, COUNT_OF(values), 0.05);
    assert_true(got.low >= 0.9 && got.low <= got.center && got.center <= got.high &&
                got.high <= 1.1);
    values[0] = -1e9;
    assert_true(paired_estimate(values, COUNT_OF(values), 0.05).low < 0);
}

TEST(a_stall_that_one_epoch_reaches_stays_in_the_interval)
{
    for (size_t count = 6; count <= 30; count++) {
        double values[30];
        for (size_t i = 0; i < count; i++)
            values[i] = i ? -0.02 : 0.1 * (double)count;
        struct summary got = paired_conclude(values, values, count, 0.05);
        assert_true(got.center == -0.02 && got.low == -0.02 && got.high > 0.08);
    }
}

TEST(the_choice_between_plain_and_steady_keeps_the_level)
{
    enum { MOST = 20 };
    static const struct {
        size_t count;
        double alpha;
    } cases[] = {{7, 0.05}, {10, 0.05}, {10, 0.01}, {MOST, 0.05}};
    uint64_t rng = 4;
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        for (int burst = 1; burst < 10; burst *= 3) {
            int rounds = (int)(500 / cases[c].alpha), alarms = 0;
            for (int round = 0; round < rounds; round++) {
                double plain[MOST], steady[MOST];
                for (size_t i = 0; i < cases[c].count; i++) {
                    steady[i] = noise(&rng, 0, i);
                    plain[i] = steady[i] + burst * noise(&rng, 0, i);
                }
                struct summary got = paired_conclude(plain, steady, cases[c].count, cases[c].alpha);
                alarms += got.low > 0 || got.high < 0;
            }
            /* The level allows 500, give or take 22. */
            if (alarms > 550)
                fail_msg("case %zu, bursts of %d: %d false alarms", c, burst, alarms);
        }
    }
}

TEST(a_suite_of_any_size_tells_a_burst_from_a_bias)
{
    for (int comparisons = 1; comparisons < 600; comparisons++) {
        double alpha = 0.05 / comparisons, bursts[30], biased[30], steady[30], none[30] = {0};
        size_t count = paired_enough(10, alpha);
        for (size_t i = 0; i < count; i++) {
            steady[i] = 1;
            bursts[i] = i % 2 ? 4 : -2;
            biased[i] = 1 + (double)i / 100;
        }
        assert_true(paired_conclude(bursts, steady, count, alpha).low > 0);
        assert_true(paired_conclude(biased, none, count, alpha).low > 0);
    }
}

TEST(a_bias_in_doubt_keeps_the_plain_estimate_and_both_intervals)
{
    double plain[] = {5, 5.1, 4.9, 5.2, 4.8, 5.3, 4.7, 0.01, -0.01, 0.02}, steady[10] = {0};
    struct summary got = paired_conclude(plain, steady, COUNT_OF(plain), 0.01);
    struct summary alone = paired_estimate(plain, COUNT_OF(plain), 0.01);
    assert_true(got.center == alone.center && got.high == alone.high);
    assert_true(alone.low > 0 && got.low == 0);
}

TEST(enough_pairs_allow_for_a_stray_one)
{
    assert_int_equal(paired_enough(10, 0.05), 10);
    for (int comparisons = 1; comparisons < 1000000; comparisons *= 3) {
        double alpha = 0.05 / comparisons, values[100];
        size_t count = paired_enough(10, alpha);
        assert_in_range(count, 10, 30);
        for (size_t i = 0; i < count; i++)
            values[i] = i == 1 ? -2 : 1 + (double)i;
        assert_true(paired_estimate(values, count, alpha).low > 0);
        assert_true(count == 10 || paired_critical_sum(count - 1, alpha) < 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(critical_sums_agree_with_enumeration),
        cmocka_unit_test(approximate_sums_are_close_and_hold_their_level),
        cmocka_unit_test(the_interval_is_the_shifts_that_the_test_accepts),
        cmocka_unit_test(intervals_cover_as_often_as_they_claim),
        cmocka_unit_test(swapping_the_sides_mirrors_the_estimate),
        cmocka_unit_test(one_wild_pair_neither_moves_the_estimate_nor_hides_the_change),
        cmocka_unit_test(a_stall_that_one_epoch_reaches_stays_in_the_interval),
        cmocka_unit_test(the_choice_between_plain_and_steady_keeps_the_level),
        cmocka_unit_test(a_suite_of_any_size_tells_a_burst_from_a_bias),
        cmocka_unit_test(a_bias_in_doubt_keeps_the_plain_estimate_and_both_intervals),
        cmocka_unit_test(enough_pairs_allow_for_a_stray_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
