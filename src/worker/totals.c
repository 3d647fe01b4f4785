#include "worker/totals.h"

/* A terabyte a second is beyond any core's first-level cache. */
enum { MOST_BYTES_PER_NS = 1000 };

static bool grows_with_iterations(const struct epoch *now, const struct epoch *before)
{
    if (before->iterations <= 0 || before->bytes <= 0)
        return false;
    double longer = (double)now->iterations / (double)before->iterations;
    double larger = (double)now->bytes / (double)before->bytes;
    return longer >= 2 && larger > 0.9 * longer && larger < 1.1 * longer;
}

/* Being a multiple of the count proves nothing alone: 4096 is one under -benchtime 64x. */
bool totals_suspected(const struct epoch *now, const struct epoch *before)
{
    if (now->iterations < 2)
        return false;
    double most = (double)now->elapsed_ns * MOST_BYTES_PER_NS * (now->threads ? now->threads : 1);
    bool impossible = (double)now->bytes * (double)now->iterations > most;
    return (impossible && now->bytes % now->iterations == 0) || grows_with_iterations(now, before);
}
