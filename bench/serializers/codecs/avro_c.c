/* Avro C: one generic value, reused, in the binary encoding without a container file. */
#include <avro.h>
#include <stdlib.h>

#include "codec.h"

static avro_schema_t make_schema(const struct type *type)
{
    switch (type->kind) {
    case KIND_BOOL:
        return avro_schema_boolean();
    case KIND_INT32:
        return avro_schema_int();
    case KIND_INT64:
        return avro_schema_long();
    case KIND_DOUBLE:
        return avro_schema_double();
    case KIND_TEXT:
        return avro_schema_string();
    case KIND_LIST: {
        avro_schema_t element = make_schema(type->element);
        avro_schema_t array = avro_schema_array(element);
        avro_schema_decref(element);
        return array;
    }
    default: {
        avro_schema_t record = avro_schema_record(type->name, NULL);
        for (size_t i = 0; i < type->count; i++) {
            avro_schema_t field = make_schema(child_type(type, i));
            avro_schema_record_field_append(record, type->fields[i].name, field);
            avro_schema_decref(field);
        }
        return record;
    }
    }
}

static bool build(avro_value_t *value, const struct type *type, const void *at)
{
    switch (type->kind) {
    case KIND_BOOL:
        return !avro_value_set_boolean(value, *(const bool *)at);
    case KIND_INT32:
        return !avro_value_set_int(value, *(const int32_t *)at);
    case KIND_INT64:
        return !avro_value_set_long(value, *(const int64_t *)at);
    case KIND_DOUBLE:
        return !avro_value_set_double(value, *(const double *)at);
    case KIND_TEXT:
        return !avro_value_set_string(value, at);
    default:
        break;
    }
    for (size_t i = 0; i < type->count; i++) {
        avro_value_t child;
        int error = type->kind == KIND_LIST ? avro_value_append(value, &child, NULL)
                                            : avro_value_get_by_index(value, i, &child, NULL);
        if (error || !build(&child, child_type(type, i), child_at(type, at, i)))
            return false;
    }
    return true;
}

static bool extract(const avro_value_t *value, const struct type *type, void *at)
{
    int flag;
    const char *text;
    size_t size;
    switch (type->kind) {
    case KIND_BOOL:
        return !avro_value_get_boolean(value, &flag) && store_bool(type, at, flag);
    case KIND_INT32:
        return !avro_value_get_int(value, at);
    case KIND_INT64:
        return !avro_value_get_long(value, at);
    case KIND_DOUBLE:
        return !avro_value_get_double(value, at);
    case KIND_TEXT: /* the size counts the terminator */
        return !avro_value_get_string(value, &text, &size) && store_text(type, at, text, size - 1);
    default:
        break;
    }
    bool ok = !avro_value_get_size(value, &size) && size == type->count;
    for (size_t i = 0; ok && i < type->count; i++) {
        avro_value_t child;
        ok = !avro_value_get_by_index(value, i, &child, NULL) &&
             extract(&child, child_type(type, i), child_at(type, at, i));
    }
    return ok;
}

static bool open_value(struct job *job)
{
    avro_schema_t schema = make_schema(job->type);
    avro_value_iface_t *class = avro_generic_class_from_schema(schema);
    avro_schema_decref(schema);
    if (!class)
        return false;
    avro_value_t *value = malloc(sizeof *value);
    if (value && avro_generic_value_new(class, value) == 0)
        job->state = value;
    else
        free(value);
    avro_value_iface_decref(class);
    return job->state;
}

static void close_value(void *value)
{
    avro_value_decref(value);
    free(value);
}

static bool put(const struct job *job, const void *values, avro_writer_t writer)
{
    avro_value_t *value = job->state;
    return !avro_value_reset(value) && build(value, job->type, values) &&
           !avro_value_write(writer, value);
}

/* Frees the reader. */
static bool get(const struct job *job, avro_reader_t reader, void *values)
{
    if (!reader)
        return false;
    bool ok = !avro_value_read(reader, job->state) && extract(job->state, job->type, values);
    avro_reader_free(reader);
    return ok;
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    avro_writer_t writer = avro_writer_memory(out->data, (int64_t)out->capacity);
    if (!writer)
        return false;
    bool ok = put(job, values, writer);
    out->size = (size_t)avro_writer_tell(writer);
    avro_writer_free(writer);
    return ok;
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    return get(job, avro_reader_memory(in->data, (int64_t)in->size), values);
}

static bool write_stream(const struct job *job, const void *values, FILE *out)
{
    avro_writer_t writer = avro_writer_file_fp(out, false);
    if (!writer)
        return false;
    bool ok = put(job, values, writer);
    avro_writer_free(writer);
    return ok;
}

static bool read_stream(const struct job *job, FILE *in, void *values)
{
    return get(job, avro_reader_file_fp(in, false), values);
}

const struct codec avro_c_codec = {.name = "avro-c",
                                   .format = "schema",
                                   .open = open_value,
                                   .close = close_value,
                                   .encode = encode,
                                   .decode = decode,
                                   .write = write_stream,
                                   .read = read_stream};
