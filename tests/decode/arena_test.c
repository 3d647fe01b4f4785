#include "arena/checksum.h"
#include "checksum.h"
#include "fixtures.h"
#include "generate/batch.h"
#include "manifest.h"
#include "random_message.h"

#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1

static struct ar_request *decode_message(const uint8_t *raw, size_t raw_size)
{
    size_t size;
    uint8_t *body = batch_compress(raw, raw_size, &size);
    struct ar_request *request = ar_request_decode(body, size);
    free(body);
    return request;
}

static struct ar_request *accepted(const uint8_t *raw, size_t raw_size)
{
    struct ar_request *request = decode_message(raw, raw_size);
    assert_non_null(request);
    return request;
}

static void check_fixture(const char *name, struct fixture input)
{
    struct ar_request *request = ar_request_decode(input.data, input.size);
    assert_non_null(request);
    assert_int_equal(ar_request_checksum(request), manifest_value(name, "checksum"));
    ar_request_free(request);
}

TEST(fixtures_match_manifest)
{
    check_fixture("remote_write_200.snappy", fixture_remote_write_200);
    check_fixture("remote_write_2000.snappy", fixture_remote_write_2000);
}

TEST(random_requests_round_trip)
{
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        rw_request *sent = random_message(&seed, RW_DESCRIPTOR(request));
        size_t size;
        uint8_t *body = batch_encode(sent, &size);
        struct ar_request *received = ar_request_decode(body, size);
        memset(body, 0, size);
        assert_non_null(received);
        assert_int_equal(ar_request_checksum(received), checksum_request(sent));
        ar_request_free(received);
        remote_write_free(sent);
        free(body);
    }
}

TEST(bad_snappy_is_rejected)
{
    assert_null(ar_request_decode(BYTES("")));
    assert_null(ar_request_decode(BYTES("\xff\xff\xff\xff\x0f")));     /* claims 4 GiB */
    assert_null(ar_request_decode(BYTES("\x04\x01\x09")));             /* copies from nowhere */
    assert_null(ar_request_decode(BYTES("\x06\x04\x22\x00\x01\x00"))); /* an offset of 0 */
    assert_null(ar_request_decode(BYTES("\x04\x04\x22\x00\x01\x02"))); /* more than it claims */
    assert_null(ar_request_decode(BYTES("\x00\xfc\xff\xff\xff\xff"))); /* a 4 GiB literal */
    for (size_t size = 0; size < fixture_remote_write_200.size; size += 7)
        assert_null(ar_request_decode(fixture_remote_write_200.data, size));
}

TEST(bad_protobuf_is_rejected)
{
    assert_null(decode_message(BYTES("\x22\x05xy")));                /* a symbol past the end */
    assert_null(decode_message(BYTES("\x28\x01")));                  /* a series as a varint */
    assert_null(decode_message(BYTES("\x2a\x04\x12\x02\x09x")));     /* a one-byte double */
    assert_null(decode_message(BYTES("\x2a\x03\x0a\x01\x80")));      /* half a packed varint */
    assert_null(decode_message(BYTES("\x2a\x05\x1a\x03\x52\x01x"))); /* part of a packed double */
    assert_null(decode_message(BYTES("\x80\x00\x00")));              /* field 0 */
    assert_null(decode_message(BYTES("\x80\x80\x80\x80\x10\x00")));  /* field 2^29 */
    assert_null(decode_message(BYTES("\x0b\x0c")));                  /* a group */
    assert_null(decode_message(BYTES("\x08\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x00")));
}

TEST(symbols_are_utf8_and_may_hold_nul)
{
    assert_null(decode_message(BYTES("\x22\x02\xc0\x80")));         /* overlong */
    assert_null(decode_message(BYTES("\x22\x03\xed\xa0\x80")));     /* a surrogate */
    assert_null(decode_message(BYTES("\x22\x04\xf4\x90\x80\x80"))); /* above U+10FFFF */
    assert_null(decode_message(BYTES("\x22\x09zzzzzzzz\xe2")));     /* cut short */
    struct ar_request *request = accepted(BYTES("\x22\x08\xe2\x82\xac\x00\xf0\x9d\x84\x9e"));
    assert_int_equal(request->symbols[0].size, 8);
    assert_memory_equal(request->symbols[0].data, "\xe2\x82\xac\x00\xf0\x9d\x84\x9e", 8);
    ar_request_free(request);
}

TEST(packed_and_single_numbers_join_around_unknown_fields)
{
    const uint32_t want[] = {1, 2, 300, 4};
    struct ar_request *request =
        accepted(BYTES("\x2a\x10\x08\x01\x0a\x03\x02\xac\x02\x35wxyz\x78\x00\x08\x04"));
    assert_int_equal(request->timeseries[0].n_labels_refs, 4);
    assert_memory_equal(request->timeseries[0].labels_refs, want, sizeof want);
    ar_request_free(request);
}

TEST(repeated_metadata_is_merged)
{
    struct ar_request *request =
        accepted(BYTES("\x2a\x0a\x2a\x04\x08\x01\x18\x07\x2a\x02\x08\x02"));
    assert_int_equal(request->timeseries[0].metadata.type, 2);
    assert_int_equal(request->timeseries[0].metadata.help_ref, 7);
    ar_request_free(request);
}

TEST(dense_input_outgrows_the_first_chunk)
{
    enum { SERIES = 5000 };
    static const uint8_t series[] = {0x2a, 0x04, 0x1a, 0x02, 0x78, 0x09}; /* a histogram at 9 ms */
    uint8_t *raw = zeroed(SERIES, sizeof series);
    for (size_t i = 0; i < SERIES; i++)
        memcpy(raw + i * sizeof series, series, sizeof series);
    struct ar_request *request = accepted(raw, SERIES * sizeof series);
    assert_int_equal(request->n_timeseries, SERIES);
    for (size_t i = 0; i < SERIES; i++)
        assert_int_equal(request->timeseries[i].histograms[0].timestamp, 9);
    ar_request_free(request);
    free(raw);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixtures_match_manifest),
        cmocka_unit_test(random_requests_round_trip),
        cmocka_unit_test(bad_snappy_is_rejected),
        cmocka_unit_test(bad_protobuf_is_rejected),
        cmocka_unit_test(symbols_are_utf8_and_may_hold_nul),
        cmocka_unit_test(packed_and_single_numbers_join_around_unknown_fields),
        cmocka_unit_test(repeated_metadata_is_merged),
        cmocka_unit_test(dense_input_outgrows_the_first_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
