/* Ranks a pivot's columns, over the cases that all of their category have. */
#ifndef REPORT_RANKING_H
#define REPORT_RANKING_H

#include "report/outline.h"

struct standing {
    uint32_t column;
    size_t rank;   /* in its category, from 1 */
    double behind; /* the geometric mean of its ratios to the category's leader: 1 or more */
    size_t cases;
};

typedef VEC(struct standing) standings;

/* By category, then rank; empty where nothing can be ranked. With `by_category`, columns with
 * several keys are grouped by all but the last. Free `at`. */
standings ranking_of(const struct outline *outline, const struct pivot *pivot, bool by_category);

/* False if there is one category, or if each column would be first in one of its own. */
bool ranking_has_categories(const struct outline *outline, const struct pivot *pivot);
/* Whether the case counts towards the ranking of these columns. */
bool ranking_shares(const struct case_row *row, const struct standing *group, size_t size);

#endif
