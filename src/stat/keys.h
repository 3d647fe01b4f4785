/* The keys of a result: .name, .fullname, .file, /part, /gomaxprocs, or a configuration key. */
#ifndef STAT_KEYS_H
#define STAT_KEYS_H

#include "benchfmt/result.h"
#include "util/buf.h"
#include "util/intern.h"

#include <stdbool.h>

struct slice {
    const char *text;
    size_t len;
};

struct subject {
    const char *file; /* its label */
    const struct bf_result *result;
};

/* Empty if the result lacks the key. */
struct slice key_value(const struct subject *subject, const char *key);

/* Appends the full name without the parts whose keys are in `claimed`. */
void key_name_without(struct buf *out, const char *name, const struct intern *claimed);

#endif
