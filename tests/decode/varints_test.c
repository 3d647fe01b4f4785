#include "checksum.h"
#include "fixtures.h"
#include "generate/random.h"
#include "generate/varint_data.h"
#include "manifest.h"
#include "varints.h"

enum { CAPACITY = 2000 };

static uint64_t out[CAPACITY];
static size_t count;

#define DECODE(literal, capacity)                                                                  \
    varints_decode((const uint8_t *)(literal), sizeof(literal) - 1, out, capacity, &count)
#define NINE_FULL_BYTES "\xff\xff\xff\xff\xff\xff\xff\xff\xff"

TEST(fixture_matches_manifest)
{
    const char *name = "varints_2000.bin";
    struct fixture input = fixture_varints_2000;
    assert_int_equal(varints_decode(input.data, input.size, out, CAPACITY, &count), VARINTS_OK);
    assert_int_equal(input.size, manifest_value(name, "raw_bytes"));
    assert_int_equal(count, manifest_value(name, "values"));
    assert_int_equal(checksum_varints(out, count), manifest_value(name, "checksum"));
}

TEST(known_encodings)
{
    const uint64_t want[] = {0, 127, 128, 150, 0, UINT64_MAX};
    assert_int_equal(DECODE("\x00\x7f\x80\x01\x96\x01\x80\x00" NINE_FULL_BYTES "\x01", 6),
                     VARINTS_OK);
    assert_int_equal(count, 6);
    assert_memory_equal(out, want, sizeof want);
}

TEST(empty_input_needs_no_room)
{
    assert_int_equal(DECODE("", 0), VARINTS_OK);
    assert_int_equal(count, 0);
}

TEST(full_output_is_not_overrun)
{
    out[2] = 99;
    assert_int_equal(DECODE("\x01\x02\x03", 2), VARINTS_OUTPUT_FULL);
    assert_int_equal(count, 2);
    assert_int_equal(out[2], 99);
}

TEST(truncated_input)
{
    assert_int_equal(DECODE("\x01\x80", CAPACITY), VARINTS_TRUNCATED);
    assert_int_equal(count, 1);
    assert_int_equal(DECODE(NINE_FULL_BYTES, CAPACITY), VARINTS_TRUNCATED);
}

TEST(more_than_64_bits)
{
    assert_int_equal(DECODE(NINE_FULL_BYTES "\x02", CAPACITY), VARINTS_OVERFLOW);
    assert_int_equal(DECODE(NINE_FULL_BYTES "\x80\x00", CAPACITY), VARINTS_OVERFLOW);
    assert_int_equal(count, 0);
}

TEST(random_values_round_trip)
{
    static uint64_t values[CAPACITY];
    static uint8_t data[CAPACITY * VARINT_MAX_BYTES];
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        size_t n = random_below(&seed, CAPACITY + 1);
        for (size_t i = 0; i < n; i++) {
            values[i] = random_next(&seed);
            values[i] >>= random_below(&seed, 64); /* so that every width is common */
        }
        size_t size = varint_data_encode(values, n, data);
        assert_int_equal(varints_decode(data, size, out, n, &count), VARINTS_OK);
        assert_int_equal(count, n);
        assert_memory_equal(out, values, n * sizeof *values);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixture_matches_manifest),  cmocka_unit_test(known_encodings),
        cmocka_unit_test(empty_input_needs_no_room), cmocka_unit_test(full_output_is_not_overrun),
        cmocka_unit_test(truncated_input),           cmocka_unit_test(more_than_64_bits),
        cmocka_unit_test(random_values_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
