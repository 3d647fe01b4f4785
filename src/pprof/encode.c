/* Protocol buffers by hand: profile.proto needs only varints and length-prefixed fields. The bare
 * numbers are its field numbers. */
#include "pprof/message.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, VARINT_MAX = 10 };

/* A field's length precedes it, so each level of nesting is built in a buffer of its own. */
struct encoder {
    const struct message *message;
    struct buf *out;
    struct buf record, nested;
};

static void put_varint(struct buf *out, uint64_t value)
{
    char *bytes = buf_reserve(out, VARINT_MAX);
    size_t len = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[len++] = (char)(value | 0x80);
    bytes[len++] = (char)value;
    buf_set_len(out, out->len + len);
}

static void put_element(struct buf *out, unsigned field, uint64_t value)
{
    put_varint(out, field << 3 | WIRE_VARINT);
    put_varint(out, value);
}

/* A field that does not repeat reads as 0 when it is left out. */
static void put_number(struct buf *out, unsigned field, uint64_t value)
{
    if (value)
        put_element(out, field, value);
}

static void put_bytes(struct buf *out, unsigned field, const char *bytes, size_t len)
{
    put_varint(out, field << 3 | WIRE_BYTES);
    put_varint(out, len);
    buf_add(out, bytes, len);
}

/* Leaves `body` empty for its next use. */
static void put_nested(struct buf *out, unsigned field, struct buf *body)
{
    put_bytes(out, field, body->data, body->len);
    buf_set_len(body, 0);
}

static void put_value_type(struct encoder *e, unsigned field, struct message_value_type type)
{
    put_number(&e->record, 1, type.type);
    put_number(&e->record, 2, type.unit);
    put_nested(e->out, field, &e->record);
}

static void put_sample(struct encoder *e, const struct message_sample *sample)
{
    for (size_t i = 0; i < sample->depth; i++)
        put_varint(&e->nested, e->message->frames.at[sample->first_frame + i]);
    put_nested(&e->record, 1, &e->nested);
    for (size_t i = 0; i < e->message->sample_types.len; i++)
        put_varint(&e->nested, (uint64_t)sample->values[i]);
    put_nested(&e->record, 2, &e->nested);
    if (sample->label_key) {
        put_number(&e->nested, 1, sample->label_key);
        put_number(&e->nested, 2, sample->label_value);
        put_nested(&e->record, 3, &e->nested);
    }
    put_nested(e->out, 2, &e->record);
}

static void put_mapping(struct encoder *e, uint64_t id, const struct message_mapping *mapping)
{
    put_number(&e->record, 1, id);
    put_number(&e->record, 2, mapping->start);
    put_number(&e->record, 3, mapping->limit);
    put_number(&e->record, 4, mapping->file_offset);
    put_number(&e->record, 5, mapping->filename);
    put_number(&e->record, 6, mapping->build_id);
    put_number(&e->record, 7, mapping->has_functions);
    put_number(&e->record, 8, mapping->has_debug_info);
    put_number(&e->record, 9, mapping->has_debug_info);
    put_number(&e->record, 10, mapping->has_debug_info);
    put_nested(e->out, 3, &e->record);
}

static void put_location(struct encoder *e, uint64_t id, const struct message_location *location)
{
    put_number(&e->record, 1, id);
    put_number(&e->record, 2, location->mapping);
    put_number(&e->record, 3, location->address);
    for (size_t i = 0; i < location->line_count; i++) {
        const struct message_line *line = &e->message->lines.at[location->first_line + i];
        put_number(&e->nested, 1, line->function);
        put_number(&e->nested, 2, (uint64_t)line->line);
        put_nested(&e->record, 4, &e->nested);
    }
    put_nested(e->out, 4, &e->record);
}

static void put_function(struct encoder *e, uint64_t id, const struct message_function *function)
{
    put_number(&e->record, 1, id);
    put_number(&e->record, 2, function->name);
    put_number(&e->record, 3, function->system_name);
    put_number(&e->record, 4, function->filename);
    put_number(&e->record, 5, (uint64_t)function->start_line);
    put_nested(e->out, 5, &e->record);
}

void message_encode(const struct message *message, struct buf *out)
{
    struct encoder e = {.message = message, .out = out};
    for (size_t i = 0; i < message->sample_types.len; i++)
        put_value_type(&e, 1, message->sample_types.at[i]);
    for (size_t i = 0; i < message->samples.len; i++)
        put_sample(&e, &message->samples.at[i]);
    for (size_t i = 0; i < message->mappings.len; i++)
        put_mapping(&e, i + 1, &message->mappings.at[i]);
    for (size_t i = 0; i < message->locations.len; i++)
        put_location(&e, i + 1, &message->locations.at[i]);
    for (size_t i = 0; i < message->functions.keys.len; i++)
        put_function(&e, i + 1, (const void *)message->functions.keys.at[i].data);
    for (size_t i = 0; i < message->strings.keys.len; i++)
        put_bytes(out, 6, message->strings.keys.at[i].data, message->strings.keys.at[i].len);
    put_number(out, 9, (uint64_t)message->time_ns);
    put_number(out, 10, (uint64_t)message->duration_ns);
    put_value_type(&e, 11, message->period_type);
    put_number(out, 12, (uint64_t)message->period);
    for (size_t i = 0; i < message->comments.len; i++)
        put_element(out, 13, message->comments.at[i]);
    put_number(out, 14, message->default_sample_type);
    buf_free(&e.record);
    buf_free(&e.nested);
}
