/* Random protobuf-c messages, made from the descriptor so that no field can be forgotten. */
#ifndef CBENCH_TESTS_DECODE_RANDOM_MESSAGE_H
#define CBENCH_TESTS_DECODE_RANDOM_MESSAGE_H

#include "generate/random.h"
#include "unit.h"

#include <protobuf-c/protobuf-c.h>
#include <stdlib.h>
#include <string.h>

static inline void *zeroed(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    assert_non_null(block);
    return block;
}

static inline void *member(void *message, unsigned offset)
{
    return (char *)message + offset;
}

static inline size_t element_size(const ProtobufCFieldDescriptor *field)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_SINT32:
    case PROTOBUF_C_TYPE_ENUM:
        return sizeof(uint32_t);
    default:
        return sizeof(uint64_t);
    }
}

static inline void *random_message(uint64_t *seed, const ProtobufCMessageDescriptor *descriptor);

static inline char *random_string(uint64_t *seed)
{
    size_t length = 1 + random_below(seed, 200);
    char *text = zeroed(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(' ' + random_below(seed, 95));
    return text;
}

static inline void random_element(uint64_t *seed, const ProtobufCFieldDescriptor *field, void *out)
{
    uint64_t bits = random_next(seed);
    bits >>= random_below(seed, 64);
    if (random_below(seed, 2))
        bits = ~bits;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        *(void **)out = random_message(seed, field->descriptor);
    else if (field->type == PROTOBUF_C_TYPE_STRING)
        *(char **)out = random_string(seed);
    else if (field->type == PROTOBUF_C_TYPE_DOUBLE)
        *(double *)out = (double)(int64_t)bits / 1024;
    else
        memcpy(out, &bits, element_size(field));
}

static inline void random_field(uint64_t *seed, const ProtobufCFieldDescriptor *field,
                                void *message)
{
    void *value = member(message, field->offset);
    void *quantifier = member(message, field->quantifier_offset);
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
            *(uint32_t *)quantifier = field->id;
        random_element(seed, field, value);
        return;
    }
    size_t count = 1 + random_below(seed, 3);
    char *elements = zeroed(count, element_size(field));
    for (size_t i = 0; i < count; i++)
        random_element(seed, field, elements + i * element_size(field));
    *(size_t *)quantifier = count;
    *(void **)value = elements;
}

/* Sets about three fields in four. protobuf_c_message_free_unpacked releases the result. */
static inline void *random_message(uint64_t *seed, const ProtobufCMessageDescriptor *descriptor)
{
    void *message = zeroed(1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    for (unsigned i = 0; i < descriptor->n_fields; i++)
        if (random_below(seed, 4))
            random_field(seed, &descriptor->fields[i], message);
    return message;
}

#endif
