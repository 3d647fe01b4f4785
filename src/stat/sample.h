/* Statistics of one sample. Pure functions; no value may be NaN. */
#ifndef STAT_SAMPLE_H
#define STAT_SAMPLE_H

#include <stddef.h>

struct summary {
    double center, low, high; /* a bound may be infinite */
};

void sample_sort(double *values, size_t count);

/* These take sorted values, at least one. */
double sample_median(const double *sorted, size_t count);
/* The median, with a distribution-free interval. */
struct summary sample_summary(const double *sorted, size_t count, double confidence);
/* The mode (the smallest, on a tie), with the range. */
struct summary sample_mode(const double *sorted, size_t count);

/* The interval's ranks, from 1. A rank of 0 or count + 1 stands for infinity. */
void sample_interval_ranks(size_t count, double confidence, size_t *low, size_t *high);
/* The fewest values that give a finite interval, or 0 if more than SAMPLE_MOST_NEEDED. */
enum { SAMPLE_MOST_NEEDED = 50 };
size_t sample_size_for_interval(double confidence);

/* NaN if there is no value, or one that is not above zero. */
double sample_geomean(const double *values, size_t count);

double normal_cdf(double z);

#endif
