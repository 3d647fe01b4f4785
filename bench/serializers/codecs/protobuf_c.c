/* protobuf-c: packs and unpacks the structs generated from fixtures.proto, which their descriptors
 * map to ours. It packs to a stream, but unpacks only a whole buffer. */
#include <stdlib.h>

#include "codec.h"
#include "fixtures.pb-c.h"

static const ProtobufCMessageDescriptor *const roots[] = {
    [MESSAGE] = &study__message_batch__descriptor,
    [DOCUMENT] = &study__document_batch__descriptor,
    [TELEMETRY] = &study__telemetry_batch__descriptor,
    [STRINGS] = &study__strings_batch__descriptor,
    [EVENT] = &study__event_batch__descriptor};

/* The caller provides the messages to pack. They come from scratch space, as from a stack. */
enum { SCRATCH_SIZE = 256 * 1024 };

static void *take(struct buffer *scratch, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size > scratch->capacity - scratch->size)
        return NULL;
    scratch->size += size;
    return scratch->data + scratch->size - size;
}

/* Arrays of numbers are laid out as ours are. Those of strings and messages hold pointers. */
static bool holds_pointers(const struct type *list)
{
    return list->element->kind == KIND_TEXT || list->element->kind == KIND_RECORD;
}

/* Sets one member of a generated struct. `message` describes the records in it, if any. */
static bool build(void *slot, const ProtobufCMessageDescriptor *message, const struct type *type,
                  const void *at, struct buffer *scratch)
{
    char *made;
    switch (type->kind) {
    case KIND_BOOL:
        *(protobuf_c_boolean *)slot = *(const bool *)at;
        return true;
    case KIND_INT32:
        *(int32_t *)slot = *(const int32_t *)at;
        return true;
    case KIND_TEXT:
        *(const void **)slot = at;
        return true;
    case KIND_LIST:
        if (!holds_pointers(type)) {
            *(const void **)slot = at;
            return true;
        }
        *(void **)slot = made = take(scratch, type->count * sizeof(void *));
        for (size_t i = 0; made && i < type->count; i++)
            if (!build((void **)made + i, message, type->element, child_at(type, at, i), scratch))
                return false;
        return made;
    case KIND_RECORD:
        *(void **)slot = made = take(scratch, message->sizeof_message);
        if (!made)
            return false;
        protobuf_c_message_init(message, made);
        for (size_t i = 0; i < type->count; i++) {
            const ProtobufCFieldDescriptor *field = &message->fields[i];
            const struct type *child = child_type(type, i);
            if (child->kind == KIND_LIST)
                *(size_t *)(made + field->quantifier_offset) = child->count;
            if (!build(made + field->offset, field->descriptor, child, child_at(type, at, i),
                       scratch))
                return false;
        }
        return true;
    default:
        memcpy(slot, at, sizeof(int64_t));
        return true;
    }
}

static bool extract(const void *slot, const struct type *type, void *at)
{
    switch (type->kind) {
    case KIND_BOOL:
        return store_bool(type, at, *(const protobuf_c_boolean *)slot);
    case KIND_INT32:
    case KIND_INT64:
        return store_integer(type, at, load_integer(type, slot));
    case KIND_DOUBLE:
        return store_double(type, at, *(const double *)slot);
    default:
        break;
    }
    const char *target = *(void *const *)slot;
    if (!target)
        return false;
    if (type->kind == KIND_TEXT)
        return store_text(type, at, target, strlen(target));
    for (size_t i = 0; i < type->count; i++) {
        const struct type *child = child_type(type, i);
        size_t offset;
        if (type->kind == KIND_LIST) {
            offset = i * (holds_pointers(type) ? sizeof(void *) : child->size);
        } else {
            const ProtobufCFieldDescriptor *field =
                &((const ProtobufCMessage *)target)->descriptor->fields[i];
            if (child->kind == KIND_LIST &&
                *(const size_t *)(target + field->quantifier_offset) != child->count)
                return false;
            offset = field->offset;
        }
        if (!extract(target + offset, child, child_at(type, at, i)))
            return false;
    }
    return true;
}

static bool open_scratch(struct job *job)
{
    job->state = malloc(SCRATCH_SIZE);
    return job->state;
}

static const ProtobufCMessage *build_root(const struct job *job, const void *values)
{
    struct buffer scratch = {.data = job->state, .capacity = SCRATCH_SIZE};
    void *root;
    return build(&root, roots[job->fixture], job->type, values, &scratch) ? root : NULL;
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    const ProtobufCMessage *root = build_root(job, values);
    if (!root || protobuf_c_message_get_packed_size(root) > out->capacity)
        return false;
    out->size = protobuf_c_message_pack(root, (uint8_t *)out->data);
    return true;
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    void *root =
        protobuf_c_message_unpack(roots[job->fixture], NULL, in->size, (const uint8_t *)in->data);
    bool ok = extract(&root, job->type, values);
    protobuf_c_message_free_unpacked(root, NULL);
    return ok;
}

struct sink {
    ProtobufCBuffer base;
    FILE *stream;
};

static void to_stream(ProtobufCBuffer *sink, size_t size, const uint8_t *data)
{
    fwrite(data, 1, size, ((struct sink *)sink)->stream);
}

static bool write_stream(const struct job *job, const void *values, FILE *out)
{
    struct sink sink = {{to_stream}, out};
    const ProtobufCMessage *root = build_root(job, values);
    return root && protobuf_c_message_pack_to_buffer(root, &sink.base) > 0;
}

const struct codec protobuf_c_codec = {.name = "protobuf-c",
                                       .format = "schema",
                                       .open = open_scratch,
                                       .close = free,
                                       .encode = encode,
                                       .decode = decode,
                                       .write = write_stream};
