/* The five fixtures: their shapes, and the same values on every platform. */
#ifndef SERIALIZERS_FIXTURES_H
#define SERIALIZERS_FIXTURES_H

#include "type.h"

enum fixture { MESSAGE, DOCUMENT, TELEMETRY, STRINGS, EVENT };

/* What one call encodes or decodes: the record {"batch": [instance, ...]}. */
struct batch {
    enum fixture fixture;
    struct type type;
    struct field field;
    struct type list;
    max_align_t values[];
};

/* Null without memory. Release it with free(). */
struct batch *batch_new(enum fixture fixture, size_t instances);

#endif
