/* Snappy's block format, for a caller that can spare some bytes after the output. */
#ifndef DECODE_ARENA_UNSNAPPY_H
#define DECODE_ARENA_UNSNAPPY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UNSNAPPY_SLACK = 64 };

/* Reads the length that starts a block. Returns the size of that header, or 0 if it is malformed
 * or claims more than `size` bytes could expand to. */
size_t unsnappy_header(const uint8_t *block, size_t size, size_t *raw_size);

/* Expands what follows the header; false unless that gives exactly `raw_size` bytes. It may write
 * up to UNSNAPPY_SLACK bytes more, but reads nothing beyond `in + size`. */
bool unsnappy(const uint8_t *in, size_t size, uint8_t *raw, size_t raw_size);

#endif
