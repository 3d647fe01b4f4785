#include "stat/sample.h"
#include "stat/utest.h"
#include "util/rng.h"

#include "unit.h"

#include <math.h>

static void assert_close(double got, double want)
{
    if (!(fabs(got - want) <= 1e-12 * want))
        fail_msg("%.17g is not %.17g", got, want);
}

/* Of the values whose bits are set in `picked`, against the others. */
static int doubled_u(const double *pool, size_t count, unsigned picked)
{
    int u = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count && (picked >> i & 1); j++)
            u += picked >> j & 1 ? 0 : (pool[i] > pool[j]) + (pool[i] >= pool[j]);
    return u;
}

static double p_by_enumeration(const double *pool, size_t m, size_t n)
{
    int seen = doubled_u(pool, m + n, (1U << m) - 1);
    double below = 0, above = 0, all = 0;
    for (unsigned picked = 0; picked < 1U << (m + n); picked++) {
        if ((size_t)__builtin_popcount(picked) != m)
            continue;
        int u = doubled_u(pool, m + n, picked);
        below += u <= seen;
        above += u >= seen;
        all++;
    }
    return fmin(1, 2 * fmin(below, above) / all);
}

TEST(agrees_with_enumeration_in_either_order)
{
    static struct utest_cache cache;
    uint64_t rng = 1;
    for (int round = 0; round < 1500; round++) {
        size_t m = 1 + rng_below(&rng, 7), n = 1 + rng_below(&rng, 7);
        uint64_t levels = round % 4 ? 1 + rng_below(&rng, 8) : 1000000;
        double pool[14], shift = (double)rng_below(&rng, levels);
        for (size_t i = 0; i < m + n; i++)
            pool[i] = (double)rng_below(&rng, levels) + (i < m ? 0 : shift);
        sample_sort(pool, m);
        sample_sort(pool + m, n);
        double want = p_by_enumeration(pool, m, n);
        assert_close(utest(pool, m, pool + m, n, &cache), want);
        assert_close(utest(pool + m, n, pool, m, &cache), want);
    }
    utest_cache_free(&cache);
}

TEST(the_largest_exact_cases_keep_their_precision)
{
    static struct utest_cache cache;
    double rising[100], steps[50];
    for (int i = 0; i < 100; i++)
        rising[i] = i;
    for (int i = 0; i < 50; i++)
        steps[i] = i >= 25;
    assert_close(utest(rising, 50, rising + 50, 50, &cache), 2 / 100891344545564193334812497256.0);
    assert_close(utest(steps, 25, steps + 25, 25, &cache), 2 / 126410606437752.0);
    utest_cache_free(&cache);
}

TEST(the_least_p_is_that_of_separated_samples)
{
    static struct utest_cache cache;
    double rising[130];
    for (int i = 0; i < 130; i++)
        rising[i] = i;
    for (size_t m = 1; m <= 6; m++)
        for (size_t n = 1; n <= 120; n++)
            assert_close(utest_least_p(m, n), utest(rising, m, rising + m, n, &cache));
    utest_cache_free(&cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_enumeration_in_either_order),
        cmocka_unit_test(the_largest_exact_cases_keep_their_precision),
        cmocka_unit_test(the_least_p_is_that_of_separated_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
