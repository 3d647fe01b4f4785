/* The distinct keys that a projection has given: the tables, the rows or the columns. */
#ifndef STAT_AXIS_H
#define STAT_AXIS_H

#include "stat/keys.h"
#include "stat/projection.h"

/* What the axes of one collection share. Zeroed, it is empty. */
struct vocabulary {
    struct intern claimed;     /* keys named in any projection, which .config and .fullname omit */
    struct intern config_keys; /* the unclaimed ones, in order of appearance */
    struct intern texts;
    struct intern configs; /* each a sorted list of (config key, text) numbers */
};

struct axis {
    projection fields;
    struct intern keys; /* each a list of numbers, one per field: a text's, or a config's */

    /* After axis_finish. `.config` is spelled out as its keys. */
    VEC(const char *) names;
    const char **values; /* names.len for each key, in sorted order */
    uint32_t *position;  /* a key's place in that order */
};

/* The number of the result's unclaimed configuration. */
uint32_t vocabulary_config(struct vocabulary *words, const struct bf_result *result);
/* The text that a configuration gives to one of config_keys. */
const char *vocabulary_config_value(const struct vocabulary *words, uint32_t config, size_t key);
void vocabulary_free(struct vocabulary *words);

/* False if a field with a fixed list of values excludes the result. */
bool axis_admits(const struct axis *axis, const struct subject *subject);
/* Returns the number of the result's key. */
uint32_t axis_add(struct axis *axis, struct vocabulary *words, const struct subject *subject,
                  uint32_t config);
void axis_finish(struct axis *axis, const struct vocabulary *words);
void axis_free(struct axis *axis);

static inline const char *const *axis_values(const struct axis *axis, size_t position)
{
    return axis->values + position * axis->names.len;
}

/* Appends the values that are not empty, with spaces between. */
void axis_label(const struct axis *axis, size_t position, struct buf *out);

#endif
