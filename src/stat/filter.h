/* benchstat's -filter: key:value terms under -, AND and OR. */
#ifndef STAT_FILTER_H
#define STAT_FILTER_H

#include "stat/keys.h"
#include "util/error.h"

enum { FILTER_DEEPEST = 200 };

struct filter;

struct filter *filter_parse(const char *text, struct error *err);
/* Judges one measurement, whose unit is given as written and tidied. */
bool filter_match(const struct filter *filter, const struct subject *subject, const char *unit,
                  const char *tidy_unit);
void filter_free(struct filter *filter);

#endif
