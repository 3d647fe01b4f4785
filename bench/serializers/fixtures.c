#include "fixtures.h"

#include <stdlib.h>

#include "../decode/generate/random.h"

enum { SEED = 42, ITEMS = 8, TAGS = 2, READINGS = 32, WORDS = 32, PAIRS = 4 };

struct message {
    bool active, verified;
    int32_t count, code;
    int64_t id;
    double score;
    text_t name, label;
};

struct meta {
    text_t region;
    int32_t version;
};

struct item {
    text_t sku;
    int32_t qty;
    int64_t price;
};

struct document {
    text_t id;
    int32_t status;
    struct meta meta;
    struct item items[ITEMS];
};

struct telemetry {
    text_t source;
    int64_t timestamp;
    text_t tags[TAGS];
    double values[READINGS];
};

struct strings {
    text_t items[WORDS];
};

struct pair {
    text_t key, value;
};

struct event {
    text_t id, type;
    int64_t timestamp;
    text_t producer;
    struct pair attrs[PAIRS];
};

#define SCALAR(id, c_type, of_kind)                                                                \
    static const struct type id = {.kind = (of_kind), .size = sizeof(c_type)}
#define LIST(id, c_type, of, n)                                                                    \
    static const struct type id = {                                                                \
        .kind = KIND_LIST, .size = sizeof(c_type) * (n), .count = (n), .element = &(of)}
#define FIELD(tag, member, of)                                                                     \
    {                                                                                              \
        .name = #member, .name_length = sizeof #member - 1,                                        \
        .offset = offsetof(struct tag, member), .type = &(of)                                      \
    }
#define RECORD(tag, ...)                                                                           \
    static const struct field tag##_fields[] = {__VA_ARGS__};                                      \
    static const struct type tag##_type = {.kind = KIND_RECORD,                                    \
                                           .size = sizeof(struct tag),                             \
                                           .count = sizeof tag##_fields / sizeof(struct field),    \
                                           .fields = tag##_fields,                                 \
                                           .name = #tag}

SCALAR(boolean, bool, KIND_BOOL);
SCALAR(int32, int32_t, KIND_INT32);
SCALAR(int64, int64_t, KIND_INT64);
SCALAR(real, double, KIND_DOUBLE);
SCALAR(text, text_t, KIND_TEXT);
/* An int64 to the libraries; only the generator tells the two apart. */
SCALAR(millis, int64_t, KIND_INT64);

/* fixtures.proto numbers the fields in this order. */
RECORD(message, FIELD(message, active, boolean), FIELD(message, verified, boolean),
       FIELD(message, count, int32), FIELD(message, code, int32), FIELD(message, id, int64),
       FIELD(message, score, real), FIELD(message, name, text), FIELD(message, label, text));

RECORD(meta, FIELD(meta, region, text), FIELD(meta, version, int32));
RECORD(item, FIELD(item, sku, text), FIELD(item, qty, int32), FIELD(item, price, int64));
LIST(item_list, struct item, item_type, ITEMS);
RECORD(document, FIELD(document, id, text), FIELD(document, status, int32),
       FIELD(document, meta, meta_type), FIELD(document, items, item_list));

LIST(tag_list, text_t, text, TAGS);
LIST(reading_list, double, real, READINGS);
RECORD(telemetry, FIELD(telemetry, source, text), FIELD(telemetry, timestamp, millis),
       FIELD(telemetry, tags, tag_list), FIELD(telemetry, values, reading_list));

LIST(word_list, text_t, text, WORDS);
RECORD(strings, FIELD(strings, items, word_list));

RECORD(pair, FIELD(pair, key, text), FIELD(pair, value, text));
LIST(pair_list, struct pair, pair_type, PAIRS);
RECORD(event, FIELD(event, id, text), FIELD(event, type, text), FIELD(event, timestamp, millis),
       FIELD(event, producer, text), FIELD(event, attrs, pair_list));

static const struct {
    const struct type *type;
    size_t longest_text;
} shapes[] = {[MESSAGE] = {&message_type, 16},
              [DOCUMENT] = {&document_type, 12},
              [TELEMETRY] = {&telemetry_type, 10},
              [STRINGS] = {&strings_type, 16},
              [EVENT] = {&event_type, 12}};

static void fill_text(char *at, size_t longest, uint64_t *random)
{
    size_t length = 3 + random_below(random, longest - 2);
    for (size_t i = 0; i < length; i++)
        at[i] = (char)('a' + random_below(random, 26));
    at[length] = '\0';
}

static void fill(const struct type *type, void *at, size_t longest_text, uint64_t *random)
{
    const int64_t start_of_2024 = INT64_C(1704067200000), day = 86400000;
    switch (type->kind) {
    case KIND_BOOL:
        store_bool(type, at, random_below(random, 2));
        break;
    case KIND_INT32:
    case KIND_INT64:
        store_integer(type, at,
                      type == &millis ? start_of_2024 + (int64_t)random_below(random, day)
                                      : (int64_t)random_below(random, 1000001));
        break;
    case KIND_DOUBLE:
        store_double(type, at, (double)(random_next(random) >> 11) * 0x1p-53 * 1000);
        break;
    case KIND_TEXT:
        fill_text(at, longest_text, random);
        break;
    case KIND_LIST:
    case KIND_RECORD:
        for (size_t i = 0; i < type->count; i++) {
            void *child = child_at(type, at, i);
            if (type == &word_list && i > 0 && random_below(random, 10) == 0)
                memcpy(child, child_at(type, at, random_below(random, i)), TEXT_SIZE);
            else
                fill(child_type(type, i), child, longest_text, random);
        }
    }
}

struct batch *batch_new(enum fixture fixture, size_t instances)
{
    const struct type *instance = shapes[fixture].type;
    size_t size = instances * instance->size;
    struct batch *batch = calloc(1, sizeof *batch + size);
    if (!batch)
        return NULL;
    batch->fixture = fixture;
    batch->list =
        (struct type){.kind = KIND_LIST, .size = size, .count = instances, .element = instance};
    batch->field =
        (struct field){.name = "batch", .name_length = strlen("batch"), .type = &batch->list};
    batch->type = (struct type){
        .kind = KIND_RECORD, .size = size, .count = 1, .fields = &batch->field, .name = "batch"};
    uint64_t random = SEED;
    fill(&batch->type, batch->values, shapes[fixture].longest_text, &random);
    return batch;
}
