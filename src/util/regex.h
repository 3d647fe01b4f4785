/* Unanchored UTF-8 regular expressions, with Go's \d, \b and (?i). */
#ifndef UTIL_REGEX_H
#define UTIL_REGEX_H

#include "util/error.h"

#include <stdbool.h>
#include <stddef.h>

struct regex;

/* Returns NULL, with the cause in err, for a bad pattern. */
struct regex *regex_compile(const char *pattern, struct error *err);
bool regex_match(struct regex *regex, const char *text, size_t len);
void regex_free(struct regex *regex);

/* The length up to the first of `stops` that is not escaped, or inside brackets or parentheses. */
size_t regex_span(const char *text, const char *stops);

#endif
