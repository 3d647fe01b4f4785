#include "report/regroup.h"

#include <string.h>

/* Keys that name rival ways of doing one job, the likeliest first. */
static const char *const rival_keys[] = {"/lang",    "/impl", "/lib",       "/library", "/harness",
                                         "/variant", "/algo", "/algorithm", "/version", "/backend"};

/* One cell of the flat tables, as the result that it came from. */
struct item {
    const struct table *table;
    const struct cell *cell;
    const char *file;
    struct bf_result result;
};

struct survey {
    VEC(struct item) items;
    struct bf_config *configs;
    struct intern name_keys;
    const struct axis *config_axis;
    projection ignored; /* by the user; names that differ only in these will meet */
};

static void find_name_keys(struct survey *survey, const char *name)
{
    while ((name = strchr(name, '/'))) {
        size_t len = 1 + strcspn(name + 1, "/=");
        if (name[len] == '=' && len > 1)
            intern_add(&survey->name_keys, name, len);
        name += len;
    }
}

static void take_survey(struct survey *survey, const struct tables *flat)
{
    const struct axis *axis = survey->config_axis = flat->by_table;
    size_t width = axis->names.len;
    survey->configs = xcalloc(axis->keys.keys.len * width, sizeof *survey->configs);
    for (size_t i = 0; i < axis->keys.keys.len * width; i++)
        survey->configs[i] = (struct bf_config){axis->names.at[i % width], axis->values[i]};
    for (size_t i = 0; i < flat->list.len; i++) {
        const struct table *table = &flat->list.at[i];
        for (const struct cell *cell = table->cells; cell < table->cells_end; cell++)
            VEC_PUSH(survey->items, (struct item){table,
                                                  cell,
                                                  axis_values(flat->by_column, cell->column)[0],
                                                  {.name = axis_values(flat->by_row, cell->row)[0],
                                                   .config = survey->configs + table->place * width,
                                                   .config_count = width}});
    }
    for (size_t row = 0; row < flat->by_row->keys.keys.len; row++)
        find_name_keys(survey, axis_values(flat->by_row, row)[0]);
}

static int in_input_order(const void *left, const void *right)
{
    const struct cell *a = ((const struct item *)left)->cell,
                      *b = ((const struct item *)right)->cell;
    uint64_t keys[2][4] = {{a->column, a->row, a->table, a->unit},
                           {b->column, b->row, b->table, b->unit}};
    int i = 0;
    while (i < 3 && keys[0][i] == keys[1][i])
        i++;
    return (keys[0][i] > keys[1][i]) - (keys[0][i] < keys[1][i]);
}

static struct slice value_of(const struct item *item, const char *key)
{
    return key_value(&(struct subject){item->file, &item->result}, key);
}

/* Whether some results that agree in `same` differ in `key`. A name counts without that key. */
static bool varies_within(const struct survey *survey, const char *const *same, const char *key)
{
    struct intern groups = {0}, members = {0}, claimed = {0};
    struct buf text = {0};
    intern_add_str(&claimed, key);
    for (size_t i = 0; i < survey->ignored.len; i++)
        intern_add_str(&claimed, survey->ignored.at[i].key);
    for (size_t n = 0; n < survey->items.len; n++) {
        const struct item *item = &survey->items.at[n];
        buf_set_len(&text, 0);
        for (size_t i = 0; same[i]; i++) {
            struct slice value = value_of(item, same[i]);
            if (!strcmp(same[i], ".fullname"))
                key_name_without(&text, item->result.name, &claimed);
            else
                buf_add(&text, value.text, value.len);
            buf_putc(&text, '\n');
        }
        intern_add(&groups, buf_str(&text), text.len);
        struct slice value = value_of(item, key);
        buf_add(&text, value.text, value.len);
        intern_add(&members, text.data, text.len);
    }
    bool varies = members.keys.len > groups.keys.len;
    intern_free(&groups);
    intern_free(&members);
    intern_free(&claimed);
    buf_free(&text);
    return varies;
}

#define SAME(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_numeric(const struct survey *survey, const char *key)
{
    bool numeric = true;
    for (size_t i = 0; i < survey->items.len && numeric; i++) {
        struct slice value = value_of(&survey->items.at[i], key);
        char *text = xstrndup(value.text, value.len);
        numeric = !*text || projection_number(text, &(double){0});
        free(text);
    }
    return numeric;
}

static const char *choose_rival(const struct survey *survey, bool only_likely)
{
    for (size_t i = 0; i < COUNT_OF(rival_keys); i++)
        if (intern_find_str(&survey->name_keys, rival_keys[i]) != INTERN_NONE &&
            varies_within(survey, SAME(".name"), rival_keys[i]))
            return rival_keys[i];
    for (size_t i = survey->name_keys.keys.len; i-- && !only_likely;) {
        const char *key = survey->name_keys.keys.at[i].data;
        if (varies_within(survey, SAME(".fullname"), key) && !is_numeric(survey, key))
            return key;
    }
    return NULL;
}

static void add_key(struct buf *list, const char *key)
{
    buf_puts(list, " \"");
    for (; *key; key++)
        buf_printf(list, "\\x%02x", (unsigned char)*key);
    buf_putc(list, '"');
}

