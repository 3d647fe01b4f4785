#include "checksum.h"

#include <string.h>

#define FNV_OFFSET UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

/* A repeated field is its length, then its elements. */
#define ADD_REPEATED(hash, add, message, field)                                                    \
    do {                                                                                           \
        add_integer(hash, (message)->n_##field);                                                   \
        for (size_t i = 0; i < (message)->n_##field; i++)                                          \
            add(hash, (message)->field[i]);                                                        \
    } while (0)

static void add_byte(uint64_t *hash, uint8_t byte)
{
    *hash = (*hash ^ byte) * FNV_PRIME;
}

/* Conversion to the parameter's type sign-extends a negative value. */
static void add_integer(uint64_t *hash, uint64_t value)
{
    for (int shift = 0; shift < 64; shift += 8)
        add_byte(hash, (uint8_t)(value >> shift));
}

static void add_double(uint64_t *hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    add_integer(hash, bits);
}

static void add_string(uint64_t *hash, const char *text)
{
    add_integer(hash, strlen(text));
    for (; *text; text++)
        add_byte(hash, (uint8_t)*text);
}

/* Both oneofs overlay an integer and a double, so the integer holds the bits of either. */
static void add_oneof(uint64_t *hash, unsigned field_number, uint64_t bits)
{
    add_integer(hash, field_number);
    add_integer(hash, field_number ? bits : 0);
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
