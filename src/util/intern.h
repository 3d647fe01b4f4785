/* A set of byte strings, numbered from 0 in the order of their first appearance. A zeroed table is
 * empty. Keys are copied, NUL-terminated, aligned for any integer, and never move. */
#ifndef UTIL_INTERN_H
#define UTIL_INTERN_H

#include "util/mem.h"

#include <stdint.h>

#define INTERN_NONE SIZE_MAX

struct intern_key {
    char *data;
    size_t len;
};

struct intern {
    VEC(struct intern_key) keys; /* indexed by number */
    struct intern_slot *slots;
    size_t slot_count;
    struct intern_block *block; /* where the keys' bytes are; the latest first */
};

/* Returns the key's number; it is new if that equals the old keys.len. */
size_t intern_add(struct intern *table, const void *key, size_t len);
size_t intern_add_str(struct intern *table, const char *key);
/* Returns the key's number, or INTERN_NONE. */
size_t intern_find(const struct intern *table, const void *key, size_t len);
size_t intern_find_str(const struct intern *table, const char *key);
void intern_free(struct intern *table);

#endif
