/* UTF-8, and Go's classes of characters. */
#ifndef UTIL_UTF8_H
#define UTIL_UTF8_H

#include "util/buf.h"

#include <stdbool.h>
#include <stdint.h>

#define UTF8_REPLACEMENT 0xFFFD

/* Decodes the first character of len > 0 bytes and returns its length. A bad byte decodes alone,
 * as UTF8_REPLACEMENT. */
size_t utf8_decode(const char *text, size_t len, uint32_t *rune);
void utf8_encode(struct buf *out, uint32_t rune);
size_t utf8_length(const char *text);

/* Inline, so that the shim can use it. */
static inline bool utf8_is_space(uint32_t rune)
{
    return rune == ' ' || (rune >= '\t' && rune <= '\r') || rune == 0x85 || rune == 0xA0 ||
           rune == 0x1680 || (rune >= 0x2000 && rune <= 0x200A) || rune == 0x2028 ||
           rune == 0x2029 || rune == 0x202F || rune == 0x205F || rune == 0x3000;
}

#endif
