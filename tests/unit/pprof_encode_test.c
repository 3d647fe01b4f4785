/* Random messages, read back by a decoder that shares nothing with the encoder. */
#include "pprof/message.h"
#include "unit.h"
#include "util/rng.h"

#include <string.h>

struct span {
    const unsigned char *at, *end;
};

struct field {
    bool present;
    uint64_t number;
    struct span bytes;
};

static uint64_t take_varint(struct span *in)
{
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        assert_true(in->at < in->end && shift < 64);
        value |= (uint64_t)(*in->at & 0x7f) << shift;
        if (*in->at++ < 0x80)
            return value;
    }
}

static struct field find(struct span in, uint64_t wanted, size_t occurrence)
{
    while (in.at < in.end) {
        uint64_t tag = take_varint(&in);
        struct field field = {.present = true, .number = take_varint(&in)};
        if (tag % 8 != 0) {
            assert_true(tag % 8 == 2 && field.number <= (uint64_t)(in.end - in.at));
            field.bytes = (struct span){in.at, in.at + field.number};
            in.at = field.bytes.end;
        }
        if (tag / 8 == wanted && occurrence-- == 0)
            return field;
    }
    return (struct field){0};
}

/* Compares fields 1, 2, 3 and so on. */
static void check_numbers(struct field record, const uint64_t *expected, size_t count)
{
    assert_true(record.present);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(find(record.bytes, i + 1, 0).number, expected[i]);
}

#define CHECK_NUMBERS(record, ...)                                                                 \
    check_numbers(record, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static uint64_t seed = 3;

/* Of any width, so that every length of varint comes up; the widest are negative as int64_t. */
static uint64_t any(void)
{
    uint64_t bits = rng_next(&seed);
    return bits >> rng_below(&seed, 64);
}

static void add_one_of_each(struct message *m)
{
    struct message_sample sample = {
        m->frames.len, rng_below(&seed, 100), {any(), any(), any(), any()}, any(), any()};
    for (size_t i = 0; i < sample.depth; i++)
        VEC_PUSH(m->frames, (uint32_t)any());
    VEC_PUSH(m->samples, sample);

    struct message_location location = {any(), any(), m->lines.len, rng_below(&seed, 4)};
    for (size_t i = 0; i < location.line_count; i++)
        VEC_PUSH(m->lines, (struct message_line){any(), any()});
    VEC_PUSH(m->locations, location);

    VEC_PUSH(m->mappings,
             (struct message_mapping){any(), any(), any(), any(), any(), any() % 2, any() % 2});
    message_function(m, (struct message_function){any(), any(), any(), any()});
    char text[300] = {0};
    memset(text, 1 + (int)rng_below(&seed, 255), rng_below(&seed, sizeof text));
    VEC_PUSH(m->comments, message_string(m, text));
}

static void check_sample(const struct message *m, const struct message_sample *sample,
                         struct span record)
{
    struct span frames = find(record, 1, 0).bytes, values = find(record, 2, 0).bytes;
    for (size_t i = 0; i < sample->depth; i++)
        assert_int_equal(take_varint(&frames), m->frames.at[sample->first_frame + i]);
    for (size_t i = 0; i < m->sample_types.len; i++)
        assert_int_equal(take_varint(&values), sample->values[i]);
    assert_true(frames.at == frames.end && values.at == values.end);
    if (sample->label_key)
        CHECK_NUMBERS(find(record, 3, 0), sample->label_key, sample->label_value);
    else
        assert_false(find(record, 3, 0).present);
}

static void check_one_of_each(const struct message *m, struct span in, size_t i)
{
    check_sample(m, &m->samples.at[i], find(in, 2, i).bytes);

    struct message_mapping map = m->mappings.at[i];
    CHECK_NUMBERS(find(in, 3, i), i + 1, map.start, map.limit, map.file_offset, map.filename,
                  map.build_id, map.has_functions, map.has_debug_info, map.has_debug_info,
                  map.has_debug_info);

    struct message_location location = m->locations.at[i];
    struct field record = find(in, 4, i);
    CHECK_NUMBERS(record, i + 1, location.mapping, location.address);
    for (size_t j = 0; j < location.line_count; j++) {
        struct message_line line = m->lines.at[location.first_line + j];
        CHECK_NUMBERS(find(record.bytes, 4, j), line.function, line.line);
    }
    assert_false(find(record.bytes, 4, location.line_count).present);

    const struct message_function *function = (const void *)m->functions.keys.at[i].data;
    CHECK_NUMBERS(find(in, 5, i), i + 1, function->name, function->system_name, function->filename,
                  function->start_line);
    assert_int_equal(find(in, 13, i).number, m->comments.at[i]);
}

static void check_header(const struct message *m, struct span in)
{
    for (size_t i = 0; i < m->sample_types.len; i++)
        CHECK_NUMBERS(find(in, 1, i), m->sample_types.at[i].type, m->sample_types.at[i].unit);
    for (size_t i = 0; i < m->strings.keys.len; i++) {
        struct field string = find(in, 6, i);
        assert_true(string.present && string.number == m->strings.keys.at[i].len);
        assert_memory_equal(string.bytes.at, m->strings.keys.at[i].data, string.number);
    }
    assert_int_equal(find(in, 6, 0).number, 0);
    assert_int_equal(find(in, 9, 0).number, m->time_ns);
    assert_int_equal(find(in, 10, 0).number, m->duration_ns);
    CHECK_NUMBERS(find(in, 11, 0), m->period_type.type, m->period_type.unit);
    assert_int_equal(find(in, 12, 0).number, m->period);
    assert_int_equal(find(in, 14, 0).number, m->default_sample_type);
}

TEST(every_field_survives_encoding)
{
    for (int round = 0; round < 300; round++) {
        struct message m;
        message_init(&m);
        m.period_type = (struct message_value_type){any(), any()};
        m.period = any();
        m.time_ns = any();
        m.duration_ns = any();
        m.default_sample_type = any();
        for (int i = 0; i <= round % 4; i++)
            VEC_PUSH(m.sample_types, (struct message_value_type){any(), any()});
        size_t count = rng_below(&seed, 10);
        for (size_t i = 0; i < count; i++)
            add_one_of_each(&m);

        struct buf out = {0};
        message_encode(&m, &out);
        struct span in = {(unsigned char *)out.data, (unsigned char *)out.data + out.len};
        check_header(&m, in);
        for (size_t i = 0; i < count; i++)
            check_one_of_each(&m, in, i);
        for (uint64_t table = 2; table <= 5; table++)
            assert_false(find(in, table, count).present);
        buf_free(&out);
        message_free(&m);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_field_survives_encoding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
