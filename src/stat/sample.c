#include "stat/sample.h"

#include "util/mem.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { SHORT_RUN = 16, LONG_RUN = 128, MOST_EXACT = 30 };

/* A merge sort, because qsort's calls would be most of the time that a large input takes. */
static void sort_using(double *values, size_t count, double *spare)
{
    if (count <= SHORT_RUN) {
        for (size_t i = 1; i < count; i++) {
            double value = values[i];
            size_t at = i;
            for (; at && values[at - 1] > value; at--)
                values[at] = values[at - 1];
            values[at] = value;
        }
        return;
    }
    size_t half = count / 2, left = 0, right = half, to = 0;
    sort_using(values, half, spare);
    sort_using(values + half, count - half, spare);
    if (values[half - 1] <= values[half])
        return;
    memcpy(spare, values, half * sizeof *values);
    while (left < half && right < count) {
        double a = spare[left], b = values[right];
        values[to++] = b < a ? b : a;
        right += b < a;
        left += !(b < a);
    }
    memcpy(values + to, spare + left, (half - left) * sizeof *values);
}

/* One byte of a number that orders as the value does. */
static unsigned sort_digit(double value, unsigned shift)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits >> 63 ? ~bits : bits | UINT64_C(1) << 63) >> shift & 0xFF;
}

/* A radix sort from the top byte down, until the runs are short enough to merge. */
static void sort_by_digits(double *values, size_t count, double *spare, unsigned shift)
{
    size_t ends[256] = {0};
    for (size_t i = 0; i < count; i++)
        ends[sort_digit(values[i], shift)]++;
    for (size_t digit = 0, start = 0, size; digit < COUNT_OF(ends); digit++, start += size) {
        size = ends[digit];
        ends[digit] = start;
    }
    for (size_t i = 0; i < count; i++)
        spare[ends[sort_digit(values[i], shift)]++] = values[i];
    memcpy(values, spare, count * sizeof *values);
    for (size_t digit = 0, start = 0; digit < COUNT_OF(ends) && shift; start = ends[digit++]) {
        if (ends[digit] - start > LONG_RUN)
            sort_by_digits(values + start, ends[digit] - start, spare, shift - 8);
        else
            sort_using(values + start, ends[digit] - start, spare);
    }
}

void sample_sort(double *values, size_t count)
{
    size_t in_order = 1;
    while (in_order < count && values[in_order - 1] <= values[in_order])
        in_order++;
    if (in_order >= count)
        return;
    double *spare = count > SHORT_RUN ? xrealloc(NULL, count, sizeof *spare) : NULL;
    if (count > LONG_RUN)
        sort_by_digits(values, count, spare, 56);
    else
        sort_using(values, count, spare);
    free(spare);
}

/* Hyndman and Fan's eighth quantile at one half, rounding included, so that the digits printed are
 * benchstat's even where the midpoint lies on a rounding boundary. */
double sample_median(const double *sorted, size_t count)
{
    double whole, part = modf(1 / 3.0 + 0.5 * ((double)count + 1 / 3.0), &whole);
    size_t rank = (size_t)whole;
    if (rank == 0 || rank >= count)
        return sorted[rank ? count - 1 : 0];
    double below = sorted[rank - 1], above = sorted[rank];
    if (isinf(below) || isinf(above))
        return count % 2 ? sorted[count / 2] : below / 2 + above / 2;
    return below + part * (above - below);
}

double normal_cdf(double z)
{
    return erfc(-z / M_SQRT2) / 2;
}

/* `heads` and count - heads are equally likely, so either may join the run first. benchstat takes
 * the lower up to 20 coins, and from there on as its rounding falls; these are its choices. */
static bool lower_goes_first(size_t count, size_t heads)
{
    static const unsigned short upper_first[MOST_EXACT + 1] = {
        [21] = 0x94, 0x494, 0x94, 0x894, 0x494, 0x494, 0x2C94, 0x3494, 0x24F4, 0x65F4};
    return !(upper_first[count] >> heads & 1);
}

/* Grows a run of outcomes of count fair coins from the middle, the likelier neighbour first. */
static void exact_ranks(size_t count, double confidence, size_t *low, size_t *high)
{
    double chance[MOST_EXACT + 1];
    chance[0] = 1 / (double)(1UL << count);
    for (size_t heads = 0; heads < count; heads++)
        chance[heads + 1] = chance[heads] * (double)(count - heads) / (double)(heads + 1);
    *low = count / 2;
    *high = *low + 1;
    for (double total = chance[*low]; total < confidence && (*low > 0 || *high <= count);) {
        bool tie = *low + *high == count + 1;
        bool down = *low > 0 && (tie ? lower_goes_first(count, *low - 1) : *low + *high > count);
        total += chance[down ? --*low : (*high)++];
    }
}

static double normal_quantile_above(double tail)
{
    double low = 0, high = 40;
    for (int i = 0; i < 64; i++)
        *(normal_cdf(-(low + high) / 2) > tail ? &low : &high) = (low + high) / 2;
    return low;
}

void sample_interval_ranks(size_t count, double confidence, size_t *low, size_t *high)
{
    *low = 0;
    *high = count + 1;
    if (confidence >= 1)
        return;
    if (count <= MOST_EXACT) {
        exact_ranks(count, confidence, low, high);
        return;
    }
    double mean = (double)count / 2, deviation = sqrt((double)count) / 2;
    double reach = deviation * normal_quantile_above((1 - confidence) / 2);
    double from = floor(mean - reach - 0.5) + 1, to = ceil(mean + reach - 0.5) + 1;
    if (normal_cdf((to - 1.5 - mean) / deviation) - normal_cdf((from - 0.5 - mean) / deviation) >=
        confidence)
        to--;
    *low = (size_t)fmax(from, 0);
    *high = (size_t)fmin(to, (double)count + 1);
}

struct summary sample_summary(const double *sorted, size_t count, double confidence)
{
    size_t low, high;
    sample_interval_ranks(count, confidence, &low, &high);
    return (struct summary){sample_median(sorted, count), low ? sorted[low - 1] : -INFINITY,
                            high <= count ? sorted[high - 1] : INFINITY};
}

size_t sample_size_for_interval(double confidence)
{
    for (size_t count = 2, low, high; count <= SAMPLE_MOST_NEEDED; count++) {
        sample_interval_ranks(count, confidence, &low, &high);
        if (low > 0 && high <= count)
            return count;
    }
    return 0;
}

struct summary sample_mode(const double *sorted, size_t count)
{
    size_t best = 0, longest = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && sorted[end] == sorted[start])
            end++;
        if (end - start > longest) {
            best = start;
            longest = end - start;
        }
    }
    return (struct summary){sorted[best], sorted[0], sorted[count - 1]};
}

double sample_geomean(const double *values, size_t count)
{
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(values[i] > 0))
            return NAN;
        mean += (log(values[i]) - mean) / (double)(i + 1);
    }
    return count ? exp(mean) : NAN;
}
