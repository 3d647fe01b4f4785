/* The two-sided Mann-Whitney U test. */
#ifndef STAT_UTEST_H
#define STAT_UTEST_H

#include <stddef.h>

enum { UTEST_MOST_EXACT = 50, UTEST_MOST_EXACT_TIED = 25 };

/* Saves working out a distribution again for the same sizes. Zeroed, it is empty. */
struct utest_cache {
    double *at_most[UTEST_MOST_EXACT + 1][UTEST_MOST_EXACT + 1];
};

void utest_cache_free(struct utest_cache *cache);

/* The p-value for two sorted samples, neither empty: exact up to those sizes, as twice the smaller
 * tail given the ties, and by the normal approximation beyond. */
double utest(const double *a, size_t a_count, const double *b, size_t b_count,
             struct utest_cache *cache);

/* The least p-value that samples of these sizes can give without ties. */
double utest_least_p(size_t a_count, size_t b_count);

#endif
