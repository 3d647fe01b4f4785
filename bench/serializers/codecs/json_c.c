/* json-c: a tree each way. Its tokener takes a stream in pieces, but it prints only to memory. */
#include <json.h>

#include "codec.h"

/* Jansson has functions of these names too, and in this library they mean Jansson's. */
#pragma GCC poison json_object_get json_object_iter_next

static json_object *build(const struct type *type, const void *at)
{
    switch (type->kind) {
    case KIND_BOOL:
        return json_object_new_boolean(*(const bool *)at);
    case KIND_INT32:
    case KIND_INT64:
        return json_object_new_int64(load_integer(type, at));
    case KIND_DOUBLE:
        return json_object_new_double(*(const double *)at);
    case KIND_TEXT:
        return json_object_new_string(at);
    default:
        break;
    }
    const unsigned key_flags = JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT;
    bool list = type->kind == KIND_LIST;
    json_object *node =
        list ? json_object_new_array_ext((int)type->count) : json_object_new_object();
    for (size_t i = 0; node && i < type->count; i++) {
        json_object *child = build(child_type(type, i), child_at(type, at, i));
        if (!child ||
            (list ? json_object_array_add(node, child)
                  : json_object_object_add_ex(node, type->fields[i].name, child, key_flags))) {
            json_object_put(child);
            json_object_put(node);
            return NULL;
        }
    }
    return node;
}

static bool extract(json_object *node, const struct type *type, void *at)
{
    switch (json_object_get_type(node)) {
    case json_type_boolean:
        return store_bool(type, at, json_object_get_boolean(node));
    case json_type_int:
        return store_integer(type, at, json_object_get_int64(node));
    case json_type_double:
        return store_double(type, at, json_object_get_double(node));
    case json_type_string:
        return store_text(type, at, json_object_get_string(node), json_object_get_string_len(node));
    case json_type_array:
        if (type->kind != KIND_LIST || json_object_array_length(node) != type->count)
            return false;
        break;
    case json_type_object:
        if (type->kind != KIND_RECORD)
            return false;
        break;
    default:
        return false;
    }
    for (size_t i = 0; i < type->count; i++) {
        json_object *child = type->kind == KIND_LIST
                                 ? json_object_array_get_idx(node, i)
                                 : json_object_object_get(node, type->fields[i].name);
        if (!extract(child, child_type(type, i), child_at(type, at, i)))
            return false;
    }
    return true;
}

static bool consume(json_object *root, const struct job *job, void *values)
{
    bool ok = extract(root, job->type, values);
    json_object_put(root);
    return ok;
}

static bool open_tokener(struct job *job)
{
    job->state = json_tokener_new();
    return job->state;
}

static void close_tokener(void *tokener)
{
    json_tokener_free(tokener);
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    json_object *root = build(job->type, values);
    size_t size = 0;
    const char *text =
        root ? json_object_to_json_string_length(root, JSON_C_TO_STRING_PLAIN, &size) : NULL;
    bool ok = text && buffer_append(out, text, size);
    json_object_put(root);
    return ok;
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    json_tokener_reset(job->state);
    return consume(json_tokener_parse_ex(job->state, in->data, (int)in->size), job, values);
}

static bool read_stream(const struct job *job, FILE *in, void *values)
{
    json_object *root;
    json_tokener_reset(job->state);
    do {
        char chunk[CHUNK_SIZE];
        size_t size = fread(chunk, 1, sizeof chunk, in);
        if (size == 0)
            return false;
        root = json_tokener_parse_ex(job->state, chunk, (int)size);
    } while (json_tokener_get_error(job->state) == json_tokener_continue);
    return consume(root, job, values);
}

const struct codec json_c_codec = {.name = "json-c",
                                   .format = "json",
                                   .open = open_tokener,
                                   .close = close_tokener,
                                   .encode = encode,
                                   .decode = decode,
                                   .read = read_stream};
