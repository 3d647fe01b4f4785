/* How numbers read on a page: the prefix goes with the unit, and the digits stand alone. */
#ifndef REPORT_DISPLAY_H
#define REPORT_DISPLAY_H

#include "util/buf.h"

/* One scale for all of a unit's numbers in a section. */
struct display {
    double divisor;
    char *unit; /* "µs/op" */
};

/* Scaled so that the magnitude is at least 1, where a prefix allows. Free the unit. */
struct display display_for(double magnitude, const char *unit);
/* Scales the value. Whole counts as they are, else three significant digits or more, in groups of
 * thousands. */
void display_number(struct buf *out, double value, const struct display *display);

#endif
