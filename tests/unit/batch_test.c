/* Whole epochs, on a simulated clock. */
#include "worker/batch.c" /* NOLINT(bugprone-suspicious-include): the worker is not a library */

#include "util/clock.h"
#include "util/rng.h"

#include "unit.h"

#include <math.h>

/* Iteration i takes timed + i * growth on the timer, and `paused` off it. */
struct workload {
    double timed, growth, paused;
};

struct totals {
    int64_t iterations;
    double elapsed, wall;
    int batches;
};

static struct totals simulate(struct plan plan, struct workload work)
{
    struct totals t = {0};
    for (int64_t size;
         (size = batch_next(&plan, t.iterations, (int64_t)t.elapsed, (int64_t)t.wall));) {
        assert_true(size > 0 && ++t.batches < 200);
        t.iterations += size;
        double n = (double)t.iterations;
        t.elapsed = n * work.timed + n * (n - 1) / 2 * work.growth;
        t.wall = t.elapsed + n * work.paused;
    }
    return t;
}

static double random_magnitude(uint64_t *rng, double low, double high)
{
    return pow(10, low + (high - low) * (double)(rng_next(rng) >> 11) * 0x1p-53);
}

TEST(a_fixed_count_is_one_batch)
{
    struct totals t = simulate((struct plan){.iterations = INT64_MAX}, (struct workload){0});
    assert_true(t.iterations == INT64_MAX && t.batches == 1);
}

TEST(a_steady_loop_ends_just_past_the_goal)
{
    uint64_t rng = 1;
    for (int i = 0; i < 20000; i++) {
        double goal = floor(random_magnitude(&rng, 4, 10)), each = random_magnitude(&rng, 1.1, 11);
        /* No warm-up, or one that was out by up to fifty times. */
        double guess = i % 4 ? each * random_magnitude(&rng, -1.7, 1.7) : 0;
        struct totals t = simulate((struct plan){.goal_ns = (int64_t)goal, .guess_ns = guess},
                                   (struct workload){.timed = each});
        assert_true(t.elapsed >= goal && t.elapsed <= goal * 1.01 + each);
        assert_true(t.batches <= 40);
    }
}

TEST(a_loop_that_slows_down_overshoots_little)
{
    uint64_t rng = 2;
    for (int i = 0; i < 2000; i++) {
        struct workload work = {.timed = 10, .growth = random_magnitude(&rng, -6, 3)};
        /* What the warm-up, a tenth as long, would have seen. */
        struct totals warm = simulate((struct plan){.goal_ns = NS_PER_SEC / 10}, work);
        struct plan plan = {.goal_ns = NS_PER_SEC, .guess_ns = warm.wall / (double)warm.iterations};
        assert_in_range(simulate(plan, work).elapsed, NS_PER_SEC, NS_PER_SEC * 5 / 4);
    }
}

TEST(a_mostly_paused_loop_ends_by_wall_time)
{
    struct totals t = simulate((struct plan){.goal_ns = NS_PER_SEC},
                               (struct workload){.timed = 30, .paused = 1e6});
    assert_in_range(t.wall, BATCH_WALL_FACTOR * NS_PER_SEC, BATCH_WALL_FACTOR * NS_PER_SEC + 2e6);
}

TEST(a_loop_that_takes_no_time_ends_at_the_limit)
{
    const struct plan plans[] = {{.goal_ns = NS_PER_SEC},
                                 {.goal_ns = INT64_C(1) << 62, .guess_ns = 1e-9}};
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(simulate(plans[i], (struct workload){0}).iterations, BATCH_MAX_ITERATIONS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fixed_count_is_one_batch),
        cmocka_unit_test(a_steady_loop_ends_just_past_the_goal),
        cmocka_unit_test(a_loop_that_slows_down_overshoots_little),
        cmocka_unit_test(a_mostly_paused_loop_ends_by_wall_time),
        cmocka_unit_test(a_loop_that_takes_no_time_ends_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
