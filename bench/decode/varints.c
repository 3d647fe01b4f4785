#include "varints.h"

/* Reads one value and moves the cursor past it. */
static enum varints_status read_varint(const uint8_t **cursor, const uint8_t *end, uint64_t *out)
{
    uint64_t value = 0;
    for (unsigned shift = 0; *cursor < end; shift += 7) {
        uint64_t byte = *(*cursor)++;
        if (shift == 63 && byte > 1) /* the tenth byte has room for one bit */
            return VARINTS_OVERFLOW;
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) {
            *out = value;
            return VARINTS_OK;
        }
    }
    return VARINTS_TRUNCATED;
}

enum varints_status varints_decode(const uint8_t *data, size_t size, uint64_t *out, size_t capacity,
                                   size_t *count)
{
    const uint8_t *end = data + size;
    enum varints_status status = VARINTS_OK;
    size_t n = 0;
    for (; data < end; n++) {
        status = n < capacity ? read_varint(&data, end, &out[n]) : VARINTS_OUTPUT_FULL;
        if (status != VARINTS_OK)
            break;
    }
    *count = n;
    return status;
}
