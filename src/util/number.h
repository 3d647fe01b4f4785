/* Floating-point numbers as Go reads and prints them. */
#ifndef UTIL_NUMBER_H
#define UTIL_NUMBER_H

#include "util/buf.h"

#include <stdbool.h>

enum number_status { NUMBER_OK, NUMBER_SYNTAX, NUMBER_RANGE };

/* The whole string: decimal or hexadecimal, with `_` between digits, or Inf or NaN. */
enum number_status number_parse(const char *text, double *value);

/* The fewest digits that read back the same, with an exponent below 1e-4 and from 1e6 up. */
void number_shortest(struct buf *out, double value);
/* printf's %.*f, or %+.*f, with Go's spelling of infinities and NaN. */
void number_fixed(struct buf *out, double value, int decimals, bool plus);

#endif