/* A key that follows from the rival, as a library's format does, is its category. */
static void add_rival(const struct survey *survey, const char *rival, struct buf *columns)
{
    for (size_t i = 0; i < survey->name_keys.keys.len; i++) {
        const char *key = survey->name_keys.keys.at[i].data;
        if (strcmp(key, rival) != 0 && varies_within(survey, SAME(".name"), key) &&
            !varies_within(survey, SAME(rival), key) && varies_within(survey, SAME(key), rival))
            add_key(columns, key);
    }
    add_key(columns, rival);
}

/* Harnesses that know nothing of CPU counts give no suffix, and their rows should still join. */
static bool suffix_says_nothing(const struct survey *survey)
{
    struct intern counts = {0};
    for (size_t i = 0; i < survey->items.len; i++) {
        struct slice count = value_of(&survey->items.at[i], "/gomaxprocs");
        if (count.len)
            intern_add(&counts, count.text, count.len);
    }
    bool one = counts.keys.len <= 1;
    intern_free(&counts);
    return one && !varies_within(survey, SAME(".fullname"), "/gomaxprocs");
}

struct choice {
    struct buf table, column, ignore;
};

/* Whatever tells two results of one name apart goes on an axis, so that none are pooled. */
static void choose(const struct survey *survey, const struct query *wishes, struct choice *choice)
{
    struct buf *apart = wishes->column ? &choice->table : &choice->column;
    if (varies_within(survey, SAME(".fullname"), ".file"))
        add_key(apart, ".file");
    for (size_t i = 0; i < survey->config_axis->names.len; i++) {
        const char *key = survey->config_axis->names.at[i];
        if (varies_within(survey, SAME(".fullname", ".file"), key))
            add_key(strcmp(key, "pkg") != 0 ? apart : &choice->table, key);
    }
    const char *rival = wishes->column ? NULL : choose_rival(survey, choice->column.len != 0);
    if (rival)
        add_rival(survey, rival, &choice->column);
    if (!wishes->row && suffix_says_nothing(survey))
        add_key(&choice->ignore, "/gomaxprocs");
}

/* The chosen keys, less those that the user has placed. */
static void drop_wished(struct buf *chosen, const struct query *wishes)
{
    const char *texts[] = {buf_str(chosen), wishes->table, wishes->row, wishes->column,
                           wishes->ignore};
    projection lists[COUNT_OF(texts)] = {0};
    struct intern wished = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        projection_parse(texts[i] ? texts[i] : "", &lists[i], &(struct error){0});
        for (size_t k = 0; i && k < lists[i].len; k++)
            intern_add_str(&wished, lists[i].at[k].key);
    }
    buf_set_len(chosen, 0);
    for (size_t k = 0; k < lists[0].len; k++)
        if (intern_find_str(&wished, lists[0].at[k].key) == INTERN_NONE)
            add_key(chosen, lists[0].at[k].key);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        projection_free(&lists[i]);
    intern_free(&wished);
}

static void replay(const struct survey *survey, struct collection *collection)
{
    struct error unused;
    for (size_t n = 0; n < survey->items.len; n++) {
        const struct item *item = &survey->items.at[n];
        struct bf_value value = {.unit = item->table->unit};
        struct bf_result result = item->result;
        result.values = &value;
        result.value_count = 1;
        result.config_stamp = 1;
        collection_begin_file(collection, item->file);
        for (size_t i = 0; i < item->cell->samples.len; i++) {
            value.value = item->cell->samples.at[i];
            collection_add(collection, &result);
        }
        if (item->table->exact)
            collection_describe_unit(collection, value.unit, "assume", "exact", &unused);
        if (item->table->better != BF_UNKNOWN)
            collection_describe_unit(collection, value.unit, "better",
                                     item->table->better == BF_HIGHER ? "higher" : "lower",
                                     &unused);
    }
}

struct collection *report_regroup(const struct tables *flat, const struct query *wishes,
                                  struct error *err)
{
    struct survey survey = {0};
    struct choice choice = {0};
    take_survey(&survey, flat);
    projection_parse(wishes->ignore ? wishes->ignore : "", &survey.ignored, &(struct error){0});
    if (survey.items.len)
        qsort(survey.items.at, survey.items.len, sizeof(struct item), in_input_order);
    choose(&survey, wishes, &choice);
    drop_wished(&choice.table, wishes);
    drop_wished(&choice.column, wishes);
    char *ignore = xformat("%s%s", wishes->ignore ? wishes->ignore : "", buf_str(&choice.ignore));
    char *table = xformat("%s%s", wishes->table ? wishes->table : "", buf_str(&choice.table));
    struct query query = {table, wishes->row ? wishes->row : ".fullname",
                          wishes->column ? wishes->column : buf_str(&choice.column), ignore, "*"};
    struct collection *collection = collection_new(&query, err);
    if (collection)
        replay(&survey, collection);
    free(ignore);
    free(table);
    projection_free(&survey.ignored);
    buf_free(&choice.table);
    buf_free(&choice.column);
    buf_free(&choice.ignore);
    intern_free(&survey.name_keys);
    free(survey.configs);
    free(survey.items.at);
    return collection;
}
