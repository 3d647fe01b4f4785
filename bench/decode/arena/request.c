/* A message with repeated fields is read twice: a hop from key to key sizes its arrays, and then
 * they are filled with no test for room. Both passes take the same steps, through wire.h. */
#include "request.h"

#include "unsnappy.h"
#include "utf8.h"
#include "wire.h"

#define FIELDS(first, last) ((2u << (last)) - (1u << (first)))

/* Points an array at room for `count` elements; false if memory runs out. */
#define RESERVE(arena, array, count)                                                               \
    (((array) = arena_take(arena, (size_t)(count) * sizeof *(array))) != NULL)

/* Both encodings of a repeated number. The count is kept in a local while a run is read, since
 * the compiler must assume that a store to the array changes it. */
#define CASES_REPEATED(field, type, w, read, array, count)                                         \
    case WIRE_KEY(field, type):                                                                    \
        (array)[(count)++] = read(w);                                                              \
        break;                                                                                     \
    case WIRE_KEY(field, BYTES): {                                                                 \
        struct wire run = wire_bytes(w);                                                           \
        if (WIRE_##type == WIRE_FIXED64 && (run.end - run.at) % 8)                                 \
            return false;                                                                          \
        __typeof__(array) next = (array) + (count);                                                \
        while (wire_more(&run))                                                                    \
            *next++ = read(&run);                                                                  \
        (count) = next - (array);                                                                  \
        if (!wire_finished(&run))                                                                  \
            return false;                                                                          \
        break;                                                                                     \
    }

/* Adds up, for field numbers below `limit`, the bytes of those in the set `numbers` and the
 * occurrences of the others. A varint takes a byte or more, so bytes bound a count of them. */
WIRE_INLINE bool survey(struct wire w, uint32_t *totals, unsigned limit, uint32_t numbers)
{
    while (wire_more(&w)) {
        uint64_t key = wire_key(&w), field = key >> 3;
        size_t size = wire_skip(&w, key);
        if (field < limit)
            totals[field] += numbers >> field & 1 ? size : 1;
    }
    return wire_finished(&w);
}

WIRE_INLINE bool read_sample(struct wire w, struct ar_sample *sample)
{
    *sample = (struct ar_sample){0};
    while (wire_more(&w)) {
        uint64_t key = wire_key(&w);
        if (key == WIRE_KEY(1, FIXED64))
            sample->value = wire_double(&w);
        else if (key == WIRE_KEY(2, VARINT))
            sample->timestamp = (int64_t)wire_varint(&w);
        else if (key == WIRE_KEY(3, VARINT))
            sample->start_timestamp = (int64_t)wire_varint(&w);
        else
            wire_skip_unknown(&w, key, FIELDS(1, 3));
    }
    return wire_finished(&w);
}

/* Nothing is cleared first: a message that occurs again is merged into the earlier one. */
WIRE_INLINE bool read_metadata(struct wire w, struct ar_metadata *metadata)
{
    while (wire_more(&w)) {
        uint64_t key = wire_key(&w);
        if (key == WIRE_KEY(1, VARINT))
            metadata->type = (int32_t)wire_varint(&w);
        else if (key == WIRE_KEY(3, VARINT))
            metadata->help_ref = (uint32_t)wire_varint(&w);
        else if (key == WIRE_KEY(4, VARINT))
            metadata->unit_ref = (uint32_t)wire_varint(&w);
        else
            wire_skip_unknown(&w, key, FIELDS(1, 1) | FIELDS(3, 4));
    }
    return wire_finished(&w);
}

static bool read_span(struct wire w, struct ar_span *span)
{
    *span = (struct ar_span){0};
    while (wire_more(&w)) {
        uint64_t key = wire_key(&w);
        if (key == WIRE_KEY(1, VARINT))
            span->offset = wire_sint32(&w);
        else if (key == WIRE_KEY(2, VARINT))
            span->length = (uint32_t)wire_varint(&w);
        else
            wire_skip_unknown(&w, key, FIELDS(1, 2));
    }
    return wire_finished(&w);
}

/* The message is short, so its size is a cheaper bound on its labels than a survey. */
WIRE_INLINE bool read_exemplar(struct wire w, struct ar_exemplar *exemplar, struct arena *arena)
{
    *exemplar = (struct ar_exemplar){0};
    if (!RESERVE(arena, exemplar->labels_refs, w.end - w.at))
        return false;
    while (wire_more(&w)) {
        uint64_t key = wire_key(&w);
        switch (key) {
            CASES_REPEATED(1, VARINT, &w, wire_varint, exemplar->labels_refs,
                           exemplar->n_labels_refs)
        case WIRE_KEY(2, FIXED64):
            exemplar->value = wire_double(&w);
            break;
        case WIRE_KEY(3, VARINT):
            exemplar->timestamp = (int64_t)wire_varint(&w);
            break;
        default:
            wire_skip_unknown(&w, key, FIELDS(1, 3));
        }
    }
    return wire_finished(&w);
}

/* `totals` is for the three fields of one sign: spans, deltas and counts. */
static bool reserve_buckets(struct ar_buckets *buckets, const uint32_t *totals, struct arena *arena)
{
    return RESERVE(arena, buckets->spans, totals[0]) &&
           RESERVE(arena, buckets->deltas, totals[1]) &&
           RESERVE(arena, buckets->counts, totals[2] / 8);
}

static bool reserve_histogram(struct wire w, struct ar_histogram *h, struct arena *arena)
{
    uint32_t totals[17] = {0};
    *h = (struct ar_histogram){0};
    return survey(w, totals, 17, FIELDS(9, 10) | FIELDS(12, 13) | FIELDS(16, 16)) &&
           reserve_buckets(&h->negative, &totals[8], arena) &&
           reserve_buckets(&h->positive, &totals[11], arena) &&
           RESERVE(arena, h->custom_values, totals[16] / 8);
}

static bool read_histogram(struct wire w, struct ar_histogram *h, struct arena *arena)
{
    if (!reserve_histogram(w, h, arena))
        return false;
    while (wire_more(&w)) {
        uint64_t key = wire_key(&w);
        switch (key) {
            CASES_REPEATED(9, VARINT, &w, wire_sint64, h->negative.deltas, h->negative.n_deltas)
            CASES_REPEATED(10, FIXED64, &w, wire_double, h->negative.counts, h->negative.n_counts)
            CASES_REPEATED(12, VARINT, &w, wire_sint64, h->positive.deltas, h->positive.n_deltas)
            CASES_REPEATED(13, FIXED64, &w, wire_double, h->positive.counts, h->positive.n_counts)
            CASES_REPEATED(16, FIXED64, &w, wire_double, h->custom_values, h->n_custom_values)
        case WIRE_KEY(1, VARINT):
            h->count = (struct ar_count){.field = 1, .as_int = wire_varint(&w)};
            break;
        case WIRE_KEY(2, FIXED64):
            h->count = (struct ar_count){.field = 2, .as_float = wire_double(&w)};
            break;
        case WIRE_KEY(3, FIXED64):
            h->sum = wire_double(&w);
            break;
        case WIRE_KEY(4, VARINT):
            h->schema = wire_sint32(&w);
            break;
        case WIRE_KEY(5, FIXED64):
            h->zero_threshold = wire_double(&w);
            break;
        case WIRE_KEY(6, VARINT):
            h->zero_count = (struct ar_count){.field = 6, .as_int = wire_varint(&w)};
            break;
        case WIRE_KEY(7, FIXED64):
            h->zero_count = (struct ar_count){.field = 7, .as_float = wire_double(&w)};
            break;
        case WIRE_KEY(8, BYTES):
            if (!read_span(wire_bytes(&w), &h->negative.spans[h->negative.n_spans++]))
                return false;
            break;
        case WIRE_KEY(11, BYTES):
            if (!read_span(wire_bytes(&w), &h->positive.spans[h->positive.n_spans++]))
                return false;
            break;
        case WIRE_KEY(14, VARINT):
            h->reset_hint = (int32_t)wire_varint(&w);
            break;
        case WIRE_KEY(15, VARINT):
            h->timestamp = (int64_t)wire_varint(&w);
            break;
        case WIRE_KEY(17, VARINT):
            h->start_timestamp = (int64_t)wire_varint(&w);
            break;
        default:
            wire_skip_unknown(&w, key, FIELDS(1, 17));
        }
    }
    return wire_finished(&w);
}

WIRE_INLINE bool reserve_series(struct wire w, struct ar_series *s, struct arena *arena)
{
    uint32_t totals[5] = {0};
    *s = (struct ar_series){0};
    return survey(w, totals, 5, FIELDS(1, 1)) && RESERVE(arena, s->labels_refs, totals[1]) &&
           RESERVE(arena, s->samples, totals[2]) && RESERVE(arena, s->histograms, totals[3]) &&
           RESERVE(arena, s->exemplars, totals[4]);
}

static __attribute__((noinline)) bool read_series(struct wire w, struct ar_series *s,
                                                  struct arena *arena)
{
    bool ok = reserve_series(w, s, arena);
    while (ok && wire_more(&w)) {
        uint64_t key = wire_key(&w);
        switch (key) {
            CASES_REPEATED(1, VARINT, &w, wire_varint, s->labels_refs, s->n_labels_refs)
        case WIRE_KEY(2, BYTES):
            ok = read_sample(wire_bytes(&w), &s->samples[s->n_samples++]);
            break;
        case WIRE_KEY(3, BYTES):
            ok = read_histogram(wire_bytes(&w), &s->histograms[s->n_histograms++], arena);
            break;
        case WIRE_KEY(4, BYTES):
            ok = read_exemplar(wire_bytes(&w), &s->exemplars[s->n_exemplars++], arena);
            break;
        case WIRE_KEY(5, BYTES):
            ok = read_metadata(wire_bytes(&w), &s->metadata);
            break;
        default:
            wire_skip_unknown(&w, key, FIELDS(1, 5));
        }
    }
    return ok && wire_finished(&w);
}

WIRE_INLINE bool read_string(struct wire w, struct ar_string *string)
{
    *string = (struct ar_string){(const char *)w.at, w.end - w.at};
    return utf8_is_valid(w.at, string->size);
}

static bool read_request(struct wire w, struct ar_request *r)
{
    uint32_t totals[6] = {0};
    bool ok = survey(w, totals, 6, 0) && RESERVE(&r->arena, r->symbols, totals[4]) &&
              RESERVE(&r->arena, r->timeseries, totals[5]);
    while (ok && wire_more(&w)) {
        uint64_t key = wire_key(&w);
        if (key == WIRE_KEY(4, BYTES))
            ok = read_string(wire_bytes(&w), &r->symbols[r->n_symbols++]);
        else if (key == WIRE_KEY(5, BYTES))
            ok = read_series(wire_bytes(&w), &r->timeseries[r->n_timeseries++], &r->arena);
        else
            wire_skip_unknown(&w, key, FIELDS(4, 5));
    }
    return ok && wire_finished(&w);
}

static bool read_body(const uint8_t *elements, size_t size, size_t raw_size, struct ar_request *r)
{
    _Static_assert((int)UNSNAPPY_SLACK >= (int)WIRE_SLACK, "one margin serves both");
    uint8_t *raw = arena_take(&r->arena, raw_size + UNSNAPPY_SLACK);
    if (!raw || !unsnappy(elements, size, raw, raw_size))
        return false;
    memset(raw + raw_size, 0, WIRE_SLACK);
    return read_request((struct wire){raw, raw + raw_size}, r);
}

struct ar_request *ar_request_decode(const uint8_t *body, size_t size)
{
    size_t raw_size, header = unsnappy_header(body, size, &raw_size);
    /* The second test keeps sizes from wrapping where size_t has 32 bits. */
    if (!header || raw_size > SIZE_MAX / 2 / sizeof(struct ar_histogram))
        return NULL;
    /* Room for the bytes and for arrays of four times their size: one chunk, as a rule. */
    struct arena arena = {.chunk_size = 5 * raw_size + 1024};
    struct ar_request *request = arena_take(&arena, sizeof *request);
    if (!request)
        return NULL;
    *request = (struct ar_request){.arena = arena};
    if (read_body(body + header, size - header, raw_size, request))
        return request;
    ar_request_free(request);
    return NULL;
}

void ar_request_free(struct ar_request *request)
{
    if (request)
        arena_free(request->arena);
}
