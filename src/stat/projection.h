/* benchstat's -table, -row, -col and -ignore: lists of keys, each with an order for its values. */
#ifndef STAT_PROJECTION_H
#define STAT_PROJECTION_H

#include "util/error.h"
#include "util/intern.h"

#include <stdbool.h>

struct field {
    char *key;
    enum field_order { ORDER_FIRST, ORDER_ALPHA, ORDER_NUM, ORDER_FIXED } order;
    struct intern values; /* the listed ones, or those seen so far, in order */
};

typedef VEC(struct field) projection;

/* Free the projection either way. */
int projection_parse(const char *text, projection *out, struct error *err);
void projection_free(projection *fields);

/* Reads "4096", "4k" or "4KiB". */
bool projection_number(const char *text, double *value);

/* What sorts values under a field's order; those of equal rank go by their bytes. */
struct rank {
    int tier;
    double value;
};

struct rank field_rank(const struct field *field, const char *value);

#endif
