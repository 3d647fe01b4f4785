#include "unsnappy.h"

#include <string.h>

enum { LITERAL, COPY_1, COPY_2, COPY_4 };
enum { MAX_EXPANSION = 22 }; /* the densest element turns 3 bytes into 64 */
enum { LONGEST_INLINE_LITERAL = 60, BLOCK = 16 };

size_t unsnappy_header(const uint8_t *block, size_t size, size_t *raw_size)
{
    uint64_t length = 0;
    for (size_t i = 0; i < size && i < 5; i++) {
        length |= (uint64_t)(block[i] & 0x7f) << 7 * i;
        if (block[i] < 0x80) {
            *raw_size = length;
            return length <= UINT32_MAX && length / MAX_EXPANSION <= size ? i + 1 : 0;
        }
    }
    return 0;
}

static inline uint64_t little_endian(const uint8_t *bytes, size_t count)
{
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

/* Copies of a fixed size are single moves; what they write in excess, the next element replaces. */
static inline void repeat(uint8_t *out, size_t offset, size_t length)
{
    const uint8_t *from = out - offset;
    if (__builtin_expect(offset >= BLOCK, 1)) {
        memcpy(out, from, BLOCK);
        if (length > BLOCK) {
            memcpy(out + BLOCK, from + BLOCK, BLOCK);
            memcpy(out + 2 * BLOCK, from + 2 * BLOCK, BLOCK);
            memcpy(out + 3 * BLOCK, from + 3 * BLOCK, BLOCK);
        }
    } else if (offset == 1) {
        memset(out, *from, UNSNAPPY_SLACK);
    } else {
        for (size_t i = 0; i < length; i++)
            out[i] = from[i];
    }
}

bool unsnappy(const uint8_t *in, size_t size, uint8_t *raw, size_t raw_size)
{
    const uint8_t *end = in + size;
    size_t done = 0;
    while (in < end) {
        size_t tag = *in++, left = end - in, offset;
        uint64_t length = (tag >> 2) + 1;
        if ((tag & 3) == LITERAL) {
            if (__builtin_expect(length <= BLOCK && left >= BLOCK, 1)) {
                memcpy(raw + done, in, BLOCK);
            } else {
                if (length > LONGEST_INLINE_LITERAL) {
                    size_t width = length - LONGEST_INLINE_LITERAL;
                    if (width > left)
                        return false;
                    length = little_endian(in, width) + 1;
                    in += width, left -= width;
                }
                if (length > left || length > raw_size - done)
                    return false;
                memcpy(raw + done, in, length);
            }
            in += length;
        } else {
            if ((tag & 3) == COPY_1 && left >= 1) {
                length = 4 + (tag >> 2 & 7);
                offset = tag >> 5 << 8 | *in++;
            } else if ((tag & 3) == COPY_2 && left >= 2) {
                offset = in[0] | (size_t)in[1] << 8;
                in += 2;
            } else if ((tag & 3) == COPY_4 && left >= 4) {
                offset = little_endian(in, 4);
                in += 4;
            } else {
                return false;
            }
            if (offset - 1 >= done) /* an offset of 0 wraps round */
                return false;
            repeat(raw + done, offset, length);
        }
        done += length;
        if (done > raw_size) /* by one short element at most, which the slack took */
            return false;
    }
    return done == raw_size;
}
