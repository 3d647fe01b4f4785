/* A file as UTF-8, however it was saved: with a byte-order mark, or as UTF-16. Streams. */
#ifndef BENCHFMT_SOURCE_H
#define BENCHFMT_SOURCE_H

#include "util/buf.h"
#include "util/error.h"

#include <stdbool.h>

/* Set `fd` and zero the rest; or set `raw` to all of the bytes, and `fd` to -1. */
struct bf_source {
    int fd;
    struct buf raw;  /* read and not yet decoded */
    struct buf text; /* decoded */
    size_t taken;    /* how much of `text` has been used */
    enum { SOURCE_UNKNOWN, SOURCE_UTF8, SOURCE_UTF16_LE, SOURCE_UTF16_BE } encoding;
    bool ended;
};

/* Drops what was taken, and decodes until `text` holds `want` bytes or the file has ended. */
int bf_source_fill(struct bf_source *source, size_t want, struct error *err);
void bf_source_free(struct bf_source *source);

#endif
