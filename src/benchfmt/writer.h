/* Writes result records as `go test -bench` does. */
#ifndef BENCHFMT_WRITER_H
#define BENCHFMT_WRITER_H

#include "benchfmt/result.h"
#include "util/buf.h"
#include "util/mem.h"

/* A zeroed writer is ready. It remembers the configuration that it has written. */
struct bf_writer {
    strings keys, values;
    size_t name_width; /* of the whole name, prefix included; grows to fit */
};

/* Appends the configuration lines that changed; an empty value withdraws a key. */
void bf_write_config(struct bf_writer *writer, struct buf *out, const struct bf_config *config,
                     size_t count);
/* Appends the changed configuration, then the result line. */
void bf_write_result(struct bf_writer *writer, struct buf *out, const struct bf_result *result);
void bf_writer_free(struct bf_writer *writer);

#endif
