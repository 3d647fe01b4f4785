/* Writes a compressed file that appears whole or not at all. Only a regular file is replaced: a
 * symbolic link, a device or a FIFO is written through. */
#ifndef PPROF_GZIP_FILE_H
#define PPROF_GZIP_FILE_H

#include "util/error.h"

#include <stddef.h>

/* Changes nothing, and does not wait for a FIFO's reader. */
int gzip_file_check(const char *path, struct error *err);
int gzip_file_write(const char *path, const void *bytes, size_t len, struct error *err);

#endif
