#include "pprof/gzip_file.h"

#include "util/io.h"
#include "util/mem.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#define ZLIB_CONST
#include <zlib.h>

/* The helpers here return -1 with errno. */

static int write_compressed(int fd, const unsigned char *bytes, size_t len)
{
    enum { WINDOW_WITH_GZIP_HEADER = 15 + 16, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = bytes};
    /* Go's level too: the default takes several times as long on tables of varints. */
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, WINDOW_WITH_GZIP_HEADER, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        errno = ENOMEM;
        return -1;
    }
    int status = 0;
    for (bool finished = false; !finished && status == 0;) {
        unsigned char chunk[16384];
        size_t left = len - stream.total_in;
        stream.avail_in = left < UINT_MAX ? (unsigned)left : UINT_MAX;
        stream.next_out = chunk;
        stream.avail_out = sizeof chunk;
        finished = deflate(&stream, left < UINT_MAX ? Z_FINISH : Z_NO_FLUSH) == Z_STREAM_END;
        status = io_write(fd, chunk, sizeof chunk - stream.avail_out);
    }
    deflateEnd(&stream);
    return status;
}

static int write_and_close(int fd, const void *bytes, size_t len)
{
    if (write_compressed(fd, bytes, len) == 0)
        return close(fd);
    int saved = errno;
    close(fd);
    errno = saved;
    return -1;
}

/* Not mkstemp: it ignores the umask, which cannot be read without a race. The name does not grow
 * from the target's, which may be as long as a name can be. */
static int create_beside(const char *path, char **name)
{
    const char *slash = strrchr(path, '/');
    int dir_len = slash ? (int)(slash + 1 - path) : 0;
    for (unsigned attempt = 0;; attempt++) {
        *name = xformat("%.*s.cbench-%d-%u.tmp", dir_len, path, (int)getpid(), attempt);
        int fd = open(*name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0)
            return fd;
        free(*name);
        if (errno != EEXIST)
            return -1;
    }
}

static int replace(const char *path, const void *bytes, size_t len)
{
    char *temporary;
    int fd = create_beside(path, &temporary);
    if (fd < 0)
        return -1;
    int status = write_and_close(fd, bytes, len) < 0 ? -1 : rename(temporary, path);
    int saved = errno;
    if (status < 0)
        unlink(temporary);
    free(temporary);
    errno = saved;
    return status;
}

static int write_through(const char *path, const void *bytes, size_t len)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY | O_CLOEXEC, 0666);
    return fd < 0 ? -1 : write_and_close(fd, bytes, len);
}

static bool is_written_through(const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0 && !S_ISREG(info.st_mode);
}

/* Takes a descriptor from a trial creation, and the name that it made. */
static int undo_creation(int fd, char *name)
{
    close(fd);
    if (name)
        unlink(name);
    free(name);
    return 0;
}

static int check(const char *path)
{
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return -1;
    if (exists && S_ISDIR(info.st_mode)) {
        errno = EISDIR;
        return -1;
    }
    if (exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) < 0)
        return -1;
    if (!is_written_through(path)) {
        char *temporary;
        int fd = create_beside(path, &temporary);
        return fd < 0 ? -1 : undo_creation(fd, temporary);
    }
    if (exists)
        return 0;
    /* A link to a file that is yet to be made. */
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return fd < 0 ? -1 : undo_creation(fd, realpath(path, NULL));
}

static int explain(int status, const char *path, struct error *err)
{
    return status < 0 ? error_set(err, "cannot write %s: %s", path, strerror(errno)) : 0;
}

int gzip_file_check(const char *path, struct error *err)
{
    return explain(check(path), path, err);
}

int gzip_file_write(const char *path, const void *bytes, size_t len, struct error *err)
{
    if (is_written_through(path))
        return explain(write_through(path, bytes, len), path, err);
    return explain(replace(path, bytes, len), path, err);
}
