#include "preload/maths.h"
#include "unit.h"
#include "util/rng.h"

#include <math.h>

TEST(exponential_agrees_with_libm)
{
    uint64_t rng = 1;
    for (int i = 0; i < 100000; i++) {
        uint64_t bits = rng_next(&rng) >> (i % 64);
        double expected = -log((double)((bits >> 11) + 1) * 0x1p-53);
        assert_true(fabs(maths_exponential(bits) - expected) < 1e-10);
    }
    assert_true(maths_exponential(UINT64_MAX) == 0);
}

TEST(hit_chance_agrees_with_libm)
{
    uint64_t rng = 2;
    for (int i = 0; i < 100000; i++) {
        double x = ldexp(1 + (double)rng_below(&rng, 1000) / 1000, i % 50 - 32);
        assert_true(fabs(maths_hit_chance(x) / -expm1(-x) - 1) < 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exponential_agrees_with_libm),
        cmocka_unit_test(hit_chance_agrees_with_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
