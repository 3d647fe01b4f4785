#include "stat/sample.h"
#include "util/mem.h"
#include "util/rng.h"

#include "unit.h"

#include <math.h>

TEST(interval_ranks_at_95_percent)
{
    static const size_t cases[][3] = {
        {5, 0, 5},   {6, 1, 6},    {7, 1, 7},    {8, 1, 7},    {9, 2, 8},
        {10, 2, 9},  {12, 3, 10},  {15, 4, 12},  {20, 6, 15},  {24, 8, 18},
        {25, 8, 18}, {30, 10, 21}, {31, 10, 22}, {50, 18, 32}, {100, 40, 60},
    };
    for (size_t i = 0, low, high; i < COUNT_OF(cases); i++) {
        sample_interval_ranks(cases[i][0], 0.95, &low, &high);
        assert_int_equal(low, cases[i][1]);
        assert_int_equal(high, cases[i][2]);
    }
    assert_int_equal(sample_size_for_interval(0.95), 6);
    assert_int_equal(sample_size_for_interval(1), 0);
}

/* The chance that the median lies between those ranks. */
static double coverage(size_t count, size_t low, size_t high)
{
    double ways = 1, total = 0;
    for (size_t below = 0; below < high; below++) {
        total += below >= low ? ways : 0;
        ways = ways * (double)(count - below) / (double)(below + 1);
    }
    return ldexp(total, -(int)count);
}

TEST(exact_intervals_cover_and_no_shorter_one_does)
{
    uint64_t rng = 1;
    for (int round = 0; round < 3000; round++) {
        size_t count = 1 + rng_below(&rng, 30), low, high;
        double level = 1 - pow(10, -(double)(1 + rng_below(&rng, 4000)) / 1000);
        sample_interval_ranks(count, level, &low, &high);
        assert_true(low < high && high <= count + 1);
        assert_true(coverage(count, low, high) >= level);
        for (size_t from = 0; from + high - low - 1 <= count + 1; from++)
            assert_true(coverage(count, from, from + high - low - 1) < level);
    }
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(sorts_as_qsort_does_and_finds_the_middle)
{
    static double ours[20000], theirs[20000];
    uint64_t rng = 2;
    for (size_t count = 1; count <= COUNT_OF(ours); count += 1 + count / 50) {
        uint64_t levels = count % 3 ? 1000000 : 5;
        double trend = rng_below(&rng, 2) ? 0 : (double)rng_below(&rng, 2) * 2e6 - 1e6;
        for (size_t i = 0; i < count; i++)
            ours[i] = theirs[i] = (double)rng_below(&rng, levels) - 2 + trend * (double)i;
        if (count > 9)
            ours[3] = theirs[3] = count % 2 ? INFINITY : -INFINITY;
        sample_sort(ours, count);
        qsort(theirs, count, sizeof *theirs, by_value);
        assert_memory_equal(ours, theirs, count * sizeof *ours);
        double middle = (theirs[(count - 1) / 2] + theirs[count / 2]) / 2;
        assert_true(fabs(sample_median(ours, count) - middle) <= 1e-12 * fmax(1, fabs(middle)));
    }
}

TEST(the_mode_is_the_smallest_on_a_tie)
{
    struct summary mode = sample_mode((double[]){1, 2, 2, 3, 3, 4}, 6);
    assert_true(mode.center == 2 && mode.low == 1 && mode.high == 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interval_ranks_at_95_percent),
        cmocka_unit_test(exact_intervals_cover_and_no_shorter_one_does),
        cmocka_unit_test(sorts_as_qsort_does_and_finds_the_middle),
        cmocka_unit_test(the_mode_is_the_smallest_on_a_tie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
