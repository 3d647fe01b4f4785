/* Writes converted results in Go's format, with the labels that make them join other files' rows.
 * Unlike the runner's writer it does not round: a figure reads back as it was delivered. */
#ifndef CONVERT_TRANSCRIPT_H
#define CONVERT_TRANSCRIPT_H

#include "benchfmt/writer.h"

#include <stdbool.h>

/* Zeroed, it is ready and adds nothing. */
struct transcript {
    VEC(struct bf_config) config; /* outranks the input's; owns its values */
    strings parts;                /* each as /key=value */
    struct bf_writer writer;
};

/* goos, goarch, pkg and cpu set that configuration line, and an empty value withdraws it. Any other
 * key, or one after a slash, becomes a part of each name that has no such part. The first wins. */
void transcript_set(struct transcript *transcript, const char *key, const char *value);
bool transcript_is_config(const char *key);

void transcript_result(struct transcript *transcript, struct buf *out,
                       const struct bf_result *result);
void transcript_free(struct transcript *transcript);

#endif
