/* A decoder written for remote_write.proto alone; docs/decode-study.md says how it works. */
#ifndef DECODE_ARENA_REQUEST_H
#define DECODE_ARENA_REQUEST_H

#include "arena.h"

/* UTF-8, with no terminator. It points into the request's decompressed bytes. */
struct ar_string {
    const char *data;
    size_t size;
};

struct ar_sample {
    double value;
    int64_t timestamp, start_timestamp;
};

struct ar_exemplar {
    uint32_t *labels_refs;
    size_t n_labels_refs;
    double value;
    int64_t timestamp;
};

struct ar_metadata {
    int32_t type;
    uint32_t help_ref, unit_ref;
};

struct ar_span {
    int32_t offset;
    uint32_t length;
};

struct ar_count {
    uint32_t field; /* the number of the oneof's field that is set, or 0 */
    union {
        uint64_t as_int;
        double as_float;
    };
};

struct ar_buckets {
    struct ar_span *spans;
    int64_t *deltas;
    double *counts;
    uint32_t n_spans, n_deltas, n_counts;
};

struct ar_histogram {
    struct ar_count count, zero_count;
    double sum, zero_threshold;
    int32_t schema, reset_hint;
    struct ar_buckets negative, positive;
    int64_t timestamp, start_timestamp;
    double *custom_values;
    uint32_t n_custom_values;
};

/* Snappy holds less than 4 GiB, so 32 bits count anything. */
struct ar_series {
    uint32_t *labels_refs;
    struct ar_sample *samples;
    struct ar_histogram *histograms;
    struct ar_exemplar *exemplars;
    uint32_t n_labels_refs, n_samples, n_histograms, n_exemplars;
    struct ar_metadata metadata; /* zeros if absent */
};

struct ar_request {
    struct ar_string *symbols;
    struct ar_series *timeseries;
    uint32_t n_symbols, n_timeseries;
    struct arena arena;
};

/* Returns a request that does not refer to `body`, or NULL if the body is malformed or memory runs
 * out. Unknown fields are skipped. References to symbols are not range-checked. */
struct ar_request *ar_request_decode(const uint8_t *body, size_t size);

/* Accepts NULL. */
void ar_request_free(struct ar_request *request);

#endif
