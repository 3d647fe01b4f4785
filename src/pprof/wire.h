/* Reads protobuf's wire format. A fault sets a shared flag and ends the reading. */
#ifndef PPROF_WIRE_H
#define PPROF_WIRE_H

#include <stdbool.h>
#include <stdint.h>

struct wire {
    const uint8_t *at, *end;
    bool *bad;
};

struct wire_field {
    uint64_t number;
    uint64_t value; /* of a varint */
    struct wire
        bytes; /* of a string or message; a varint's own, so that it reads as a packed list */
};

static inline uint64_t wire_varint(struct wire *wire)
{
    uint64_t value = 0;
    for (int shift = 0; wire->at < wire->end && shift < 64; shift += 7) {
        value |= (uint64_t)(*wire->at & 0x7F) << shift;
        if (*wire->at++ < 0x80)
            return value;
    }
    *wire->bad = true;
    wire->at = wire->end;
    return 0;
}

static inline bool wire_next(struct wire *wire, struct wire_field *field)
{
    if (wire->at == wire->end || *wire->bad)
        return false;
    uint64_t tag = wire_varint(wire), type = tag & 7;
    const uint8_t *start = wire->at;
    *field = (struct wire_field){.number = tag >> 3, .value = type == 0 ? wire_varint(wire) : 0};
    uint64_t len = type == 2 ? wire_varint(wire) : type == 1 ? 8 : type == 5 ? 4 : 0;
    *wire->bad |=
        !field->number || (type > 2 && type != 5) || len > (uint64_t)(wire->end - wire->at);
    if (*wire->bad)
        return false;
    field->bytes = (struct wire){type == 0 ? start : wire->at, wire->at + len, wire->bad};
    wire->at += len;
    return true;
}

/* A message's varint field, or 0. */
static inline uint64_t wire_get(struct wire message, uint64_t number)
{
    uint64_t value = 0;
    for (struct wire_field field; wire_next(&message, &field);)
        value = field.number == number ? field.value : value;
    return value;
}

#endif
