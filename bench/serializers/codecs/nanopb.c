/* nanopb: encodes and decodes the fixed-size structs generated from fixtures.proto, which its field
 * iterator maps to ours. */
#include <pb_common.h>
#include <pb_decode.h>
#include <pb_encode.h>
#include <stdlib.h>

#include "codec.h"
#include "fixtures.pb.h"

static const pb_msgdesc_t *const roots[] = {[MESSAGE] = study_MessageBatch_fields,
                                            [DOCUMENT] = study_DocumentBatch_fields,
                                            [TELEMETRY] = study_TelemetryBatch_fields,
                                            [STRINGS] = study_StringsBatch_fields,
                                            [EVENT] = study_EventBatch_fields};

union root {
    study_MessageBatch message;
    study_DocumentBatch document;
    study_TelemetryBatch telemetry;
    study_StringsBatch strings;
    study_EventBatch event;
};

enum direction { TO_MESSAGE, FROM_MESSAGE };

/* Scalars, strings and arrays of them are laid out as ours are, so one walk copies either way. */
static bool copy(enum direction direction, const pb_msgdesc_t *descriptor, void *message,
                 const struct type *record, const void *at)
{
    pb_field_iter_t field;
    bool ok = pb_field_iter_begin(&field, descriptor, message);
    for (size_t i = 0; ok && i < record->count; i++, pb_field_iter_next(&field)) {
        const struct type *type = child_type(record, i);
        char *ours = child_at(record, at, i);
        size_t count = 1;
        if (type->kind == KIND_LIST) {
            count = type->count;
            type = type->element;
            if (direction == TO_MESSAGE)
                *(pb_size_t *)field.pSize = count;
            ok = count <= field.array_size && *(pb_size_t *)field.pSize == count;
        } else if (type->kind == KIND_RECORD) {
            if (direction == TO_MESSAGE)
                *(bool *)field.pSize = true;
            ok = *(bool *)field.pSize;
        }
        if (type->kind == KIND_RECORD) {
            for (size_t k = 0; ok && k < count; k++)
                ok = copy(direction, field.submsg_desc, (char *)field.pData + k * field.data_size,
                          type, ours + k * type->size);
        } else if (!ok || field.data_size != type->size) {
            return false;
        } else if (direction == TO_MESSAGE) {
            memcpy(field.pData, ours, count * type->size);
        } else {
            memcpy(ours, field.pData, count * type->size);
        }
    }
    return ok;
}

static bool open_root(struct job *job)
{
    job->state = calloc(1, sizeof(union root));
    return job->state;
}

static bool put(const struct job *job, const void *values, pb_ostream_t *stream)
{
    const pb_msgdesc_t *root = roots[job->fixture];
    return copy(TO_MESSAGE, root, job->state, job->type, values) &&
           pb_encode(stream, root, job->state);
}

static bool get(const struct job *job, pb_istream_t *stream, void *values)
{
    const pb_msgdesc_t *root = roots[job->fixture];
    return pb_decode(stream, root, job->state) &&
           copy(FROM_MESSAGE, root, job->state, job->type, values);
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    pb_ostream_t stream = pb_ostream_from_buffer((pb_byte_t *)out->data, out->capacity);
    bool ok = put(job, values, &stream);
    out->size = stream.bytes_written;
    return ok;
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    pb_istream_t stream = pb_istream_from_buffer((const pb_byte_t *)in->data, in->size);
    return get(job, &stream, values);
}

static bool to_file(pb_ostream_t *stream, const pb_byte_t *data, size_t size)
{
    return fwrite(data, 1, size, stream->state) == size;
}

static bool from_file(pb_istream_t *stream, pb_byte_t *data, size_t size)
{
    if (fread(data, 1, size, stream->state) == size)
        return true;
    if (feof(stream->state))
        stream->bytes_left = 0; /* how nanopb learns that the message has ended */
    return false;
}

static bool write_stream(const struct job *job, const void *values, FILE *out)
{
    pb_ostream_t stream = {.callback = to_file, .state = out, .max_size = SIZE_MAX};
    return put(job, values, &stream);
}

static bool read_stream(const struct job *job, FILE *in, void *values)
{
    pb_istream_t stream = {.callback = from_file, .state = in, .bytes_left = SIZE_MAX};
    return get(job, &stream, values);
}

const struct codec nanopb_codec = {.name = "nanopb",
                                   .format = "schema",
                                   .open = open_root,
                                   .close = free,
                                   .encode = encode,
                                   .decode = decode,
                                   .write = write_stream,
                                   .read = read_stream};
