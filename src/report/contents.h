/* What a report says, as sheets. */
#ifndef REPORT_CONTENTS_H
#define REPORT_CONTENTS_H

#include "report/outline.h"
#include "report/report.h"
#include "stat/sheet.h"

/* One sentence. The caller frees it. */
char *contents_totals(const struct outline *outline);
/* A row for each section. */
struct sheet contents_summary(const struct outline *outline);

/* For a section that compares: cases by columns, in one unit; and the ranking in that unit. */
struct sheet contents_pivot(const struct outline *outline, const struct section *section,
                            const struct pivot *pivot);
struct sheet contents_ranking(const struct outline *outline, const struct pivot *pivot);
/* For one that does not: cases by units. */
struct sheet contents_units(const struct section *section);

/* The configuration and facts of each input. */
struct sheet contents_configuration(const struct report *report);

#define CONTENTS_LEGEND                                                                              \
    "Figures are medians; ± is the wider side of their 95% interval, and ∞ means fewer than six " \
    "samples. Bold marks the best of a row, and any that a Mann-Whitney test at 5% cannot tell "     \
    "from it."

#endif
