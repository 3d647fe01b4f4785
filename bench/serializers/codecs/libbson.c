/* libbson: appends to a document, and iterates over one in place. Its readers and writers move
 * only whole documents, so it has no stream mode. */
#include <bson/bson.h>

#include "codec.h"

static bool append_children(bson_t *parent, const struct type *type, const void *at);

static bool append(bson_t *parent, const char *key, int length, const struct type *type,
                   const void *at)
{
    bson_t child;
    switch (type->kind) {
    case KIND_BOOL:
        return bson_append_bool(parent, key, length, *(const bool *)at);
    case KIND_INT32:
        return bson_append_int32(parent, key, length, *(const int32_t *)at);
    case KIND_INT64:
        return bson_append_int64(parent, key, length, *(const int64_t *)at);
    case KIND_DOUBLE:
        return bson_append_double(parent, key, length, *(const double *)at);
    case KIND_TEXT:
        return bson_append_utf8(parent, key, length, at, -1);
    case KIND_LIST:
        return bson_append_array_begin(parent, key, length, &child) &&
               append_children(&child, type, at) && bson_append_array_end(parent, &child);
    default:
        return bson_append_document_begin(parent, key, length, &child) &&
               append_children(&child, type, at) && bson_append_document_end(parent, &child);
    }
}

static bool append_children(bson_t *parent, const struct type *type, const void *at)
{
    for (size_t i = 0; i < type->count; i++) {
        char digits[16];
        const char *key;
        size_t length;
        if (type->kind == KIND_LIST) {
            length = bson_uint32_to_string(i, &key, digits, sizeof digits);
        } else {
            key = type->fields[i].name;
            length = type->fields[i].name_length;
        }
        if (!append(parent, key, (int)length, child_type(type, i), child_at(type, at, i)))
            return false;
    }
    return true;
}

static bool extract_children(bson_iter_t *iter, const struct type *type, void *at);

static bool extract(const bson_iter_t *iter, const struct type *type, void *at)
{
    bson_iter_t children;
    switch (bson_iter_type(iter)) {
    case BSON_TYPE_BOOL:
        return store_bool(type, at, bson_iter_bool(iter));
    case BSON_TYPE_INT32:
        return store_integer(type, at, bson_iter_int32(iter));
    case BSON_TYPE_INT64:
        return store_integer(type, at, bson_iter_int64(iter));
    case BSON_TYPE_DOUBLE:
        return store_double(type, at, bson_iter_double(iter));
    case BSON_TYPE_UTF8: {
        uint32_t length;
        const char *text = bson_iter_utf8(iter, &length);
        return store_text(type, at, text, length);
    }
    default:
        return type->kind == (BSON_ITER_HOLDS_ARRAY(iter) ? KIND_LIST : KIND_RECORD) &&
               bson_iter_recurse(iter, &children) && extract_children(&children, type, at);
    }
}

static bool extract_children(bson_iter_t *iter, const struct type *type, void *at)
{
    size_t seen = 0;
    for (; bson_iter_next(iter); seen++) {
        size_t i = type->kind == KIND_LIST
                       ? seen
                       : find_field(type, bson_iter_key(iter), bson_iter_key_len(iter));
        if (i >= type->count || !extract(iter, child_type(type, i), child_at(type, at, i)))
            return false;
    }
    return seen == type->count;
}

static bool open_document(struct job *job)
{
    job->state = bson_new();
    return job->state;
}

static void close_document(void *document)
{
    bson_destroy(document);
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    bson_t *document = job->state;
    bson_reinit(document);
    return append_children(document, job->type, values) &&
           buffer_append(out, bson_get_data(document), document->len);
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    bson_iter_t iter;
    return bson_iter_init_from_data(&iter, (const uint8_t *)in->data, in->size) &&
           extract_children(&iter, job->type, values);
}

const struct codec libbson_codec = {.name = "libbson",
                                    .format = "schemaless",
                                    .open = open_document,
                                    .close = close_document,
                                    .encode = encode,
                                    .decode = decode};
