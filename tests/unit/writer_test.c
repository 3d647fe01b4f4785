#include "benchfmt/count.h"
#include "benchfmt/writer.h"
#include "util/rng.h"

#include "unit.h"

#include <math.h>
#include <string.h>

/* Spread evenly over the powers of ten from `low` to `high`. */
static double random_magnitude(uint64_t *rng, double low, double high)
{
    return pow(10, low + (high - low) * (double)(rng_next(rng) >> 11) * 0x1p-53);
}

TEST(counts)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0, "0"},
        {1, "1"},
        {10, "10"},
        {0.25, "0.25"},
        {1e-4, "0.0001"},
        {1.0 / 3, "0.333"},
        {2.0 / 3, "0.667"},
        {12.34, "12.3"},
        {99.94, "99.9"},
        {99.96, "100"},
        {100.5, "101"},
        {0.9996, "1"},
        {1e-9, "0.000000001"},
        {1234567.4, "1234567"},
        {0x1p63, "9223372036854775808"},
    };
    char space[BF_COUNT_SIZE];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(bf_format_count(space, cases[i].value), cases[i].text);
}

TEST(any_count_is_rounded_and_never_zero)
{
    uint64_t rng = 1;
    for (int i = 0; i < 100000; i++) {
        char space[BF_COUNT_SIZE], *end;
        double value = random_magnitude(&rng, -19, 15);
        const char *text = bf_format_count(space, value);
        double read = strtod(text, &end);
        double step = value >= 100 ? 1 : pow(10, floor(log10(value)) - 2);
        assert_true(!*end && fabs(read - value) <= step * 0.5000001);
        assert_true(!strchr(text, '.') || (value < 100 && end[-1] != '0' && end[-1] != '.'));
    }
}

static void expect(struct bf_writer *writer, const struct bf_result *result, const char *text)
{
    struct buf out = {0};
    bf_write_result(writer, &out, result);
    assert_string_equal(out.data, text);
    buf_free(&out);
}

TEST(columns)
{
    struct bf_writer writer = {.name_width = 12};
    struct bf_value values[] = {
        {12.345, "ns/op"}, {0.004, "MB/s"}, {2e-9, "tiny"}, {0.5, "B/op"}, {1234.5, "allocs/op"}};
    expect(&writer, &(struct bf_result){"\u00e9", 10, values, 5, NULL, 0, 0},
           "Benchmark\u00e9  \t      10\t        12.35 ns/op\t0.00400 MB/s\t     0.00000000200 tiny"
           "\t     0.5 B/op\t    1235 allocs/op\n");
    expect(&writer, &(struct bf_result){"Wider", 1, values + 3, 1, NULL, 0, 0},
           "BenchmarkWider\t       1\t     0.5 B/op\n");
    expect(&writer, &(struct bf_result){"A", 1, values + 3, 1, NULL, 0, 0},
           "BenchmarkA    \t       1\t     0.5 B/op\n");
    bf_writer_free(&writer);
}

TEST(any_value_reads_back_and_is_never_zero)
{
    static const char *const units[] = {"ns/op", "MB/s", "B/op"};
    uint64_t rng = 2;
    for (int i = 0; i < 30000; i++) {
        struct bf_writer writer = {0};
        struct buf out = {0};
        struct bf_value v = {random_magnitude(&rng, -40, 40) * (i % 2 ? -1 : 1), units[i % 3]};
        char *end;
        bf_write_result(&writer, &out, &(struct bf_result){"A", 1, &v, 1, NULL, 0, 0});
        double read = strtod(strrchr(out.data, '\t'), &end);
        /* Go's formats stop at two decimals for MB/s, and at seven otherwise. */
        double allowed = fmax(fabs(v.value) * 0.0051, i % 3 == 1 ? 0.00501 : 5.01e-8);
        if (read == 0 || *end != ' ' || fabs(read - v.value) > allowed)
            fail_msg("%g became %s", v.value, out.data);
        buf_free(&out);
    }
}

TEST(configuration_is_written_when_it_changes)
{
    struct bf_writer writer = {0};
    struct buf out = {0};
    struct bf_config first[] = {{"a", "1"}, {"unknown", ""}, {"b", "2"}};
    bf_write_config(&writer, &out, first, 3);
    bf_write_config(&writer, &out, first, 3);
    bf_write_config(&writer, &out, (struct bf_config[]){{"b", "two\nlines"}}, 1);
    bf_write_config(&writer, &out, first, 1);
    assert_string_equal(out.data, "a: 1\nb: 2\n"
                                  "a:\nb: two lines\n"
                                  "b:\na: 1\n");
    buf_free(&out);
    bf_writer_free(&writer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts),
        cmocka_unit_test(any_count_is_rounded_and_never_zero),
        cmocka_unit_test(columns),
        cmocka_unit_test(any_value_reads_back_and_is_never_zero),
        cmocka_unit_test(configuration_is_written_when_it_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
