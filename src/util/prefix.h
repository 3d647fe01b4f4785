/* How a text begins. */
#ifndef UTIL_PREFIX_H
#define UTIL_PREFIX_H

#include <stdbool.h>

/* The result parser runs several of these on every line, and most end at the first byte, where
 * strncmp is slower. */
static inline bool starts_with(const char *text, const char *prefix)
{
    while (*prefix && *text == *prefix)
        text++, prefix++;
    return !*prefix;
}

/* The list ends in NULL. */
static inline bool starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (starts_with(text, *prefixes))
            return true;
    return false;
}

#endif
