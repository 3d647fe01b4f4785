#include "stat/collection.h"

#include "stat/arrange.h"
#include "stat/filter.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { BY_TABLE, BY_ROW, BY_COLUMN, IGNORED, AXIS_COUNT };
#define NO_CELL UINT32_MAX

/* All that projections and filters make of a result depends on its file, configuration, name and
 * units. They are worked out once for each such series, which is what makes a large input quick. */
struct route {
    uint32_t cell;
    double factor;
};

struct series {
    uint32_t first_route;
    uint32_t follower; /* the series that came next the last time: itself, or the next in a round */
};

struct unit {
    char *tidy;
    double factor;
};

/* What a cell's results might differ in without its saying so. */
struct residue {
    uint32_t config, name;
};

struct collection {
    struct filter *filter;
    struct axis axes[AXIS_COUNT];
    struct vocabulary words;
    bool projects_config, projects_name;

    char *file;
    struct intern contexts; /* a file's label and a configuration */
    uint32_t context;
    uint64_t config_stamp;
    struct intern trimmed; /* configuration values without their trailing blanks */
    strings spellings;     /* of each, as first written */
    VEC(struct bf_config) config;

    struct buf key;
    struct intern series_keys; /* a context, a name and units */
    VEC(struct series) series;
    size_t latest;
    VEC(struct route) routes;

    struct intern raw_units, tidy_units, metadata_keys;
    VEC(struct unit) units; /* by raw unit */
    strings metadata;
    struct intern fact_texts;
    facts facts;

    struct intern cell_keys;
    cells cells;
    size_t kept;
    VEC(struct residue) residues; /* of each cell's first result */
    struct intern variations;     /* a cell, and a config key's number or NO_CELL for the name */
    struct tables tables;
};

static void claim_keys(struct collection *c, const projection *fields)
{
    for (size_t i = 0; i < fields->len; i++) {
        intern_add_str(&c->words.claimed, fields->at[i].key);
        c->projects_config |= !strcmp(fields->at[i].key, ".config");
        c->projects_name |= !strcmp(fields->at[i].key, ".fullname");
    }
}

struct collection *collection_new(const struct query *query, struct error *err)
{
    static const char *const flags[] = {"table", "row", "col", "ignore"};
    const char *texts[] = {query->table, query->row, query->column, query->ignore};
    struct collection *c = xcalloc(1, sizeof *c);
    const char *bad = (c->filter = filter_parse(query->filter, err)) ? NULL : "filter";
    for (int i = 0; i < AXIS_COUNT && !bad; i++) {
        bad = projection_parse(texts[i], &c->axes[i].fields, err) == 0 ? NULL : flags[i];
        claim_keys(c, &c->axes[i].fields);
    }
    if (!bad)
        return c;
    error_format(err, "-%s: %s", bad, err->text);
    collection_free(c);
    return NULL;
}

void collection_begin_file(struct collection *c, const char *label)
{
    free(c->file);
    c->file = xstrdup(label);
    c->config_stamp = 0;
}

/* Trailing blanks come and go with editors and pastes, and must not split a table. */
static const char *first_spelling(struct collection *c, const char *value)
{
    size_t len = strlen(value);
    while (len && isblank((unsigned char)value[len - 1]))
        len--;
    size_t id = intern_add(&c->trimmed, value, len);
    if (id == c->spellings.len)
        VEC_PUSH(c->spellings, xstrdup(value));
    return c->spellings.at[id];
}

static void set_context(struct collection *c, const struct bf_result *result)
{
    struct buf text = {0};
    buf_add(&text, c->file, strlen(c->file) + 1);
    c->config.len = 0;
    for (size_t i = 0; i < result->config_count; i++) {
        const char *key = first_spelling(c, result->config[i].key);
        const char *value = first_spelling(c, result->config[i].value);
        VEC_PUSH(c->config, (struct bf_config){result->config[i].key, value});
        buf_add(&text, (const char *[]){key, value}, 2 * sizeof(char *));
    }
    c->context = (uint32_t)intern_add(&c->contexts, text.data, text.len);
    c->config_stamp = result->config_stamp;
    buf_free(&text);
}

