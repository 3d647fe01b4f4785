/* Protobuf's wire format, in a buffer that has WIRE_SLACK readable bytes after its end.
 *
 * Reads do not test for the end byte by byte. One that runs over, or finds something malformed,
 * leaves the cursor beyond the end. That stops the caller's loop, and wire_finished then says so.
 */
#ifndef DECODE_ARENA_WIRE_H
#define DECODE_ARENA_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WIRE_INLINE static inline __attribute__((always_inline))
#define WIRE_LIKELY(condition) __builtin_expect(condition, 1)

enum { WIRE_SLACK = 32 }; /* more than a key and a value, the most that is read between tests */
enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };
#define WIRE_KEY(field, type) ((field) << 3 | WIRE_##type)

struct wire {
    const uint8_t *at, *end;
};

WIRE_INLINE bool wire_more(const struct wire *w)
{
    return w->at < w->end;
}

WIRE_INLINE bool wire_finished(const struct wire *w)
{
    return w->at == w->end;
}

WIRE_INLINE void wire_fail(struct wire *w)
{
    w->at = w->end + 1;
}

WIRE_INLINE uint64_t wire_varint_within(struct wire *w, int most_bytes)
{
    const uint8_t *bytes = w->at;
    uint64_t value = bytes[0];
    if (WIRE_LIKELY(value < 0x80)) {
        w->at++;
        return value;
    }
#pragma GCC unroll 9
    for (int i = 1; i < most_bytes; i++) {
        /* The 1 cancels the previous byte's continuation bit, which saves masking it. */
        value += ((uint64_t)bytes[i] - 1) << 7 * i;
        if (WIRE_LIKELY(bytes[i] < 0x80)) {
            w->at += i + 1;
            return value;
        }
    }
    wire_fail(w);
    return 0;
}

/* As in protobuf-c, bits beyond the 64th are dropped. */
WIRE_INLINE uint64_t wire_varint(struct wire *w)
{
    return wire_varint_within(w, 10);
}

WIRE_INLINE uint64_t wire_key(struct wire *w)
{
    return wire_varint_within(w, 5);
}

WIRE_INLINE int64_t wire_sint64(struct wire *w)
{
    uint64_t zigzag = wire_varint(w);
    return (int64_t)(zigzag >> 1 ^ -(zigzag & 1));
}

WIRE_INLINE int32_t wire_sint32(struct wire *w)
{
    uint32_t zigzag = (uint32_t)wire_varint(w);
    return (int32_t)(zigzag >> 1 ^ -(zigzag & 1));
}

WIRE_INLINE double wire_double(struct wire *w)
{
    uint64_t bits;
    double value;
    memcpy(&bits, w->at, sizeof bits);
    w->at += sizeof bits;
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        bits = __builtin_bswap64(bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The contents of a length-delimited value; nothing, if it does not fit. */
WIRE_INLINE struct wire wire_bytes(struct wire *w)
{
    int64_t length = (int64_t)wire_varint_within(w, 5);
    if (!WIRE_LIKELY(length <= w->end - w->at)) {
        wire_fail(w);
        return (struct wire){w->end, w->end};
    }
    w->at += length;
    return (struct wire){w->at - length, w->at};
}

/* Passes over a value, and returns its size without any length prefix. proto3 has no groups. */
WIRE_INLINE size_t wire_skip(struct wire *w, uint64_t key)
{
    const uint8_t *start = w->at;
    if (WIRE_LIKELY((key & 7) == WIRE_BYTES))
        start = wire_bytes(w).at;
    else if ((key & 7) == WIRE_VARINT)
        wire_varint(w);
    else if ((key & 7) == WIRE_FIXED64)
        w->at += 8;
    else if ((key & 7) == WIRE_FIXED32)
        w->at += 4;
    else
        wire_fail(w);
    return w->at - start;
}

/* For a key that the caller has no case for. `known` has a bit for each of its field numbers: one
 * of those can only have come with the wrong wire type. */
WIRE_INLINE void wire_skip_unknown(struct wire *w, uint64_t key, uint32_t known)
{
    uint64_t field = key >> 3;
    if (field == 0 || key > UINT32_MAX || (field < 32 && known >> field & 1))
        wire_fail(w);
    else
        wire_skip(w, key);
}

#endif
