#include "pprof/call_tree.h"

#include "pprof/demangle.h"
#include "pprof/wire.h"
#include "util/buf.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

/* Field numbers of profile.proto. */
enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, DEFAULT_TYPE = 14 };
enum { ID = 1, MAPPING_FILE = 5, LOCATION_MAPPING = 2, LOCATION_LINE = 4, FUNCTION_NAME = 2 };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LARGEST_PROFILE = 1 << 30 };

typedef VEC(size_t) frames;

struct by_id {
    struct intern ids;
    VEC(frames) names; /* innermost first; one each for a mapping or a function */
};

struct reader {
    struct call_tree *tree;
    struct wire profile;
    strings texts;
    struct by_id mappings, functions, locations;
    size_t value_index;
    struct intern edges;
};

static const char *text_at(struct reader *r, uint64_t index)
{
    *r->profile.bad |= index >= r->texts.len;
    return index < r->texts.len ? r->texts.at[index] : "";
}

static void remember(struct reader *r, struct by_id *table, struct wire message, frames names)
{
    uint64_t id = wire_get(message, ID);
    *r->profile.bad |= intern_add(&table->ids, &id, sizeof id) != table->names.len;
    VEC_PUSH(table->names, names);
}

static void append_known(struct reader *r, const struct by_id *table, uint64_t id, frames *out)
{
    size_t index = intern_find(&table->ids, &id, sizeof id);
    if (index >= table->names.len) {
        *r->profile.bad = true;
        return;
    }
    for (size_t i = 0; i < table->names.at[index].len; i++)
        VEC_PUSH(*out, table->names.at[index].at[i]);
}

static frames named(struct reader *r, char *name)
{
    frames one = {0};
    VEC_PUSH(one, intern_add_str(&r->tree->functions, name));
    free(name);
    return one;
}

static void read_string(struct reader *r, struct wire bytes)
{
    VEC_PUSH(r->texts, xstrndup((const char *)bytes.at, (size_t)(bytes.end - bytes.at)));
}

static void read_mapping(struct reader *r, struct wire message)
{
    const char *file = basename(text_at(r, wire_get(message, MAPPING_FILE)));
    remember(r, &r->mappings, message, named(r, xformat(*file == '[' ? "%s" : "[%s]", file)));
}

static void read_function(struct reader *r, struct wire message)
{
    remember(r, &r->functions, message,
             named(r, demangle(text_at(r, wire_get(message, FUNCTION_NAME)))));
}

static void read_location(struct reader *r, struct wire message)
{
    frames names = {0};
    struct wire fields = message;
    for (struct wire_field field; wire_next(&fields, &field);)
        if (field.number == LOCATION_LINE)
            append_known(r, &r->functions, wire_get(field.bytes, ID), &names);
    if (!names.len && wire_get(message, LOCATION_MAPPING))
        append_known(r, &r->mappings, wire_get(message, LOCATION_MAPPING), &names);
    remember(r, &r->locations, message, names.len ? names : named(r, xstrdup("[unknown]")));
}

/* Without a default, pprof shows the last type. */
static void choose_type(struct reader *r)
{
    struct wire fields = r->profile;
    const char *wanted = text_at(r, wire_get(r->profile, DEFAULT_TYPE));
    struct call_tree *tree = r->tree;
    size_t index = 0;
    for (struct wire_field field; wire_next(&fields, &field);) {
        if (field.number != SAMPLE_TYPE || (*wanted && tree->type && !strcmp(tree->type, wanted)))
            continue;
        free(tree->type);
        free(tree->unit);
        tree->type = xstrdup(text_at(r, wire_get(field.bytes, 1)));
        tree->unit = xstrdup(text_at(r, wire_get(field.bytes, 2)));
        r->value_index = index++;
    }
    *r->profile.bad |= index == 0;
}

static void add_stack(struct reader *r, const frames *stack, double value)
{
    struct call_tree *tree = r->tree;
    size_t node = 0;
    for (size_t i = stack->len; tree->nodes.at[node].total += value, i--;) {
        size_t child =
            1 + intern_add(&r->edges, (size_t[]){node, stack->at[i]}, 2 * sizeof(size_t));
        if (child == tree->nodes.len) {
            VEC_PUSH(tree->nodes,
                     (struct call_node){.function = stack->at[i],
                                        .next_sibling = tree->nodes.at[node].first_child});
            tree->nodes.at[node].first_child = child;
        }
        node = child;
    }
    tree->nodes.at[node].own += value;
}

