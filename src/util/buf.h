/* A growable byte string. A zeroed buf is empty; once added to, it ends in a NUL beyond len. */
#ifndef UTIL_BUF_H
#define UTIL_BUF_H

#include <stdarg.h>
#include <stddef.h>

struct buf {
    char *data;
    size_t len, cap;
};

/* Returns room for `extra` bytes at the end; buf_set_len then says how much of it was used. */
char *buf_reserve(struct buf *buf, size_t extra);
void buf_set_len(struct buf *buf, size_t len);

void buf_add(struct buf *buf, const void *bytes, size_t len);
void buf_puts(struct buf *buf, const char *text);
void buf_putc(struct buf *buf, char c);
void buf_printf(struct buf *buf, const char *fmt, ...) __attribute__((format(printf, 2, 3)));
void buf_vprintf(struct buf *buf, const char *fmt, va_list args);

/* The contents as a C string, never NULL. */
const char *buf_str(const struct buf *buf);
/* Hands the string to the caller and leaves the buf empty. */
char *buf_take(struct buf *buf);
void buf_free(struct buf *buf);

/* Appends all that fd has to give. Returns 0, or -1 with errno. */
int buf_read_fd(struct buf *buf, int fd);
int buf_read_file(struct buf *buf, const char *path);

#endif
