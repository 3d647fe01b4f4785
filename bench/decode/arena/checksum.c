#include "checksum.h"

#include "fnv.h"

static void add_string(uint64_t *hash, struct ar_string string)
{
    add_text(hash, string.data, string.size);
}

static void add_sample(uint64_t *hash, struct ar_sample sample)
{
    add_double(hash, sample.value);
    add_integer(hash, sample.timestamp);
    add_integer(hash, sample.start_timestamp);
}

static void add_exemplar(uint64_t *hash, struct ar_exemplar exemplar)
{
    ADD_REPEATED(hash, add_integer, &exemplar, labels_refs);
    add_double(hash, exemplar.value);
    add_integer(hash, exemplar.timestamp);
}

static void add_span(uint64_t *hash, struct ar_span span)
{
    add_integer(hash, span.offset);
    add_integer(hash, span.length);
}

static void add_buckets(uint64_t *hash, struct ar_buckets buckets)
{
    ADD_REPEATED(hash, add_span, &buckets, spans);
    ADD_REPEATED(hash, add_integer, &buckets, deltas);
    ADD_REPEATED(hash, add_double, &buckets, counts);
}

static void add_histogram(uint64_t *hash, struct ar_histogram histogram)
{
    add_oneof(hash, histogram.count.field, histogram.count.as_int);
    add_double(hash, histogram.sum);
    add_integer(hash, histogram.schema);
    add_double(hash, histogram.zero_threshold);
    add_oneof(hash, histogram.zero_count.field, histogram.zero_count.as_int);
    add_buckets(hash, histogram.negative);
    add_buckets(hash, histogram.positive);
    add_integer(hash, histogram.reset_hint);
    add_integer(hash, histogram.timestamp);
    ADD_REPEATED(hash, add_double, &histogram, custom_values);
    add_integer(hash, histogram.start_timestamp);
}

static void add_series(uint64_t *hash, struct ar_series series)
{
    ADD_REPEATED(hash, add_integer, &series, labels_refs);
    ADD_REPEATED(hash, add_sample, &series, samples);
    ADD_REPEATED(hash, add_histogram, &series, histograms);
    ADD_REPEATED(hash, add_exemplar, &series, exemplars);
    add_integer(hash, series.metadata.type);
    add_integer(hash, series.metadata.help_ref);
    add_integer(hash, series.metadata.unit_ref);
}

uint64_t ar_request_checksum(const struct ar_request *request)
{
    uint64_t hash = FNV_OFFSET;
    ADD_REPEATED(&hash, add_string, request, symbols);
    ADD_REPEATED(&hash, add_series, request, timeseries);
    return hash;
}
