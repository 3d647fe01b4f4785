/* Builds a C string in fixed space, without stdio. What does not fit is cut off. */
#ifndef PRELOAD_TEXT_H
#define PRELOAD_TEXT_H

#include "preload/shim.h"

struct text {
    char *start;
    size_t len, size;
};

#define TEXT_IN(array) ((struct text){(array), 0, sizeof(array)})

static inline void text_add_char(struct text *text, char c)
{
    if (text->len + 1 < text->size)
        text->start[text->len++] = c;
    text->start[text->len] = '\0';
}

static inline void text_add(struct text *text, const char *more)
{
    text->start[text->len] = '\0';
    while (*more)
        text_add_char(text, *more++);
}

/* In base 10 or 16. */
static inline void text_add_number(struct text *text, uint64_t number, unsigned base)
{
    char digits[24], *first = digits + sizeof digits;
    *--first = '\0';
    do
        *--first = "0123456789abcdef"[number % base];
    while (number /= base);
    text_add(text, first);
}

static inline bool text_is_full(const struct text *text)
{
    return text->len + 1 >= text->size;
}

#endif
