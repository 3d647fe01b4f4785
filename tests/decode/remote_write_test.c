#include "checksum.h"
#include "fixtures.h"
#include "generate/batch.h"
#include "manifest.h"
#include "random_message.h"

#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1

static void check_fixture(const char *name, struct fixture input)
{
    rw_request *request = remote_write_decode(input.data, input.size);
    assert_non_null(request);
    struct request_counts counts = count_request(request);
    assert_int_equal(counts.symbols, manifest_value(name, "symbols"));
    assert_int_equal(counts.series, manifest_value(name, "series"));
    assert_int_equal(counts.labels, manifest_value(name, "labels"));
    assert_int_equal(counts.samples, manifest_value(name, "samples"));
    assert_int_equal(counts.histograms, manifest_value(name, "histograms"));
    assert_int_equal(counts.exemplars, manifest_value(name, "exemplars"));
    assert_int_equal(checksum_request(request), manifest_value(name, "checksum"));
    assert_string_equal(request->symbols[0], "");
    remote_write_free(request);
}

static rw_request *decode_message(const uint8_t *raw, size_t raw_size)
{
    size_t size;
    uint8_t *body = batch_compress(raw, raw_size, &size);
    rw_request *request = remote_write_decode(body, size);
    free(body);
    return request;
}

TEST(fixtures_match_manifest)
{
    check_fixture("remote_write_200.snappy", fixture_remote_write_200);
    check_fixture("remote_write_2000.snappy", fixture_remote_write_2000);
}

TEST(empty_message_is_an_empty_request)
{
    rw_request *request = remote_write_decode(BYTES("\x00"));
    assert_non_null(request);
    assert_int_equal(request->n_symbols + request->n_timeseries, 0);
    remote_write_free(request);
}

TEST(bad_snappy_is_rejected)
{
    assert_null(remote_write_decode(BYTES("")));
    assert_null(remote_write_decode(BYTES("\x80")));                 /* half a length */
    assert_null(remote_write_decode(BYTES("\xff\xff\xff\xff\x0f"))); /* claims 4 GiB */
    assert_null(remote_write_decode(BYTES("\x04\x01\x09")));         /* copies from nowhere */
}

TEST(every_truncation_is_rejected)
{
    for (size_t size = 0; size < fixture_remote_write_200.size; size++)
        assert_null(remote_write_decode(fixture_remote_write_200.data, size));
}

TEST(bad_protobuf_is_rejected)
{
    assert_null(decode_message(BYTES("\x22\x05xy")));            /* a symbol past the end */
    assert_null(decode_message(BYTES("\x28\x01")));              /* a series as a varint */
    assert_null(decode_message(BYTES("\x2a\x04\x12\x02\x09x"))); /* a one-byte double */
}

TEST(densest_snappy_passes_the_size_guard)
{
    enum { SYMBOLS = 100000 };
    uint8_t *raw = zeroed(SYMBOLS, 2);
    for (size_t i = 0; i < SYMBOLS; i++)
        raw[2 * i] = 0x22; /* field 4, then a length of zero */
    rw_request *request = decode_message(raw, (size_t)SYMBOLS * 2);
    assert_non_null(request);
    assert_int_equal(request->n_symbols, SYMBOLS);
    remote_write_free(request);
    free(raw);
}

TEST(random_requests_round_trip)
{
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        rw_request *sent = random_message(&seed, RW_DESCRIPTOR(request));
        size_t size;
        uint8_t *body = batch_encode(sent, &size);
        rw_request *received = remote_write_decode(body, size);
        assert_non_null(received);
        assert_int_equal(checksum_request(received), checksum_request(sent));
        remote_write_free(received);
        remote_write_free(sent);
        free(body);
    }
}

static size_t flip_each_value(const rw_request *root, ProtobufCMessage *message);

static size_t flip_element(const rw_request *root, ProtobufCType type, void *element)
{
    if (type == PROTOBUF_C_TYPE_MESSAGE)
        return *(void **)element ? flip_each_value(root, *(void **)element) : 0;
    uint8_t *byte = type == PROTOBUF_C_TYPE_STRING ? *(void **)element : element;
    uint64_t before = checksum_request(root);
    *byte ^= 1;
    assert_int_not_equal(checksum_request(root), before);
    *byte ^= 1;
    return 1;
}

/* Asserts that one bit of each value under `message` changes the root's checksum; counts them. */
static size_t flip_each_value(const rw_request *root, ProtobufCMessage *message)
{
    size_t flips = 0;
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        char *elements = member(message, field->offset);
        void *quantifier = member(message, field->quantifier_offset);
        size_t count = 1;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            count = *(size_t *)quantifier;
            elements = *(char **)elements;
        } else if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
            count = *(uint32_t *)quantifier == field->id;
        }
        for (size_t j = 0; j < count; j++)
            flips += flip_element(root, field->type, elements + j * element_size(field));
    }
    return flips;
}

TEST(checksum_covers_every_field)
{
    uint64_t seed = 2;
    size_t flips = 0;
    for (int round = 0; round < 20; round++) {
        rw_request *request = random_message(&seed, RW_DESCRIPTOR(request));
        flips += flip_each_value(request, &request->base);
        remote_write_free(request);
    }
    assert_true(flips > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixtures_match_manifest),
        cmocka_unit_test(empty_message_is_an_empty_request),
        cmocka_unit_test(bad_snappy_is_rejected),
        cmocka_unit_test(every_truncation_is_rejected),
        cmocka_unit_test(bad_protobuf_is_rejected),
        cmocka_unit_test(densest_snappy_passes_the_size_guard),
        cmocka_unit_test(random_requests_round_trip),
        cmocka_unit_test(checksum_covers_every_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
