/* proto3 requires strings to be UTF-8. */
#ifndef DECODE_ARENA_UTF8_H
#define DECODE_ARENA_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False for overlong forms, surrogates and values above U+10FFFF too. */
bool utf8_is_valid(const uint8_t *text, size_t size);

#endif
