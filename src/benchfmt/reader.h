/* Reads Go's benchmark format, as text or inside a `go test -json` stream. */
#ifndef BENCHFMT_READER_H
#define BENCHFMT_READER_H

#include "benchfmt/sink.h"
#include "benchfmt/source.h"

/* A bad line is a remark, and reading goes on. Fails only if it cannot go on. */
int bf_read(struct bf_source *source, const struct bf_sink *sink, struct error *err);

#endif
