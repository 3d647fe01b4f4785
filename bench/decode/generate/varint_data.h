/* The values of the varint workload, and their encoding. */
#ifndef DECODE_GENERATE_VARINT_DATA_H
#define DECODE_GENERATE_VARINT_DATA_H

#include <stddef.h>
#include <stdint.h>

enum { VARINT_MAX_BYTES = 10 };

/* Of every ten values, four encode to one byte, three to two, two to four and one to six. */
void varint_data_fill(uint64_t *values, size_t count);

/* Returns the bytes written; `out` needs room for VARINT_MAX_BYTES per value. */
size_t varint_data_encode(const uint64_t *values, size_t count, uint8_t *out);

#endif
