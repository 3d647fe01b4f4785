#include "worker/batch.h"

static double least(double a, double b)
{
    return a < b ? a : b;
}

int64_t batch_next(const struct plan *plan, int64_t iterations, int64_t elapsed_ns, int64_t wall_ns)
{
    if (plan->iterations)
        return plan->iterations - iterations;

    double goal = (double)plan->goal_ns, done = (double)iterations;
    /* No batch is meant to outlast a tenth of the goal, so that a benchmark which slows down as it
     * goes does not overshoot by much; and the first trusts the warm-up with a hundredth. */
    double size = plan->guess_ns > 0 ? goal / 100 / plan->guess_ns : 0;
    if (iterations > 0) {
        double timed_left = goal - (double)elapsed_ns;
        double wall_left = BATCH_WALL_FACTOR * goal - (double)wall_ns;
        if (timed_left <= 0 || wall_left <= 0)
            return 0;
        size = least(done * timed_left / ((double)elapsed_ns + 1) * 1.01,
                     done * least(wall_left, goal / 10) / ((double)wall_ns + 1));
        size = least(size, 4 * done);
    }
    return (int64_t)least(size + 1, BATCH_MAX_ITERATIONS - done);
}