static const struct unit *find_unit(struct collection *c, const char *raw)
{
    size_t id = intern_add_str(&c->raw_units, raw);
    if (id == c->units.len) {
        struct unit unit;
        unit.tidy = bf_tidy_unit(raw, &unit.factor);
        VEC_PUSH(c->units, unit);
    }
    return &c->units.at[id];
}

static void note_variation(struct collection *c, uint32_t cell, struct residue now)
{
    struct residue first = c->residues.at[cell];
    if (first.name != now.name)
        intern_add(&c->variations, (uint32_t[]){cell, NO_CELL}, 2 * sizeof(uint32_t));
    for (uint32_t key = 0; first.config != now.config && key < c->words.config_keys.keys.len; key++)
        if (strcmp(vocabulary_config_value(&c->words, first.config, key),
                   vocabulary_config_value(&c->words, now.config, key)) != 0)
            intern_add(&c->variations, (uint32_t[]){cell, key}, 2 * sizeof(uint32_t));
}

struct placement {
    bool known;
    uint32_t keys[3];
    struct residue residue;
};

static void place(struct collection *c, const struct subject *subject, struct placement *out)
{
    uint32_t config = vocabulary_config(&c->words, subject->result);
    for (int i = BY_TABLE; i <= BY_COLUMN; i++)
        out->keys[i] = axis_add(&c->axes[i], &c->words, subject, config);
    out->residue.config = c->projects_config ? 0 : config;
    if (!c->projects_name) {
        struct buf name = {0};
        key_name_without(&name, subject->result->name, &c->words.claimed);
        out->residue.name = (uint32_t)intern_add(&c->words.texts, buf_str(&name), name.len);
        buf_free(&name);
    }
    out->known = true;
}

static uint32_t find_cell(struct collection *c, const struct placement *at, const char *tidy_unit)
{
    uint32_t key[] = {at->keys[BY_TABLE], (uint32_t)intern_add_str(&c->tidy_units, tidy_unit),
                      at->keys[BY_ROW], at->keys[BY_COLUMN]};
    uint32_t id = (uint32_t)intern_add(&c->cell_keys, key, sizeof key);
    if (id == c->cells.len) {
        VEC_PUSH(c->cells,
                 (struct cell){.table = key[0], .unit = key[1], .row = key[2], .column = key[3]});
        VEC_PUSH(c->residues, at->residue);
    }
    note_variation(c, id, at->residue);
    return id;
}

static void route_series(struct collection *c, struct bf_result result)
{
    for (size_t i = 0; i < result.config_count; i++)
        c->config.at[i].key = result.config[i].key;
    result.config = c->config.at;
    struct subject subject = {c->file, &result};
    struct placement at = {0};
    bool admitted = true;
    for (int i = 0; i < AXIS_COUNT; i++)
        admitted &= axis_admits(&c->axes[i], &subject);
    VEC_PUSH(c->series, (struct series){(uint32_t)c->routes.len, (uint32_t)c->series.len});
    for (size_t i = 0; i < result.value_count; i++) {
        const struct unit *unit = find_unit(c, result.values[i].unit);
        bool wanted =
            admitted && filter_match(c->filter, &subject, result.values[i].unit, unit->tidy);
        if (wanted && !at.known)
            place(c, &subject, &at);
        VEC_PUSH(c->routes,
                 (struct route){wanted ? find_cell(c, &at, unit->tidy) : NO_CELL, unit->factor});
    }
}

/* Moves past the text and its NUL, if they are there. */
static bool accept(const char **at, const char *end, const char *text)
{
    if (*at == end || strcmp(*at, text) != 0)
        return false;
    *at += strlen(*at) + 1;
    return true;
}

