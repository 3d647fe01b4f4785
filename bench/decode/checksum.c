#include "checksum.h"

#include "fnv.h"

static void add_string(uint64_t *hash, const char *text)
{
    add_text(hash, text, strlen(text));
}

static void add_sample(uint64_t *hash, const rw_sample *sample)
{
    add_double(hash, sample->value);
    add_integer(hash, sample->timestamp);
    add_integer(hash, sample->start_timestamp);
}

static void add_exemplar(uint64_t *hash, const rw_exemplar *exemplar)
{
    ADD_REPEATED(hash, add_integer, exemplar, labels_refs);
    add_double(hash, exemplar->value);
    add_integer(hash, exemplar->timestamp);
}

static void add_metadata(uint64_t *hash, const rw_metadata *metadata)
{
    add_integer(hash, metadata ? (int32_t)metadata->type : 0);
    add_integer(hash, metadata ? metadata->help_ref : 0);
    add_integer(hash, metadata ? metadata->unit_ref : 0);
}

static void add_span(uint64_t *hash, const rw_span *span)
{
    add_integer(hash, span->offset);
    add_integer(hash, span->length);
}

static void add_histogram(uint64_t *hash, const rw_histogram *histogram)
{
    add_oneof(hash, histogram->count_case, histogram->count_int);
    add_double(hash, histogram->sum);
    add_integer(hash, histogram->schema);
    add_double(hash, histogram->zero_threshold);
    add_oneof(hash, histogram->zero_count_case, histogram->zero_count_int);
    ADD_REPEATED(hash, add_span, histogram, negative_spans);
    ADD_REPEATED(hash, add_integer, histogram, negative_deltas);
    ADD_REPEATED(hash, add_double, histogram, negative_counts);
    ADD_REPEATED(hash, add_span, histogram, positive_spans);
    ADD_REPEATED(hash, add_integer, histogram, positive_deltas);
    ADD_REPEATED(hash, add_double, histogram, positive_counts);
    add_integer(hash, (int32_t)histogram->reset_hint);
    add_integer(hash, histogram->timestamp);
    ADD_REPEATED(hash, add_double, histogram, custom_values);
    add_integer(hash, histogram->start_timestamp);
}

static void add_series(uint64_t *hash, const rw_series *series)
{
    ADD_REPEATED(hash, add_integer, series, labels_refs);
    ADD_REPEATED(hash, add_sample, series, samples);
    ADD_REPEATED(hash, add_histogram, series, histograms);
    ADD_REPEATED(hash, add_exemplar, series, exemplars);
    add_metadata(hash, series->metadata);
}

uint64_t checksum_varints(const uint64_t *values, size_t count)
{
    uint64_t hash = FNV_OFFSET;
    add_integer(&hash, count);
    for (size_t i = 0; i < count; i++)
        add_integer(&hash, values[i]);
    return hash;
}

uint64_t checksum_request(const rw_request *request)
{
    uint64_t hash = FNV_OFFSET;
    ADD_REPEATED(&hash, add_string, request, symbols);
    ADD_REPEATED(&hash, add_series, request, timeseries);
    return hash;
}

struct request_counts count_request(const rw_request *request)
{
    struct request_counts counts = {.symbols = request->n_symbols, .series = request->n_timeseries};
    for (size_t i = 0; i < request->n_timeseries; i++) {
        const rw_series *series = request->timeseries[i];
        counts.labels += series->n_labels_refs / 2;
        counts.samples += series->n_samples;
        counts.histograms += series->n_histograms;
        counts.exemplars += series->n_exemplars;
    }
    return counts;
}
