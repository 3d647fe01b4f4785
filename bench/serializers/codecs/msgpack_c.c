/* msgpack-c: packs straight to a sink, and unpacks into a tree in a zone of its own. */
#include <msgpack.h>
#include <msgpack/fbuffer.h>

#include "codec.h"

static int pack_text(msgpack_packer *packer, const char *text, size_t length)
{
    return msgpack_pack_str(packer, length) || msgpack_pack_str_body(packer, text, length);
}

/* 0 on success, as the library has it. */
static int pack(msgpack_packer *packer, const struct type *type, const void *at)
{
    switch (type->kind) {
    case KIND_BOOL:
        return *(const bool *)at ? msgpack_pack_true(packer) : msgpack_pack_false(packer);
    case KIND_INT32:
    case KIND_INT64:
        return msgpack_pack_int64(packer, load_integer(type, at));
    case KIND_DOUBLE:
        return msgpack_pack_double(packer, *(const double *)at);
    case KIND_TEXT:
        return pack_text(packer, at, strlen(at));
    default:
        break;
    }
    bool list = type->kind == KIND_LIST;
    int failed =
        list ? msgpack_pack_array(packer, type->count) : msgpack_pack_map(packer, type->count);
    for (size_t i = 0; !failed && i < type->count; i++)
        failed = (!list && pack_text(packer, type->fields[i].name, type->fields[i].name_length)) ||
                 pack(packer, child_type(type, i), child_at(type, at, i));
    return failed;
}

static bool extract(const msgpack_object *node, const struct type *type, void *at)
{
    bool ok;
    switch (node->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        return store_bool(type, at, node->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return store_integer(type, at, node->via.i64);
    case MSGPACK_OBJECT_FLOAT64:
        return store_double(type, at, node->via.f64);
    case MSGPACK_OBJECT_STR:
        return store_text(type, at, node->via.str.ptr, node->via.str.size);
    case MSGPACK_OBJECT_ARRAY:
        ok = type->kind == KIND_LIST && node->via.array.size == type->count;
        for (size_t i = 0; ok && i < type->count; i++)
            ok = extract(&node->via.array.ptr[i], type->element, child_at(type, at, i));
        return ok;
    case MSGPACK_OBJECT_MAP:
        ok = type->kind == KIND_RECORD && node->via.map.size == type->count;
        for (size_t seen = 0; ok && seen < type->count; seen++) {
            const msgpack_object_kv *pair = &node->via.map.ptr[seen];
            if (pair->key.type != MSGPACK_OBJECT_STR)
                return false;
            size_t i = find_field(type, pair->key.via.str.ptr, pair->key.via.str.size);
            ok = i < type->count && extract(&pair->val, child_type(type, i), child_at(type, at, i));
        }
        return ok;
    default:
        return false;
    }
}

static bool consume(msgpack_unpack_return status, msgpack_unpacked *tree, const struct job *job,
                    void *values)
{
    bool ok = status == MSGPACK_UNPACK_SUCCESS && extract(&tree->data, job->type, values);
    msgpack_unpacked_destroy(tree);
    return ok;
}

static int to_buffer(void *out, const char *data, size_t size)
{
    return buffer_append(out, data, size) ? 0 : -1;
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, to_buffer);
    return pack(&packer, job->type, values) == 0;
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    msgpack_unpacked tree;
    msgpack_unpacked_init(&tree);
    return consume(msgpack_unpack_next(&tree, in->data, in->size, NULL), &tree, job, values);
}

static bool write_stream(const struct job *job, const void *values, FILE *out)
{
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, msgpack_fbuffer_write);
    return pack(&packer, job->type, values) == 0;
}

static bool read_stream(const struct job *job, FILE *in, void *values)
{
    msgpack_unpacker unpacker;
    if (!msgpack_unpacker_init(&unpacker, 2 * CHUNK_SIZE))
        return false;
    msgpack_unpacked tree;
    msgpack_unpacked_init(&tree);
    msgpack_unpack_return status = MSGPACK_UNPACK_CONTINUE;
    while (status == MSGPACK_UNPACK_CONTINUE &&
           msgpack_unpacker_reserve_buffer(&unpacker, CHUNK_SIZE)) {
        size_t size = fread(msgpack_unpacker_buffer(&unpacker), 1, CHUNK_SIZE, in);
        if (size == 0)
            break;
        msgpack_unpacker_buffer_consumed(&unpacker, size);
        status = msgpack_unpacker_next(&unpacker, &tree);
    }
    bool ok = consume(status, &tree, job, values);
    msgpack_unpacker_destroy(&unpacker);
    return ok;
}

const struct codec msgpack_c_codec = {.name = "msgpack-c",
                                      .format = "schemaless",
                                      .encode = encode,
                                      .decode = decode,
                                      .write = write_stream,
                                      .read = read_stream};
