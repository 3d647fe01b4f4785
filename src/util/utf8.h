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
bool utf8_is_space(uint32_t rune);

#endif
