#include "stat/cold_start.h"

#include <math.h>

enum { EPOCH_PER_COLD_START = 10 };
/* Of the lead's size in single epochs, the share that whole rotations may leave: by chance, or if
 * they all leave it on the same side. */
#define MOST_LEFT 0.5
#define MOST_LEFT_ALWAYS 0.1

size_t cold_start_length(size_t suspected, size_t count)
{
    size_t most = count / EPOCH_PER_COLD_START;
    return suspected < most ? suspected : most;
}

static double early_share(const slice_times *epoch, size_t sides, size_t side, size_t suspected)
{
    size_t count = epoch->len / sides, length = cold_start_length(suspected, count);
    double early = 0, all = 0;
    for (size_t round = 0; round < count; round++) {
        double ns = epoch->at[round * sides + side].ns;
        all += ns;
        if (round < length)
            early += ns;
    }
    return early / all;
}

/* A side's lead is its early share, less the first side's. */
static bool lead_cancels(const struct rounds *rounds, size_t side, size_t suspected)
{
    size_t sides = rounds->sides, rotations = rounds->epochs.len / sides, ahead = 0;
    double single = 0, left = 0; /* sums of squares */
    for (size_t rotation = 0; rotation < rotations; rotation++) {
        double mean = 0;
        for (size_t i = 0; i < sides; i++) {
            const slice_times *epoch = &rounds->epochs.at[rotation * sides + i];
            double lead = early_share(epoch, sides, side, suspected) -
                          early_share(epoch, sides, 0, suspected);
            mean += lead / (double)sides;
            single += lead * lead / (double)sides;
        }
        left += mean * mean;
        ahead += mean > 0;
    }
    bool always = ahead == 0 || ahead == rotations;
    return sqrt(left) < (always ? MOST_LEFT_ALWAYS : MOST_LEFT) * sqrt(single);
}

bool cold_start_follows_setups(const struct rounds *rounds, size_t suspected)
{
    for (size_t side = 1; side < rounds->sides; side++)
        if (!lead_cancels(rounds, side, suspected))
            return false;
    return true;
}
