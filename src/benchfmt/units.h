/* What a unit's words say about it. Words are cut at `/`, `*` and `-`. */
#ifndef BENCHFMT_UNITS_H
#define BENCHFMT_UNITS_H

#include <stdbool.h>

enum bf_better { BF_LOWER = -1, BF_UNKNOWN, BF_HIGHER };

/* ns/op becomes sec/op and MB/s becomes B/s; values are to be multiplied by `factor`.
 * The caller frees the result. */
char *bf_tidy_unit(const char *unit, double *factor);

/* These take tidied units. */
bool bf_unit_is_bytes(const char *unit);
enum bf_better bf_unit_better(const char *unit);

#endif
