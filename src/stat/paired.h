/* Compares samples that were taken in pairs: the Hodges-Lehmann estimate of the change, with the
 * interval of Wilcoxon's signed-rank test, whose ranks are capped where the pairs are few. It
 * assumes only that the pairs are independent, and that without a change either side is as likely
 * to lead by any amount. */
#ifndef STAT_PAIRED_H
#define STAT_PAIRED_H

#include "stat/gate.h"

enum { PAIRED_MOST = 2000 };

/* The largest sum of uncapped ranks that is significant at this level, two-sided; -1 if none is. */
long paired_critical_sum(size_t pairs, double alpha);
/* The fewest pairs, from `least` up, in which a change can be found despite a stray pair. */
size_t paired_enough(size_t least, double alpha);

/* For 1 to PAIRED_MOST differences. The bounds are infinite if there are too few. */
struct summary paired_estimate(const double *differences, size_t count, double alpha);
/* Goes by the `steady` differences, which have the bursts of other work taken out, unless that has
 * moved them one way time after time, as bursts would not. Where that is in doubt, the interval
 * spans both kinds. It always takes in the mean of the `plain` ones: what looks like a burst or a
 * stray pair may be the benchmark's own doing. */
struct summary paired_conclude(const double *plain, const double *steady, size_t count,
                               double alpha);

/* Compares each cell with its baseline, sample by sample; so it must come before tables_summarize.
 * No change is `same` if its interval lies within the unit's limit, or within 1%. */
void tables_compare_paired(struct tables *tables, double alpha, const limits *margins);

#endif
