/* Allocation that cannot fail (it aborts, with a message), and growable arrays. */
#ifndef UTIL_MEM_H
#define UTIL_MEM_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t len) __attribute__((returns_nonnull));
char *xformat(const char *fmt, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Returns items, moved if need be, with room for at least `need` of them. */
void *mem_grow(void *items, size_t *cap, size_t need, size_t size) __attribute__((returns_nonnull));

/* A zeroed VEC is empty. VEC_PUSH may move the items, and evaluates `vec` more than once. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        __typeof__(type) *at;                                                                      \
        size_t len, cap;                                                                           \
    }
#define VEC_PUSH(vec, ...)                                                                         \
    do {                                                                                           \
        __typeof__(*(vec).at) pushed_ = (__VA_ARGS__);                                             \
        (vec).at = mem_grow((vec).at, &(vec).cap, (vec).len + 1, sizeof(__typeof__(pushed_)));     \
        (vec).at[(vec).len++] = pushed_;                                                           \
    } while (0)

/* A list that owns its strings. */
typedef VEC(char *) strings;
void strings_free(strings *list);

#endif
