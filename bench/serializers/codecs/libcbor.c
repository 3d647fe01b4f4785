/* libcbor: encodes item by item, and loads into a tree. Both work on memory only. */
#include <cbor.h>

#include "codec.h"

/* Each cbor_encode_ function returns how much it wrote, or 0 if that did not fit. */
static size_t put_head(const struct type *type, const void *at, unsigned char *to, size_t room)
{
    switch (type->kind) {
    case KIND_BOOL:
        return cbor_encode_bool(*(const bool *)at, to, room);
    case KIND_DOUBLE:
        return cbor_encode_double(*(const double *)at, to, room);
    case KIND_LIST:
        return cbor_encode_array_start(type->count, to, room);
    case KIND_RECORD:
        return cbor_encode_map_start(type->count, to, room);
    default: {
        int64_t value = load_integer(type, at);
        return value < 0 ? cbor_encode_negint(-1 - value, to, room)
                         : cbor_encode_uint(value, to, room);
    }
    }
}

static bool put_text(struct buffer *out, const char *text, size_t length)
{
    size_t size = cbor_encode_string_start(length, (unsigned char *)out->data + out->size,
                                           out->capacity - out->size);
    out->size += size;
    return size > 0 && buffer_append(out, text, length);
}

static bool put(struct buffer *out, const struct type *type, const void *at)
{
    if (type->kind == KIND_TEXT)
        return put_text(out, at, strlen(at));
    size_t size =
        put_head(type, at, (unsigned char *)out->data + out->size, out->capacity - out->size);
    out->size += size;
    bool ok = size > 0;
    for (size_t i = 0; ok && i < type->count; i++)
        ok = (type->kind == KIND_LIST ||
              put_text(out, type->fields[i].name, type->fields[i].name_length)) &&
             put(out, child_type(type, i), child_at(type, at, i));
    return ok;
}

static bool is_text(const cbor_item_t *item)
{
    return cbor_isa_string(item) && cbor_string_is_definite(item);
}

static bool extract(const cbor_item_t *item, const struct type *type, void *at)
{
    bool ok;
    switch (type->kind) {
    case KIND_BOOL:
        return cbor_is_bool(item) && store_bool(type, at, cbor_get_bool(item));
    case KIND_DOUBLE:
        return cbor_is_float(item) && store_double(type, at, cbor_float_get_float(item));
    case KIND_TEXT:
        return is_text(item) &&
               store_text(type, at, cbor_string_handle(item), cbor_string_length(item));
    case KIND_LIST:
        ok = cbor_isa_array(item) && cbor_array_size(item) == type->count;
        for (size_t i = 0; ok && i < type->count; i++)
            ok = extract(cbor_array_handle(item)[i], type->element, child_at(type, at, i));
        return ok;
    case KIND_RECORD:
        ok = cbor_isa_map(item) && cbor_map_size(item) == type->count;
        for (size_t seen = 0; ok && seen < type->count; seen++) {
            struct cbor_pair pair = cbor_map_handle(item)[seen];
            if (!is_text(pair.key))
                return false;
            size_t i = find_field(type, cbor_string_handle(pair.key), cbor_string_length(pair.key));
            ok = i < type->count && extract(pair.value, child_type(type, i), child_at(type, at, i));
        }
        return ok;
    default:
        return cbor_is_int(item) &&
               store_integer(
                   type, at,
                   (int64_t)(cbor_isa_uint(item) ? cbor_get_int(item) : ~cbor_get_int(item)));
    }
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    return put(out, job->type, values);
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    struct cbor_load_result result;
    cbor_item_t *root = cbor_load((cbor_data)in->data, in->size, &result);
    if (!root)
        return false;
    bool ok = extract(root, job->type, values);
    cbor_decref(&root);
    return ok;
}

const struct codec libcbor_codec = {
    .name = "libcbor", .format = "schemaless", .encode = encode, .decode = decode};