static bool is_of_series(const struct collection *c, const struct bf_result *result, size_t series)
{
    const struct intern_key *key = &c->series_keys.keys.at[series];
    const char *at = key->data + sizeof c->context, *end = key->data + key->len;
    bool same =
        !memcmp(key->data, &c->context, sizeof c->context) && accept(&at, end, result->name);
    for (size_t i = 0; i < result->value_count && same; i++)
        same = accept(&at, end, result->values[i].unit);
    return same && at == end;
}

static size_t look_up_series(struct collection *c, const struct bf_result *result)
{
    buf_set_len(&c->key, 0);
    buf_add(&c->key, &c->context, sizeof c->context);
    buf_add(&c->key, result->name, strlen(result->name) + 1);
    for (size_t i = 0; i < result->value_count; i++)
        buf_add(&c->key, result->values[i].unit, strlen(result->values[i].unit) + 1);
    size_t id = intern_add(&c->series_keys, c->key.data, c->key.len);
    if (id == c->series.len)
        route_series(c, *result);
    return id;
}

static const struct route *find_routes(struct collection *c, const struct bf_result *result)
{
    size_t id = c->series.len ? c->series.at[c->latest].follower : 0;
    if (!c->series.len || !is_of_series(c, result, id))
        id = look_up_series(c, result);
    c->series.at[c->latest].follower = (uint32_t)id;
    c->latest = id;
    return c->routes.at + c->series.at[id].first_route;
}

size_t collection_add(struct collection *c, const struct bf_result *result)
{
    if (!result->config_stamp || result->config_stamp != c->config_stamp)
        set_context(c, result);
    const struct route *route = find_routes(c, result);
    size_t not_numbers = 0;
    for (size_t i = 0; i < result->value_count; i++, route++) {
        if (route->cell == NO_CELL)
            continue;
        c->kept++;
        if (isnan(result->values[i].value))
            not_numbers++;
        else
            VEC_PUSH(c->cells.at[route->cell].samples, result->values[i].value * route->factor);
    }
    return not_numbers;
}

void collection_steady(struct collection *c, struct steadying factors)
{
    uint32_t cell = c->routes.at[c->series.at[c->latest].first_route].cell;
    if (cell != NO_CELL)
        VEC_PUSH(c->cells.at[cell].steadying, factors);
}

size_t collection_kept(const struct collection *c)
{
    return c->kept;
}

static size_t metadata_slot(struct collection *c, const char *tidy_unit, const char *key)
{
    char *both = xformat("%s %s", tidy_unit, key);
    size_t id = intern_add_str(&c->metadata_keys, both);
    if (id == c->metadata.len)
        VEC_PUSH(c->metadata, NULL);
    free(both);
    return id;
}

int collection_describe_unit(struct collection *c, const char *unit, const char *key,
                             const char *value, struct error *err)
{
    size_t id = metadata_slot(c, find_unit(c, unit)->tidy, key);
    if (!c->metadata.at[id])
        c->metadata.at[id] = xstrdup(value);
    if (strcmp(c->metadata.at[id], value) != 0)
        return error_set(err, "metadata %s of unit %s already set to %s", key, unit,
                         c->metadata.at[id]);
    return 0;
}

void collection_add_fact(struct collection *c, const char *text)
{
    struct buf parts = {0};
    int key_len = (int)strcspn(text, ":");
    const char *value = text + key_len + strspn(text + key_len, ": \t");
    buf_printf(&parts, "%s%c%.*s%c%s", c->file, 0, key_len, text, 0, value);
    if (intern_add(&c->fact_texts, parts.data, parts.len) == c->facts.len) {
        const char *file = c->fact_texts.keys.at[c->facts.len].data, *key = file + strlen(file) + 1;
        VEC_PUSH(c->facts, (struct fact){file, key, key + key_len + 1});
    }
    buf_free(&parts);
}

