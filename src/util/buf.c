#include "util/buf.h"

#include "util/mem.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

char *buf_reserve(struct buf *buf, size_t extra)
{
    buf->data = mem_grow(buf->data, &buf->cap, buf->len + extra + 1, 1);
    return buf->data + buf->len;
}

void buf_set_len(struct buf *buf, size_t len)
{
    buf->len = len;
    if (buf->data)
        buf->data[len] = '\0';
}

void buf_add(struct buf *buf, const void *bytes, size_t len)
{
    char *end = buf_reserve(buf, len);
    if (len)
        memcpy(end, bytes, len);
    buf_set_len(buf, buf->len + len);
}

void buf_puts(struct buf *buf, const char *text)
{
    buf_add(buf, text, strlen(text));
}

void buf_putc(struct buf *buf, char c)
{
    buf_add(buf, &c, 1);
}

void buf_vprintf(struct buf *buf, const char *fmt, va_list args)
{
    va_list again;
    va_copy(again, args);
    char *end = buf_reserve(buf, 64);
    size_t room = buf->cap - buf->len;
    int written = vsnprintf(end, room, fmt, args);
    size_t len = written > 0 ? (size_t)written : 0;
    if (len >= room)
        vsnprintf(buf_reserve(buf, len), len + 1, fmt, again);
    va_end(again);
    buf_set_len(buf, buf->len + len);
}

void buf_printf(struct buf *buf, const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    buf_vprintf(buf, fmt, args);
    va_end(args);
}

const char *buf_str(const struct buf *buf)
{
    return buf->data ? buf->data : "";
}

char *buf_take(struct buf *buf)
{
    char *text = buf->data ? buf->data : xstrdup("");
    *buf = (struct buf){0};
    return text;
}

void buf_free(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){0};
}

int buf_read_fd(struct buf *buf, int fd)
{
    enum { CHUNK = 65536 };
    for (;;) {
        ssize_t got = read(fd, buf_reserve(buf, CHUNK), CHUNK);
        buf_set_len(buf, buf->len + (got > 0 ? (size_t)got : 0));
        if (got == 0 || (got < 0 && errno != EINTR))
            return (int)got;
    }
}

int buf_read_file(struct buf *buf, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    int status = buf_read_fd(buf, fd);
    int saved = errno;
    close(fd);
    errno = saved;
    return status;
}
