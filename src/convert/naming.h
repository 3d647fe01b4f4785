/* Gives foreign benchmarks names that Go's format allows, and keeps different ones apart. */
#ifndef CONVERT_NAMING_H
#define CONVERT_NAMING_H

#include "benchfmt/name.h"

/* Set `cpu` and zero the rest. One serves one input. */
struct naming {
    int64_t cpu;
    struct intern identities;
    strings names; /* by the identity's number */
    struct bf_names taken;
};

/* Calls with equal `wanted` and `identity` are about the same benchmark, and get the same name;
 * no other call gets it. It has no prefix, and lives as long as the naming. */
const char *naming_get(struct naming *naming, const char *wanted, const char *identity);
void naming_free(struct naming *naming);

/* Tells apart the namesakes within one run. Zeroed, it has seen none. */
struct namesakes {
    struct intern keys;
    VEC(size_t) counts;
    char ordinal[24];
};

/* How often the key came before, as text for an identity; good until the next call. */
const char *namesakes_next(struct namesakes *seen, const char *key);
void namesakes_free(struct namesakes *seen);

#endif
