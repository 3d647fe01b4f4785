/* Every part of a request is its own heap block, as after decoding, so protobuf-c can free it. All
 * doubles are exact in binary: the bytes depend on no maths library or rounding mode. */
#include "batch.h"

#include "random.h"

#include <inttypes.h>
#include <snappy-c.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOW_MS INT64_C(1700000000000)
#define START_MS (NOW_MS - 86400000)

enum { NATIVE_BUCKETS = 100 };

struct builder {
    rw_request *request;
    uint64_t seed;
    unsigned family; /* the number of the metric being added */
};

static void *checked(void *block)
{
    if (!block)
        abort();
    return block;
}

#define APPEND(message, field, value)                                                              \
    do {                                                                                           \
        __typeof__(*(message)->field) item = (value);                                              \
        size_t n = (message)->n_##field++;                                                         \
        (message)->field = checked(reallocarray((message)->field, n + 1, sizeof(item)));           \
        (message)->field[n] = item;                                                                \
    } while (0)

static void *new_message(const ProtobufCMessageDescriptor *descriptor)
{
    void *message = checked(malloc(descriptor->sizeof_message));
    protobuf_c_message_init(descriptor, message);
    return message;
}

/* Returns the index of the formatted text in the symbol table, adding it if it is new. */
static __attribute__((format(printf, 2, 3))) uint32_t symbol(struct builder *b, const char *fmt,
                                                             ...)
{
    char text[128];
    va_list args;
    va_start(args, fmt);
    vsnprintf(text, sizeof text, fmt, args);
    va_end(args);

    for (uint32_t i = 0; i < b->request->n_symbols; i++)
        if (strcmp(b->request->symbols[i], text) == 0)
            return i;
    APPEND(b->request, symbols, checked(strdup(text)));
    return b->request->n_symbols - 1;
}

static void add_label(struct builder *b, rw_series *series, const char *name, uint32_t value)
{
    APPEND(series, labels_refs, symbol(b, "%s", name));
    APPEND(series, labels_refs, value);
}

/* Sorted by name, as the protocol requires. Neighbouring metrics come from the same target. */
static void add_labels(struct builder *b, rw_series *series, uint32_t name, const char *le)
{
    unsigned target = b->family / 50;
    add_label(b, series, "__name__", name);
    add_label(b, series, "cluster", symbol(b, "prod-eu-1"));
    add_label(b, series, "container", symbol(b, "server"));
    add_label(b, series, "env", symbol(b, "production"));
    add_label(b, series, "handler", symbol(b, "/api/v1/resource/%u", b->family / 2));
    add_label(b, series, "instance", symbol(b, "10.0.0.%u:9090", target));
    add_label(b, series, "job", symbol(b, "service-%u", target / 4));
    if (le)
        add_label(b, series, "le", symbol(b, "%s", le));
    add_label(b, series, "namespace", symbol(b, "team-%u", target / 8));
    add_label(b, series, "pod", symbol(b, "server-7d9f8b6c5-%05u", target));
    add_label(b, series, "region", symbol(b, "eu-west-1"));
    add_label(b, series, "zone", symbol(b, "eu-west-1%c", 'a' + target % 3));
}

static void add_exemplar(struct builder *b, rw_series *series)
{
    rw_exemplar *exemplar = new_message(RW_DESCRIPTOR(exemplar));
    APPEND(exemplar, labels_refs, symbol(b, "trace_id"));
    APPEND(exemplar, labels_refs, symbol(b, "%032" PRIx64, random_next(&b->seed)));
    exemplar->value = (double)(1 + random_below(&b->seed, 8)) / 8;
    exemplar->timestamp = NOW_MS - 500;
    APPEND(series, exemplars, exemplar);
}

/* What the series of one kind of metric have in common. */
struct kind {
    int type;
    const char *name, *help, *unit;
};

static rw_series *add_series(struct builder *b, const struct kind *kind, const char *suffix,
                             const char *le)
{
    rw_series *series = new_message(RW_DESCRIPTOR(time_series));
    add_labels(b, series, symbol(b, "app%u_%s%s", b->family, kind->name, suffix), le);
    series->metadata = new_message(RW_DESCRIPTOR(metadata));
    series->metadata->type = kind->type;
    series->metadata->help_ref = symbol(b, "%s", kind->help);
    series->metadata->unit_ref = symbol(b, "%s", kind->unit);
    if (b->request->n_timeseries % 2 == 0)
        add_exemplar(b, series);
    APPEND(b->request, timeseries, series);
    return series;
}

