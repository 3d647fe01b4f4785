/* Gathers results into the cells of tables, keeping nothing of them but their numbers. */
#ifndef STAT_COLLECTION_H
#define STAT_COLLECTION_H

#include "stat/tables.h"

/* As benchstat's flags. */
struct query {
    const char *table, *row, *column, *ignore, *filter;
};

#define QUERY_DEFAULTS                                                                             \
    {                                                                                              \
        ".config", ".fullname", ".file", "", "*"                                                   \
    }

struct collection;

struct collection *collection_new(const struct query *query, struct error *err);
void collection_free(struct collection *collection);

/* Call it before each input's results. The label is copied. */
void collection_begin_file(struct collection *collection, const char *label);
/* Returns how many of its values were left out for being NaN. */
size_t collection_add(struct collection *collection, const struct bf_result *result);
/* Gives the first value of the latest result its entry in its cell's `steadying`. */
void collection_steady(struct collection *collection, struct steadying factors);
/* How many values the filter and the lists of values have let through so far. */
size_t collection_kept(const struct collection *collection);
/* From a `Unit` line. Fails if the key has another value already. */
int collection_describe_unit(struct collection *collection, const char *unit, const char *key,
                             const char *value, struct error *err);

struct fact {
    const char *file, *key, *value;
};

typedef VEC(struct fact) facts;

/* Keeps "key: value" as a fact about the current input, unless it has it already. */
void collection_add_fact(struct collection *collection, const char *text);
const facts *collection_facts(const struct collection *collection);

/* Call it once, after the last result. The collection owns the tables. */
struct tables *collection_tables(struct collection *collection);

#endif
