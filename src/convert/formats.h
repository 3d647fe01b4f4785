/* The readers of foreign formats. Each returns -1 only if it cannot go on. */
#ifndef CONVERT_FORMATS_H
#define CONVERT_FORMATS_H

#include "convert/convert.h"
#include "convert/rows.h"

int criterion_read(const char *folder, const struct convert_options *options, struct rows *rows,
                   struct error *err);
int libtest_read(struct bf_source *source, struct rows *rows, struct error *err);

/* These take all of a file, which may hold several runs' documents, one after another. */
int google_read(const struct buf *text, struct rows *rows, struct error *err);
int catch2_read(const struct buf *text, struct rows *rows, struct error *err);
int hyperfine_read(const struct buf *text, struct rows *rows, struct error *err);

#endif