static void read_sample(struct reader *r, struct wire message)
{
    frames stack = {0};
    const char *benchmark = NULL;
    int64_t value = 0;
    size_t values = 0;
    for (struct wire_field field; wire_next(&message, &field);) {
        while (field.number == SAMPLE_LOCATION && field.bytes.at < field.bytes.end)
            append_known(r, &r->locations, wire_varint(&field.bytes), &stack);
        while (field.number == SAMPLE_VALUE && field.bytes.at < field.bytes.end) {
            int64_t next = (int64_t)wire_varint(&field.bytes);
            value = values++ == r->value_index ? next : value;
        }
        if (field.number == SAMPLE_LABEL &&
            !strcmp(text_at(r, wire_get(field.bytes, 1)), "benchmark"))
            benchmark = text_at(r, wire_get(field.bytes, 2));
    }
    *r->profile.bad |= values <= r->value_index || value < 0;
    if (benchmark && stack.len)
        VEC_PUSH(stack, intern_add_str(&r->tree->functions, benchmark));
    if (value > 0)
        add_stack(r, &stack, (double)value);
    free(stack.at);
}

/* Fields come in any order, so each kind gets a pass of its own. */
static void read_all(struct reader *r, uint64_t number, void (*read)(struct reader *, struct wire))
{
    struct wire fields = r->profile;
    for (struct wire_field field; wire_next(&fields, &field);)
        if (field.number == number)
            read(r, field.bytes);
}

int call_tree_parse(struct call_tree *tree, const void *bytes, size_t len, struct error *err)
{
    bool bad = false;
    struct reader r = {.tree = tree, .profile = {bytes, (const uint8_t *)bytes + len, &bad}};
    *tree = (struct call_tree){0};
    VEC_PUSH(tree->nodes,
             (struct call_node){.function = intern_add_str(&tree->functions, "(all)")});
    read_all(&r, STRING, read_string);
    choose_type(&r);
    read_all(&r, MAPPING, read_mapping);
    read_all(&r, FUNCTION, read_function);
    read_all(&r, LOCATION, read_location);
    read_all(&r, SAMPLE, read_sample);
    struct by_id *tables[] = {&r.mappings, &r.functions, &r.locations};
    for (size_t t = 0; t < COUNT_OF(tables); t++) {
        for (size_t i = 0; i < tables[t]->names.len; i++)
            free(tables[t]->names.at[i].at);
        free(tables[t]->names.at);
        intern_free(&tables[t]->ids);
    }
    intern_free(&r.edges);
    strings_free(&r.texts);
    return bad ? error_set(err, "not a pprof profile, or a damaged one, or a difference of two")
               : 0;
}

int call_tree_read(struct call_tree *tree, const char *path, struct error *err)
{
    enum { CHUNK = 1 << 16 };
    struct buf bytes = {0};
    *tree = (struct call_tree){0};
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return error_set(err, "%s: %s", path, strerror(errno));
    for (int got; bytes.len < LARGEST_PROFILE &&
                  (got = gzread(file, buf_reserve(&bytes, CHUNK), CHUNK)) > 0;)
        buf_set_len(&bytes, bytes.len + (size_t)got);
    int code, cause = errno;
    gzerror(file, &code);
    gzclose(file);
    int status = bytes.len >= LARGEST_PROFILE ? error_set(err, "the profile is larger than 1 GiB")
                 : code == Z_ERRNO            ? error_set(err, "%s", strerror(cause))
                 : code != Z_OK               ? error_set(err, "the file is cut short or damaged")
                                : call_tree_parse(tree, buf_str(&bytes), bytes.len, err);
    buf_free(&bytes);
    return status == 0 ? 0 : error_set(err, "%s: %s", path, err->text);
}

void call_tree_free(struct call_tree *tree)
{
    intern_free(&tree->functions);
    free(tree->nodes.at);
    free(tree->type);
    free(tree->unit);
}
