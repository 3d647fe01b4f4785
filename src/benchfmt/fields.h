/* Cuts a line into fields at Unicode white space, in place. */
#ifndef BENCHFMT_FIELDS_H
#define BENCHFMT_FIELDS_H

#include "util/utf8.h"

#include <string.h>

/* The length of the white-space character at `at`, or 0. */
static inline size_t bf_space_length(const char *at)
{
    uint32_t rune = (unsigned char)*at;
    if (rune < 0x80)
        return rune == ' ' || (rune >= '\t' && rune <= '\r');
    size_t len = utf8_decode(at, strnlen(at, 4), &rune);
    return utf8_is_space(rune) ? len : 0;
}

static inline char *bf_skip_space(char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    for (size_t len; (signed char)*at <= ' ' && (len = bf_space_length(at));)
        at += len;
    return at;
}

/* Returns the next field, NUL-terminated, and moves the cursor past it; NULL at the end.
 * Only white space is left between the NUL and the next field. */
static inline __attribute__((always_inline)) char *bf_next_field(char **cursor)
{
    char *field = bf_skip_space(*cursor), *at = field;
    while ((signed char)*at > ' ')
        at++;
    size_t space = *at == ' ' || *at == '\t';
    if (!space) {
        while (*at && !(space = bf_space_length(at)))
            at++;
        memset(at, ' ', space);
    }
    *cursor = at + space;
    *at = '\0';
    return at > field ? field : NULL;
}

#endif
