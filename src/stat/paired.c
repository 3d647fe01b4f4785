#include "stat/paired.h"

#include <math.h>
#include <string.h>

#define DEFAULT_MARGIN 0.01
#define SUSPICION_LEVEL 0.05
#define PROOF_SHARE 0.2
enum { MOST_EXACT = 100, STRAY_RANK = 2 };

/* No rank counts for more than `cap`. */
static long exact_critical_sum(size_t pairs, size_t cap, double alpha)
{
    size_t size = pairs * (pairs + 1) / 4 + 1, sum = 0;
    double *chance = xcalloc(size, sizeof *chance), tail = 0;
    chance[0] = 1;
    for (size_t rank = 1; rank <= pairs; rank++) {
        size_t score = rank < cap ? rank : cap;
        for (size_t s = size; s--;)
            chance[s] = (chance[s] + (s >= score ? chance[s - score] : 0)) / 2;
    }
    while (sum + 1 < size && 2 * (tail += chance[sum]) <= alpha)
        sum++;
    free(chance);
    return (long)sum - 1;
}

/* The chance of a rank sum no larger. Its tails are lighter than a normal's, which would cost a
 * large suite power; so this has Edgeworth's term for kurtosis, as a factor that cannot turn
 * negative. */
static double approximate_tail(double n, double sum)
{
    double squares = n * (n + 1) * (2 * n + 1);
    double z = (sum + 0.5 - n * (n + 1) / 4) / sqrt(squares / 24);
    double kurtosis = -2.4 * (3 * n * n + 3 * n - 1) / squares;
    double tail = normal_cdf(z), density = exp(-z * z / 2) / sqrt(2 * M_PI);
    return tail > 0 ? tail * exp(-density / tail * kurtosis / 24 * z * (z * z - 3)) : 0;
}

long paired_critical_sum(size_t pairs, double alpha)
{
    if (pairs <= MOST_EXACT)
        return exact_critical_sum(pairs, pairs, alpha);
    long within = -1, beyond = (long)(pairs * (pairs + 1) / 4);
    while (beyond - within > 1) {
        long sum = (within + beyond) / 2;
        if (2 * approximate_tail((double)pairs, (double)sum) < alpha)
            within = sum;
        else
            beyond = sum;
    }
    return within;
}

size_t paired_enough(size_t least, double alpha)
{
    while (least < MOST_EXACT && paired_critical_sum(least, alpha) < STRAY_RANK)
        least++;
    return least;
}

struct rank_test {
    size_t cap;
    long critical;
};

/* Among few pairs the top rank alone exceeds the critical sum, so that one wild pair could veto all
 * the others. Ranks are then capped, as high as prevents that, if the level allows it. */
static struct rank_test choose_test(size_t pairs, double alpha)
{
    struct rank_test plain = {pairs, paired_critical_sum(pairs, alpha)}, test = plain;
    while (pairs <= MOST_EXACT && test.critical < (long)test.cap && --test.cap)
        test.critical = exact_critical_sum(pairs, test.cap, alpha);
    return test.cap ? test : plain;
}

/* The sorted averages of each value with itself and with those after it, `reach` in all at most.
 * Of ascending values, as many lie below a shift as the capped ranks of those below it add up to.
 * Returns their number. */
static size_t list_averages(const double *values, size_t count, size_t reach, double *averages)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i; j < count && j - i < reach; j++)
            averages[size++] = (values[i] + values[j]) / 2;
    sample_sort(averages, size);
    return size;
}

struct summary paired_estimate(const double *differences, size_t count, double alpha)
{
    double *values = memcpy(xcalloc(count, sizeof *values), differences, count * sizeof *values);
    double *averages = xcalloc(count * (count + 1) / 2, sizeof *averages);
    struct rank_test test = choose_test(count, alpha);
    size_t size = list_averages(values, count, count, averages);
    struct summary estimate = {sample_median(averages, size), -INFINITY, INFINITY};
    if (test.critical >= 0) {
        sample_sort(values, count);
        list_averages(values, count, test.cap, averages);
        estimate.low = averages[test.critical];
        for (size_t i = 0; i < count; i++)
            values[i] = -differences[i];
        sample_sort(values, count);
        list_averages(values, count, test.cap, averages);
        estimate.high = 0 - averages[test.critical]; /* never -0 */
    }
    free(values);
    free(averages);
    return estimate;
}

/* Ranks see a shift that most pairs have, whatever the others do. The sum sees a large one that
 * only some have. With too few pairs to tell, there may be one. */
static bool is_shifted(const double *plain, const double *steady, size_t count, double level)
{
    double *shifts = xcalloc(count, sizeof *shifts), sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        shifts[i] = steady[i] == plain[i] ? 0 : steady[i] - plain[i];
        sum += shifts[i];
        squares += shifts[i] * shifts[i];
    }
    struct summary shift = paired_estimate(shifts, count, level);
    free(shifts);
    return isinf(shift.low) || shift.low > 0 || shift.high < 0 ||
           (squares > 0 && 2 * normal_cdf(-fabs(sum) / sqrt(squares)) < level);
}

