#include "stat/axis.h"

#include <string.h>

struct setting {
    uint32_t key, text;
};

static int by_key(const void *a, const void *b)
{
    uint32_t left = ((const struct setting *)a)->key, right = ((const struct setting *)b)->key;
    return (left > right) - (left < right);
}

uint32_t vocabulary_config(struct vocabulary *words, const struct bf_result *result)
{
    struct setting *settings = xcalloc(result->config_count, sizeof *settings);
    size_t count = 0;
    for (size_t i = 0; i < result->config_count; i++) {
        const struct bf_config *config = &result->config[i];
        if (*config->value && intern_find_str(&words->claimed, config->key) == INTERN_NONE)
            settings[count++] =
                (struct setting){(uint32_t)intern_add_str(&words->config_keys, config->key),
                                 (uint32_t)intern_add_str(&words->texts, config->value)};
    }
    qsort(settings, count, sizeof *settings, by_key);
    size_t id = intern_add(&words->configs, settings, count * sizeof *settings);
    free(settings);
    return (uint32_t)id;
}

const char *vocabulary_config_value(const struct vocabulary *words, uint32_t config, size_t key)
{
    const struct intern_key *list = &words->configs.keys.at[config];
    const struct setting *found = bsearch(&(struct setting){.key = (uint32_t)key}, list->data,
                                          list->len / sizeof *found, sizeof *found, by_key);
    return found ? words->texts.keys.at[found->text].data : "";
}

void vocabulary_free(struct vocabulary *words)
{
    intern_free(&words->claimed);
    intern_free(&words->config_keys);
    intern_free(&words->texts);
    intern_free(&words->configs);
}

static bool is_config(const struct field *field)
{
    return !strcmp(field->key, ".config");
}

bool axis_admits(const struct axis *axis, const struct subject *subject)
{
    for (size_t i = 0; i < axis->fields.len; i++) {
        const struct field *field = &axis->fields.at[i];
        if (field->order != ORDER_FIXED)
            continue;
        struct slice value = key_value(subject, field->key);
        if (intern_find(&field->values, value.text, value.len) == INTERN_NONE)
            return false;
    }
    return true;
}

static uint32_t add_value(struct field *field, struct vocabulary *words,
                          const struct subject *subject)
{
    struct buf name = {0};
    struct slice value = key_value(subject, field->key);
    if (!strcmp(field->key, ".fullname")) {
        key_name_without(&name, subject->result->name, &words->claimed);
        value = (struct slice){buf_str(&name), name.len};
    }
    if (field->order == ORDER_FIRST)
        intern_add(&field->values, value.text, value.len);
    size_t id = intern_add(&words->texts, value.text, value.len);
    buf_free(&name);
    return (uint32_t)id;
}

uint32_t axis_add(struct axis *axis, struct vocabulary *words, const struct subject *subject,
                  uint32_t config)
{
    uint32_t *key = xcalloc(axis->fields.len, sizeof *key);
    for (size_t i = 0; i < axis->fields.len; i++)
        key[i] = is_config(&axis->fields.at[i]) ? config
                                                : add_value(&axis->fields.at[i], words, subject);
    size_t id = intern_add(&axis->keys, key, axis->fields.len * sizeof *key);
    free(key);
    return (uint32_t)id;
}

struct ranked {
    const char *text;
    struct rank rank;
};

struct sorting {
    struct ranked *values;
    size_t width;
};

static void spell_out(const struct axis *axis, const struct vocabulary *words, size_t id,
                      struct ranked *out)
{
    const uint32_t *key = (const uint32_t *)(const void *)axis->keys.keys.at[id].data;
    for (size_t i = 0; i < axis->fields.len; i++) {
        const struct field *field = &axis->fields.at[i];
        for (size_t k = 0; k < (is_config(field) ? words->config_keys.keys.len : 1); k++, out++) {
            out->text = is_config(field) ? vocabulary_config_value(words, key[i], k)
                                         : words->texts.keys.at[key[i]].data;
            out->rank = field_rank(field, out->text);
        }
    }
}

static int by_values(const void *left, const void *right, void *arg)
{
    const struct sorting *sorting = arg;
    const struct ranked *a = sorting->values + *(const uint32_t *)left * sorting->width;
    const struct ranked *b = sorting->values + *(const uint32_t *)right * sorting->width;
    for (size_t i = 0; i < sorting->width; i++, a++, b++) {
        int order = a->rank.tier - b->rank.tier;
        if (!order)
            order = (a->rank.value > b->rank.value) - (a->rank.value < b->rank.value);
        if (order || (order = strcmp(a->text, b->text)))
            return order;
    }
    return 0;
}

void axis_finish(struct axis *axis, const struct vocabulary *words)
{
    for (size_t i = 0; i < axis->fields.len; i++) {
        if (!is_config(&axis->fields.at[i]))
            VEC_PUSH(axis->names, axis->fields.at[i].key);
        for (size_t k = 0; is_config(&axis->fields.at[i]) && k < words->config_keys.keys.len; k++)
            VEC_PUSH(axis->names, words->config_keys.keys.at[k].data);
    }
    size_t count = axis->keys.keys.len, width = axis->names.len;
    struct sorting sorting = {xcalloc(count * width, sizeof *sorting.values), width};
    uint32_t *order = xcalloc(count, sizeof *order);
    for (uint32_t id = 0; id < count; id++) {
        order[id] = id;
        spell_out(axis, words, id, sorting.values + id * width);
    }
    qsort_r(order, count, sizeof *order, by_values, &sorting);
    axis->values = xcalloc(count * width, sizeof *axis->values);
    axis->position = xcalloc(count, sizeof *axis->position);
    for (uint32_t place = 0; place < count; place++) {
        axis->position[order[place]] = place;
        for (size_t i = 0; i < width; i++)
            axis->values[place * width + i] = sorting.values[order[place] * width + i].text;
    }
    free(order);
    free(sorting.values);
}

void axis_label(const struct axis *axis, size_t position, struct buf *out)
{
    const char *const *values = axis_values(axis, position);
    size_t start = out->len;
    buf_puts(out, "");
    for (size_t i = 0; i < axis->names.len; i++) {
        buf_puts(out, *values[i] && out->len > start ? " " : "");
        buf_puts(out, values[i]);
    }
}

void axis_free(struct axis *axis)
{
    projection_free(&axis->fields);
    intern_free(&axis->keys);
    free(axis->names.at);
    free(axis->values);
    free(axis->position);
}
