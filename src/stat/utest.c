#include "stat/utest.h"

#include "stat/sample.h"
#include "util/mem.h"

#include <math.h>
#include <stdbool.h>

struct ranking {
    size_t m, n;    /* the sizes of a and b */
    double twice_u; /* a pair counts 2 where a's value is larger, and 1 in a tie */
    double tie_term;
    size_t group_count;
    size_t groups[2 * UTEST_MOST_EXACT_TIED]; /* sizes of the first runs of equal values */
};

static void rank(const double *a, const double *b, struct ranking *out)
{
    for (size_t i = 0, j = 0; i < out->m || j < out->n;) {
        double value = j == out->n || (i < out->m && a[i] <= b[j]) ? a[i] : b[j];
        size_t first_i = i, first_j = j;
        while (i < out->m && a[i] == value)
            i++;
        while (j < out->n && b[j] == value)
            j++;
        size_t size = i - first_i + j - first_j;
        out->twice_u += (double)(i - first_i) * (double)(first_j + j);
        out->tie_term += (double)size * (double)size * (double)size - (double)size;
        if (out->group_count < COUNT_OF(out->groups))
            out->groups[out->group_count] = size;
        out->group_count++;
    }
}

static double choose(size_t total, size_t picked)
{
    double ways = 1;
    picked = picked < total - picked ? picked : total - picked;
    for (size_t i = 0; i < picked && isfinite(ways); i++)
        ways = round(ways * (double)(total - i) / (double)(i + 1));
    return ways;
}

/* The counts of U are the coefficients of the product of (1 - q^(n+i)) / (1 - q^i), i = 1..m.
 * They need 97 bits, and the subtractions need them all. */
static double *untied_distribution(size_t m, size_t n)
{
    size_t size = m * n / 2 + 1;
    __extension__ __int128 *ways = xcalloc(size, sizeof *ways), sum = 0;
    ways[0] = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t u = size - 1; u >= n + i; u--)
            ways[u] -= ways[u - n - i];
        for (size_t u = i; u < size; u++)
            ways[u] += ways[u - i];
    }
    double *at_most = xcalloc(size, sizeof *at_most), total = choose(m + n, m);
    for (size_t u = 0; u < size; u++)
        at_most[u] = (double)(sum += ways[u]) / total;
    free(ways);
    return at_most;
}

static void add_scaled(double *restrict to, const double *restrict from, double factor,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] += factor * from[i];
}

/* Deals each run of equal values between the samples. ways[k][s] counts the deals so far that give
 * k values to a sample of size m, and a doubled U of s, up to `limit`. */
static double tied_smaller_tail(const struct ranking *ranking, size_t m, size_t n, size_t limit)
{
    size_t width = limit + 1, dealt = 0;
    double *ways = xcalloc((m + 1) * width, sizeof *ways);
    ways[0] = 1;
    for (size_t g = 0; g < ranking->group_count; dealt += ranking->groups[g++]) {
        size_t size = ranking->groups[g];
        for (size_t k = (dealt < m ? dealt : m) + 1; k-- > (dealt > n ? dealt - n : 0);) {
            double picks = 1;
            for (size_t take = 1; take <= size && k + take <= m; take++) {
                size_t gain = take * (2 * (dealt - k) + size - take), most = 2 * k * (dealt - k);
                picks = picks * (double)(size - take + 1) / (double)take;
                /* Each value still to be picked beats all that the other sample has by now. */
                size_t least = gain + 2 * (m - k - take) * (dealt - k + size - take);
                if (least <= limit)
                    add_scaled(ways + (k + take) * width + gain, ways + k * width, picks,
                               1 + (most < limit - least ? most : limit - least));
            }
        }
    }
    double below = 0, equal = ways[m * width + limit], total = choose(m + n, m);
    for (size_t s = 0; s < limit; s++)
        below += ways[m * width + s];
    free(ways);
    return fmin(below + equal, total - below) / total;
}

static double approximate(const struct ranking *ranking)
{
    double pairs = (double)ranking->m * (double)ranking->n, all = (double)(ranking->m + ranking->n);
    double variance = pairs * (all + 1 - ranking->tie_term / (all * (all - 1))) / 12;
    double excess = (ranking->twice_u - pairs) / 2;
    double below = normal_cdf((excess ? excess - copysign(0.5, excess) : 0) / sqrt(variance));
    return 2 * fmin(below, 1 - below);
}

double utest(const double *a, size_t a_count, const double *b, size_t b_count,
             struct utest_cache *cache)
{
    struct ranking ranking = {.m = a_count, .n = b_count};
    rank(a, b, &ranking);
    bool tied = ranking.tie_term > 0;
    size_t most = tied ? UTEST_MOST_EXACT_TIED : UTEST_MOST_EXACT;
    if (ranking.group_count == 1)
        return 1;
    if (a_count > most || b_count > most)
        return approximate(&ranking);

    /* From the side of the sample with the smaller U, which keeps the tables small. */
    size_t twice_u = (size_t)ranking.twice_u, other = 2 * a_count * b_count - twice_u;
    if (tied)
        return fmin(1,
                    2 * (twice_u <= other ? tied_smaller_tail(&ranking, a_count, b_count, twice_u)
                                          : tied_smaller_tail(&ranking, b_count, a_count, other)));
    double **at_most = &cache->at_most[a_count][b_count];
    if (!*at_most)
        *at_most = untied_distribution(a_count, b_count);
    return fmin(1, 2 * (*at_most)[(twice_u < other ? twice_u : other) / 2]);
}

double utest_least_p(size_t a_count, size_t b_count)
{
    if (a_count > UTEST_MOST_EXACT || b_count > UTEST_MOST_EXACT)
        return approximate(&(struct ranking){.m = a_count, .n = b_count});
    return 2 / choose(a_count + b_count, a_count);
}

void utest_cache_free(struct utest_cache *cache)
{
    for (size_t m = 0; m <= UTEST_MOST_EXACT; m++)
        for (size_t n = 0; n <= UTEST_MOST_EXACT; n++)
            free(cache->at_most[m][n]);
}
