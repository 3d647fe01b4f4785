/* Jansson: a tree each way, which it dumps to and loads from buffers and streams alike. */
#include <jansson.h>

#include "codec.h"

static json_t *build(const struct type *type, const void *at)
{
    switch (type->kind) {
    case KIND_BOOL:
        return json_boolean(*(const bool *)at);
    case KIND_INT32:
    case KIND_INT64:
        return json_integer(load_integer(type, at));
    case KIND_DOUBLE:
        return json_real(*(const double *)at);
    case KIND_TEXT:
        return json_string_nocheck(at);
    default:
        break;
    }
    json_t *node = type->kind == KIND_LIST ? json_array() : json_object();
    for (size_t i = 0; node && i < type->count; i++) {
        json_t *child = build(child_type(type, i), child_at(type, at, i));
        if (type->kind == KIND_LIST
                ? json_array_append_new(node, child)
                : json_object_set_new_nocheck(node, type->fields[i].name, child)) {
            json_decref(node);
            return NULL;
        }
    }
    return node;
}

static bool extract(const json_t *node, const struct type *type, void *at)
{
    switch (type->kind) {
    case KIND_BOOL:
        return json_is_boolean(node) && store_bool(type, at, json_is_true(node));
    case KIND_INT32:
    case KIND_INT64:
        return json_is_integer(node) && store_integer(type, at, json_integer_value(node));
    case KIND_DOUBLE:
        return json_is_number(node) && store_double(type, at, json_number_value(node));
    case KIND_TEXT:
        return json_is_string(node) &&
               store_text(type, at, json_string_value(node), json_string_length(node));
    default:
        break;
    }
    bool list = type->kind == KIND_LIST;
    if ((list ? json_array_size(node) : json_object_size(node)) != type->count)
        return false;
    for (size_t i = 0; i < type->count; i++) {
        json_t *child =
            list ? json_array_get(node, i) : json_object_get(node, type->fields[i].name);
        if (!extract(child, child_type(type, i), child_at(type, at, i)))
            return false;
    }
    return true;
}

static bool consume(json_t *root, const struct job *job, void *values)
{
    bool ok = root && extract(root, job->type, values);
    json_decref(root);
    return ok;
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    json_t *root = build(job->type, values);
    out->size = json_dumpb(root, out->data, out->capacity, JSON_COMPACT);
    json_decref(root);
    return out->size > 0 && out->size <= out->capacity;
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    return consume(json_loadb(in->data, in->size, 0, NULL), job, values);
}

static bool write_stream(const struct job *job, const void *values, FILE *out)
{
    json_t *root = build(job->type, values);
    bool ok = json_dumpf(root, out, JSON_COMPACT) == 0;
    json_decref(root);
    return ok;
}

static bool read_stream(const struct job *job, FILE *in, void *values)
{
    return consume(json_loadf(in, 0, NULL), job, values);
}

const struct codec jansson_codec = {.name = "jansson",
                                    .format = "json",
                                    .encode = encode,
                                    .decode = decode,
                                    .write = write_stream,
                                    .read = read_stream};