static void add_sample(rw_series *series, double value, int64_t start_timestamp)
{
    rw_sample *sample = new_message(RW_DESCRIPTOR(sample));
    sample->value = value;
    sample->timestamp = NOW_MS;
    sample->start_timestamp = start_timestamp;
    APPEND(series, samples, sample);
}

static void add_counter(struct builder *b)
{
    static const struct kind kind = {RW_METRIC_TYPE(COUNTER), "requests", "Requests served.", ""};
    rw_series *series = add_series(b, &kind, "_total", NULL);
    add_sample(series, (double)(1 + random_below(&b->seed, 1000)), START_MS);
}

static void add_gauge(struct builder *b)
{
    static const struct kind kind = {RW_METRIC_TYPE(GAUGE), "memory", "Memory in use.", "bytes"};
    rw_series *series = add_series(b, &kind, "_bytes", NULL);
    add_sample(series, (double)(4096 * (1 + random_below(&b->seed, 256))), 0);
}

static void add_classic_histogram(struct builder *b)
{
    static const struct kind kind = {RW_METRIC_TYPE(HISTOGRAM), "duration_seconds",
                                     "Time to serve a request.", "seconds"};
    static const char *const bounds[] = {"0.005", "0.025", "0.1", "0.25", "1", "2.5", "10", "+Inf"};
    double count = 0;
    for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++) {
        count += (double)(1 + random_below(&b->seed, 8));
        add_sample(add_series(b, &kind, "_bucket", bounds[i]), count, START_MS);
    }
    add_sample(add_series(b, &kind, "_sum", NULL), count * 0.375, START_MS);
    add_sample(add_series(b, &kind, "_count", NULL), count, START_MS);
}

static void add_buckets(struct builder *b, rw_histogram *histogram)
{
    rw_span *span = new_message(RW_DESCRIPTOR(bucket_span));
    span->offset = -NATIVE_BUCKETS / 2;
    span->length = NATIVE_BUCKETS;
    APPEND(histogram, positive_spans, span);

    /* A peak in the middle, of a height that differs between series. */
    int64_t slope = 1 + (int64_t)random_below(&b->seed, 8), bucket = 0;
    for (int i = 0; i < NATIVE_BUCKETS; i++) {
        int64_t delta = i <= NATIVE_BUCKETS / 2 ? slope : -slope;
        APPEND(histogram, positive_deltas, delta);
        bucket += delta;
        histogram->count_int += bucket;
    }
}

static void add_native_histogram(struct builder *b)
{
    static const struct kind kind = {RW_METRIC_TYPE(HISTOGRAM), "latency_seconds",
                                     "Time spent waiting for a backend.", "seconds"};
    rw_series *series = add_series(b, &kind, "", NULL);
    rw_histogram *histogram = new_message(RW_DESCRIPTOR(histogram));
    histogram->zero_count_case = RW_HISTOGRAM(ZERO_COUNT_ZERO_COUNT_INT);
    histogram->zero_count_int = random_below(&b->seed, 4);
    histogram->count_case = RW_HISTOGRAM(COUNT_COUNT_INT);
    histogram->count_int = histogram->zero_count_int;
    add_buckets(b, histogram);
    histogram->sum = (double)histogram->count_int * 1.5;
    histogram->schema = 3;
    histogram->zero_threshold = 0x1p-128;
    histogram->reset_hint = RW_HISTOGRAM(RESET_HINT__RESET_HINT_NO);
    histogram->timestamp = NOW_MS;
    histogram->start_timestamp = START_MS;
    APPEND(series, histograms, histogram);
}

static void add_families(struct builder *b, void (*add)(struct builder *), unsigned count)
{
    for (unsigned i = 0; i < count; i++, b->family++)
        add(b);
}

rw_request *batch_build(unsigned series)
{
    struct builder b = {.request = new_message(RW_DESCRIPTOR(request)), .seed = 2};
    symbol(&b, "%s", "");
    add_families(&b, add_counter, series / 4);
    add_families(&b, add_gauge, series / 5);
    add_families(&b, add_classic_histogram, series / 20); /* ten series each */
    add_families(&b, add_native_histogram, series / 20);
    return b.request;
}

uint8_t *batch_compress(const uint8_t *raw, size_t raw_size, size_t *size)
{
    *size = snappy_max_compressed_length(raw_size);
    char *block = checked(malloc(*size));
    if (snappy_compress((const char *)raw, raw_size, block, size) != SNAPPY_OK)
        abort();
    return (uint8_t *)block;
}

uint8_t *batch_encode(const rw_request *request, size_t *size)
{
    uint8_t *raw = checked(malloc(protobuf_c_message_get_packed_size(&request->base) + 1));
    uint8_t *body = batch_compress(raw, protobuf_c_message_pack(&request->base, raw), size);
    free(raw);
    return body;
}
