/* Chooses what a report compares, by looking at the results, and groups them that way. */
#ifndef REPORT_REGROUP_H
#define REPORT_REGROUP_H

#include "stat/collection.h"

/* `flat` must come from QUERY_DEFAULTS with any filter, so that it keeps every key of every result.
 * The members of `wishes` that are not NULL override what would be chosen, except that tables are
 * still split by whatever would otherwise be pooled. */
struct collection *report_regroup(const struct tables *flat, const struct query *wishes,
                                  struct error *err);

#endif
