/* Whole reads and writes. Async-signal-safe and header-only, for the worker and the shim too. */
#ifndef UTIL_IO_H
#define UTIL_IO_H

#include <errno.h>
#include <unistd.h>

/* Each returns 0, or -1 with errno; an early end of file is EPIPE. */
static inline int io_write(int fd, const void *bytes, size_t len)
{
    for (size_t done = 0; done < len;) {
        ssize_t wrote = write(fd, (const char *)bytes + done, len - done);
        if (wrote < 0 && errno != EINTR)
            return -1;
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return 0;
}

static inline int io_read(int fd, void *bytes, size_t len)
{
    for (size_t done = 0; done < len;) {
        ssize_t got = read(fd, (char *)bytes + done, len - done);
        if (got == 0)
            errno = EPIPE;
        if (got <= 0 && errno != EINTR)
            return -1;
        done += got > 0 ? (size_t)got : 0;
    }
    return 0;
}

#endif
