/* Unsigned LEB128, as in protobuf. */
#ifndef DECODE_VARINTS_H
#define DECODE_VARINTS_H

#include <stddef.h>
#include <stdint.h>

enum varints_status {
    VARINTS_OK,
    VARINTS_OUTPUT_FULL,
    VARINTS_TRUNCATED,
    VARINTS_OVERFLOW, /* a value of more than 64 bits */
};

/* Decodes all of `data` into `out`, without allocating. `*count` gets the number of values stored,
 * after an error too. */
enum varints_status varints_decode(const uint8_t *data, size_t size, uint64_t *out, size_t capacity,
                                   size_t *count);

#endif
