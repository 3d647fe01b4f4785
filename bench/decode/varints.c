#include "varints.h"

#include <stdbool.h>

enum { MAX_BYTES = 10 };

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

/* The same, where MAX_BYTES are known to be left: unrolled, with no test for the end. */
static inline bool read_varint_far_from_end(const uint8_t **cursor, uint64_t *out)
{
    const uint8_t *bytes = *cursor;
    uint64_t value = 0;
#pragma GCC unroll 10
    for (int i = 0; i < MAX_BYTES; i++) {
        /* The 1 cancels the previous byte's continuation bit, which saves masking it. */
        value += ((uint64_t)bytes[i] - (i > 0)) << 7 * i;
        if (__builtin_expect(bytes[i] < (i == MAX_BYTES - 1 ? 2 : 0x80), 1)) {
            *out = value;
            *cursor += i + 1;
            return true;
        }
    }
    return false;
}

/* Reads what cannot meet either buffer's end, in runs that test one counter instead of both ends.
 * It stops before a bad value, and leaves naming the error to the careful loop. */
static size_t read_bulk(const uint8_t **cursor, const uint8_t *end, uint64_t *out, size_t capacity)
{
    size_t n = 0;
    for (;;) {
        size_t run = (size_t)(end - *cursor) / MAX_BYTES;
        size_t stop = run < capacity - n ? n + run : capacity;
        if (stop == n)
            return n;
        for (; n < stop; n++)
            if (!read_varint_far_from_end(cursor, &out[n]))
                return n;
    }
}

enum varints_status varints_decode(const uint8_t *data, size_t size, uint64_t *out, size_t capacity,
                                   size_t *count)
{
    const uint8_t *end = data + size;
    enum varints_status status = VARINTS_OK;
    size_t n = read_bulk(&data, end, out, capacity);
    for (; data < end; n++) {
        status = n < capacity ? read_varint(&data, end, &out[n]) : VARINTS_OUTPUT_FULL;
        if (status != VARINTS_OK)
            break;
    }
    *count = n;
    return status;
}