const facts *collection_facts(const struct collection *c)
{
    return &c->facts;
}

static bool unit_says(struct collection *c, const char *unit, const char *key, const char *value)
{
    size_t id = metadata_slot(c, unit, key);
    return c->metadata.at[id] && !strcmp(c->metadata.at[id], value);
}

static int by_pair(const void *left, const void *right)
{
    const uint32_t *a = left, *b = right;
    int i = a[0] == b[0];
    return (a[i] > b[i]) - (a[i] < b[i]);
}

static void write_vary_notes(struct collection *c)
{
    size_t count = c->variations.keys.len;
    uint32_t(*pairs)[2] = xcalloc(count, sizeof *pairs);
    for (size_t i = 0; i < count; i++)
        memcpy(pairs[i], c->variations.keys.at[i].data, sizeof *pairs);
    qsort(pairs, count, sizeof *pairs, by_pair);
    struct buf keys = {0};
    for (size_t i = 0; i < count; i++) {
        buf_printf(&keys, "%s%s", keys.len ? ", " : "",
                   pairs[i][1] == NO_CELL ? ".fullname"
                                          : c->words.config_keys.keys.at[pairs[i][1]].data);
        if (i + 1 < count && pairs[i + 1][0] == pairs[i][0])
            continue;
        c->cells.at[pairs[i][0]].vary_note =
            tables_note(&c->tables, "benchmarks vary in %s", keys.data);
        buf_free(&keys);
    }
    buf_free(&keys);
    free(pairs);
}

struct tables *collection_tables(struct collection *c)
{
    struct tables *tables = &c->tables;
    for (int i = BY_TABLE; i <= BY_COLUMN; i++)
        axis_finish(&c->axes[i], &c->words);
    tables->by_table = &c->axes[BY_TABLE];
    tables->by_row = &c->axes[BY_ROW];
    tables->by_column = &c->axes[BY_COLUMN];
    write_vary_notes(c);
    intern_free(&c->series_keys);
    intern_free(&c->cell_keys);
    arrange_cells(tables, &c->cells);
    for (size_t i = 0; i < tables->list.len; i++) {
        struct table *table = &tables->list.at[i];
        table->unit = c->tidy_units.keys.at[table->cells->unit].data;
        table->exact = unit_says(c, table->unit, "assume", "exact");
        table->better = unit_says(c, table->unit, "better", "higher") ? BF_HIGHER
                        : unit_says(c, table->unit, "better", "lower")
                            ? BF_LOWER
                            : bf_unit_better(table->unit);
    }
    return tables;
}

void collection_free(struct collection *c)
{
    if (!c)
        return;
    struct intern *interns[] = {
        &c->contexts,      &c->trimmed,   &c->series_keys, &c->raw_units,    &c->tidy_units,
        &c->metadata_keys, &c->cell_keys, &c->variations,  &c->tables.notes, &c->fact_texts};
    for (size_t i = 0; i < COUNT_OF(interns); i++)
        intern_free(interns[i]);
    for (int i = 0; i < AXIS_COUNT; i++)
        axis_free(&c->axes[i]);
    for (size_t i = 0; i < c->units.len; i++)
        free(c->units.at[i].tidy);
    for (size_t i = 0; i < c->cells.len; i++) {
        free(c->cells.at[i].samples.at);
        free(c->cells.at[i].steadying.at);
    }
    for (size_t i = 0; i < c->tables.list.len; i++)
        free(c->tables.list.at[i].columns.at);
    void *blocks[] = {c->file,     c->config.at, c->key.data,    c->series.at,      c->routes.at,
                      c->units.at, c->cells.at,  c->residues.at, c->tables.list.at, c->facts.at};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    filter_free(c->filter);
    vocabulary_free(&c->words);
    strings_free(&c->spellings);
    strings_free(&c->metadata);
    free(c);
}
