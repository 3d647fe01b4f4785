#include "stat/apart.h"

#include <string.h>

/* Two cells of one row, in different tables. */
struct pair {
    const struct cell *one, *other;
    size_t distance; /* in how many keys the tables differ */
};

struct survey {
    const struct axis *keys;
    bool *joined;         /* for each column: it shares some table with another */
    struct pair *nearest; /* for each column that does not */
    bool has_sides;       /* such a column holds several sides of `cbench ab -o` */
};

static bool differ(const struct axis *keys, struct pair pair, size_t key)
{
    return strcmp(axis_values(keys, pair.one->table)[key],
                  axis_values(keys, pair.other->table)[key]) != 0;
}

static void offer(struct survey *survey, uint32_t column, struct pair pair)
{
    struct pair *nearest = &survey->nearest[column];
    if (!survey->joined[column] && (!nearest->one || pair.distance < nearest->distance))
        *nearest = pair;
}

static void consider(struct survey *survey, struct pair pair)
{
    uint32_t one = pair.one->column, other = pair.other->column;
    if (pair.one->table == pair.other->table || (survey->joined[one] && survey->joined[other]))
        return;
    for (size_t key = 0; key < survey->keys->names.len; key++) {
        if (differ(survey->keys, pair, key)) {
            pair.distance++;
            survey->has_sides |= one == other && !strcmp(survey->keys->names.at[key], "side");
        }
    }
    if (one != other) {
        offer(survey, one, pair);
        offer(survey, other, pair);
    }
}

static void find_pairs(struct survey *survey, const struct tables *tables)
{
    const struct table *all = tables->list.at, *end = all + tables->list.len;
    const struct cell **first = xcalloc(tables->by_row->keys.keys.len, sizeof(struct cell *));
    for (const struct table *table = all; table < end; table++)
        for (size_t i = 0; table->columns.len > 1 && i < table->columns.len; i++)
            survey->joined[table->columns.at[i].place] = true;
    for (const struct table *table = all; table < end; table++) {
        for (const struct cell *cell = table->cells; cell < table->cells_end; cell++) {
            if (first[cell->row])
                consider(survey, (struct pair){first[cell->row], cell, 0});
            else
                first[cell->row] = cell;
        }
    }
    free(first);
}

static void list_keys(const struct survey *survey, size_t columns, struct buf *out)
{
    for (size_t key = 0; key < survey->keys->names.len; key++) {
        bool differs = false;
        for (size_t i = 0; i < columns && !differs; i++)
            differs = survey->nearest[i].one && differ(survey->keys, survey->nearest[i], key);
        if (differs)
            buf_printf(out, "%s%s", out->len ? "," : "", survey->keys->names.at[key]);
    }
}

char *apart_explain(const struct tables *tables)
{
    if (tables->list.len < 2)
        return NULL;
    size_t columns = tables->by_column->keys.keys.len;
    struct survey survey = {.keys = tables->by_table,
                            .joined = xcalloc(columns, sizeof *survey.joined),
                            .nearest = xcalloc(columns, sizeof *survey.nearest)};
    struct buf keys = {0};
    char *reason = NULL;
    find_pairs(&survey, tables);
    list_keys(&survey, columns, &keys);
    if (survey.has_sides)
        reason = xstrdup("each side of `cbench ab` is in a table of its own; to compare them, add "
                         "-col side");
    else if (keys.len)
        reason = xformat("results that differ in %s are in separate tables; to compare them, add "
                         "-ignore %s",
                         keys.data, keys.data);
    buf_free(&keys);
    free(survey.joined);
    free(survey.nearest);
    return reason;
}
