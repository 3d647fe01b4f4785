/* Makes text fit to be (part of) a benchmark's name, by Go's rules. */
#ifndef BENCHFMT_NAME_H
#define BENCHFMT_NAME_H

#include "util/buf.h"
#include "util/intern.h"

/* Appends text with white space as `_` and unprintable characters as escapes. */
void bf_name_escape(struct buf *out, const char *text);

/* Where the name's trailing -N, its CPU count, begins; or its length. */
size_t bf_name_suffix_start(const char *name);

/* The names given out so far. Zeroed, it has none. */
struct bf_names {
    struct intern taken;
    VEC(int) repeats;
};

/* Returns name, or name#01, name#02... if it is taken; an empty name starts at #00.
 * The result lives as long as the set. */
const char *bf_names_claim(struct bf_names *names, const char *name);
/* The same, but numbered even the first time, from #00: for a sub-benchmark with an empty name. */
const char *bf_names_number(struct bf_names *names, const char *name);
void bf_names_free(struct bf_names *names);

#endif
