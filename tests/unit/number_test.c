#include "util/mem.h"
#include "util/number.h"
#include "util/rng.h"

#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

TEST(go_syntax)
{
    static const struct {
        const char *text;
        double value;
    } good[] = {{"1_000", 1000},   {"0x1p4", 16},           {"0X_1.8P1", 3}, {"-.5", -0.5},
                {"5.", 5},         {"+1e1_0", 1e10},        {"1e-999", 0},   {"007", 7},
                {"inf", INFINITY}, {"-Infinity", -INFINITY}};
    static const char *const bad[] = {"",       ".",  "-",     "1,5",  "1.2.3", "0x10",
                                      "_1",     "1_", "1e",    "1__0", "1_.0",  "+nan",
                                      "nan(1)", " 1", "infin", "0xp1"};
    double value;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_int_equal(number_parse(good[i].text, &value), NUMBER_OK);
        assert_true(value == good[i].value);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(number_parse(bad[i], &value), NUMBER_SYNTAX);
    assert_int_equal(number_parse("1e999", &value), NUMBER_RANGE);
    assert_int_equal(number_parse("NaN", &value), NUMBER_OK);
    assert_true(isnan(value));
}

TEST(decimals_round_as_strtod_does)
{
    uint64_t rng = 1;
    for (int round = 0; round < 100000; round++) {
        char text[24] = "";
        size_t len = 2 + rng_below(&rng, 19);
        for (size_t i = 0; i < len; i++)
            text[i] = (char)('0' + rng_below(&rng, 10));
        if (round % 4)
            text[rng_below(&rng, len)] = '.';
        double value;
        assert_int_equal(number_parse(text, &value), NUMBER_OK);
        assert_true(value == strtod(text, NULL));
    }
}

TEST(shortest_forms)
{
    static const char *const forms[] = {
        "0", "-0", "0.1", "0.0001", "1e-05", "999999", "1e+06", "1.234567e+06", "100", "1e+23",
        "5e-324", "+Inf", "NaN", "5.1500000000000005e-08", "1.7976931348623157e+308",
        /* At a power of two, the nearest 16 digits do not read back, but the next ones up do. */
        "5.960464477539063e-08", "5.684341886080802e-14"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct buf out = {0};
        number_shortest(&out, strtod(forms[i], NULL));
        assert_string_equal(out.data, forms[i]);
        buf_free(&out);
    }
}

static int significant_digits(const char *text)
{
    int count = 0, zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        count += *text != '.';
        zeros = *text == '0' ? zeros + 1 : *text == '.' ? zeros : 0;
    }
    return count - zeros;
}

TEST(shortest_reads_back_and_one_digit_fewer_does_not)
{
    uint64_t rng = 2;
    for (int round = 0; round < 20000; round++) {
        double value = ldexp((double)(rng_next(&rng) >> 11 | 1), (int)rng_below(&rng, 2040) - 1074);
        if (round % 2)
            value = -(double)(1 + rng_below(&rng, 100000)) / pow(10, (double)rng_below(&rng, 12));
        struct buf out = {0};
        number_shortest(&out, value);
        assert_true(strtod(out.data, NULL) == value);
        char fewer[40];
        int digits = significant_digits(out.data);
        snprintf(fewer, sizeof fewer, "%.*e", digits > 1 ? digits - 2 : 0, value);
        assert_true(digits == 1 || strtod(fewer, NULL) != value);
        buf_free(&out);
    }
}

TEST(fixed_prints_as_printf_does)
{
    uint64_t rng = 3;
    for (int round = 0; round < 200000; round++) {
        /* Short decimals often lie on a rounding boundary, or an ulp from one. */
        double value = (double)(rng_next(&rng) >> (20 + rng_below(&rng, 44))) /
                       pow(10, (double)rng_below(&rng, 7)) * (round % 3 ? 1 : -1);
        int decimals = (int)rng_below(&rng, 6);
        char want[64];
        struct buf out = {0};
        snprintf(want, sizeof want, round % 2 ? "%+.*f" : "%.*f", decimals, value);
        number_fixed(&out, value, decimals, round % 2);
        assert_string_equal(out.data, want);
        buf_free(&out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(go_syntax),
        cmocka_unit_test(decimals_round_as_strtod_does),
        cmocka_unit_test(shortest_forms),
        cmocka_unit_test(shortest_reads_back_and_one_digit_fewer_does_not),
        cmocka_unit_test(fixed_prints_as_printf_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
