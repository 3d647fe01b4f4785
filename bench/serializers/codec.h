/* What the benchmarks need from a library. Each file in codecs/ supplies it for one. */
#ifndef SERIALIZERS_CODEC_H
#define SERIALIZERS_CODEC_H

#include <stdio.h>

#include "fixtures.h"

/* How much a push parser is given at a time. */
enum { CHUNK_SIZE = 4096 };

struct buffer {
    char *data;
    size_t size, capacity;
};

struct job {
    enum fixture fixture;
    const struct type *type;
    void *state; /* the codec's own */
};

struct codec {
    const char *name;
    const char *format; /* json, schemaless or schema */

    /* Optional and untimed: what a program would prepare once, such as a schema. The state is
     * closed even if opening it failed. */
    bool (*open)(struct job *);
    void (*close)(void *state);

    /* `out` starts empty. A decoder fills in every field, and keeps no pointer into its input. */
    bool (*encode)(const struct job *, const void *values, struct buffer *out);
    bool (*decode)(const struct job *, const struct buffer *in, void *values);

    /* Null unless the library itself produces, or consumes, a document piece by piece. */
    bool (*write)(const struct job *, const void *values, FILE *out);
    bool (*read)(const struct job *, FILE *in, void *values);
};

/* Those that were built, then a null. CMake writes the list. */
extern const struct codec *const codecs[];
/* Likewise, each as "name: version". */
extern const char *const codec_versions[];

static inline bool buffer_append(struct buffer *buffer, const void *data, size_t size)
{
    if (size > buffer->capacity - buffer->size)
        return false;
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    return true;
}

#endif