static struct summary choose_estimate(const double *plain, const double *steady, size_t count,
                                      double alpha)
{
    struct summary weighted = paired_estimate(steady, count, alpha);
    if (!is_shifted(plain, steady, count, SUSPICION_LEVEL))
        return weighted;
    /* Luck that misleads the plain differences shifts them too, so going by them alone is a second
     * chance of a false alarm. That takes stronger evidence: all the pairs, at most. */
    struct summary estimate = paired_estimate(plain, count, alpha);
    if (!is_shifted(plain, steady, count, fmax(PROOF_SHARE * alpha, ldexp(2, -(int)count)))) {
        estimate.low = fmin(estimate.low, weighted.low);
        estimate.high = fmax(estimate.high, weighted.high);
    }
    return estimate;
}

struct summary paired_conclude(const double *plain, const double *steady, size_t count,
                               double alpha)
{
    struct summary estimate = choose_estimate(plain, steady, count, alpha);
    /* Taken from the centre, so that equal differences give exactly themselves. */
    double excess = 0;
    for (size_t i = 0; i < count; i++)
        excess += (plain[i] - estimate.center) / (double)count;
    estimate.low = fmin(estimate.low, estimate.center + excess);
    estimate.high = fmax(estimate.high, estimate.center + excess);
    return estimate;
}

static double median_of(const struct cell *cell)
{
    size_t count = cell->samples.len;
    double *copy = memcpy(xcalloc(count, sizeof *copy), cell->samples.at, count * sizeof *copy);
    sample_sort(copy, count);
    double median = sample_median(copy, count);
    free(copy);
    return median;
}

/* A difference of logarithms, or of values where some are not above zero, as a fraction. */
static double as_change(double difference, bool logarithmic, double old)
{
    if (difference == 0 || isinf(difference))
        return difference == 0 ? 0 : difference;
    return logarithmic ? expm1(difference) : difference / fabs(old);
}

static void estimate_change(struct cell *cell, double alpha, double old)
{
    const double *before = cell->baseline->samples.at, *after = cell->samples.at;
    size_t count = cell->samples.len;
    bool logarithmic = true;
    for (size_t i = 0; i < count; i++)
        logarithmic &= before[i] > 0 && after[i] > 0;
    bool steadied =
        logarithmic && cell->steadying.len == count && cell->baseline->steadying.len == count;
    double *plain = xcalloc(2 * count, sizeof *plain), *steady = plain + count;
    for (size_t i = 0; i < count; i++) {
        plain[i] = before[i] == after[i] ? 0
                   : logarithmic         ? log(after[i] / before[i])
                                         : after[i] - before[i];
        steady[i] = plain[i];
        if (steadied) {
            struct steadying from = cell->baseline->steadying.at[i], to = cell->steadying.at[i];
            plain[i] += log(to.evened / from.evened);
            steady[i] += log(to.weighted / from.weighted);
        }
    }
    struct summary estimate = paired_conclude(plain, steady, count, alpha);
    free(plain);
    cell->comparison = (struct comparison){.change = as_change(estimate.center, logarithmic, old),
                                           .low = as_change(estimate.low, logarithmic, old),
                                           .high = as_change(estimate.high, logarithmic, old),
                                           .significant = estimate.low > 0 || estimate.high < 0,
                                           .too_few = isinf(estimate.low)};
}

static void compare_cell(struct tables *tables, const struct table *table, struct cell *cell,
                         size_t epochs, double alpha, const struct limit *limit)
{
    struct comparison *result = &cell->comparison;
    /* Equal counts are not enough: each side may lack other epochs. */
    if (cell->samples.len != epochs || cell->baseline->samples.len != epochs) {
        *result = (struct comparison){NAN,
                                      .low = -INFINITY,
                                      .high = INFINITY,
                                      .too_few = true,
                                      .incomplete = true,
                                      .note = "some epochs lack this unit"};
        return;
    }
    double old = median_of(cell->baseline);
    estimate_change(cell, alpha, old);
    double margin = !limit ? DEFAULT_MARGIN : limit->amount;
    if (limit && !limit->relative && old != 0)
        margin /= fabs(old);
    if (result->significant)
        result->verdict = verdict_of_change(table, result->change);
    else if (result->low >= -margin && result->high <= margin)
        result->verdict = VERDICT_SAME;
    if (result->too_few) {
        size_t needed = cell->samples.len;
        while (needed < MOST_EXACT && paired_critical_sum(needed, alpha) < 0)
            needed++;
        result->note =
            tables_note(tables, "need -count %zu or more to detect a difference", needed);
    }
}

/* For each row, the most samples that it has in any unit. The caller frees the list. */
static size_t *count_epochs(const struct tables *tables)
{
    size_t *epochs = xcalloc(tables->by_row->keys.keys.len, sizeof *epochs);
    for (size_t i = 0; i < tables->list.len; i++) {
        const struct table *table = &tables->list.at[i];
        for (const struct cell *cell = table->cells; cell < table->cells_end; cell++)
            if (cell->samples.len > epochs[cell->row])
                epochs[cell->row] = cell->samples.len;
    }
    return epochs;
}

void tables_compare_paired(struct tables *tables, double alpha, const limits *margins)
{
    size_t *epochs = count_epochs(tables);
    tables->paired = true;
    for (size_t i = 0; i < tables->list.len; i++) {
        const struct table *table = &tables->list.at[i];
        for (struct cell *cell = table->cells; cell < table->cells_end; cell++)
            if (cell->baseline)
                compare_cell(tables, table, cell, epochs[cell->row], alpha,
                             gate_limit(margins, table->unit));
    }
    free(epochs);
}
