#include "benchfmt/name.h"
#include "util/rng.h"
#include "util/utf8.h"

#include "unit.h"

#include <string.h>

TEST(escapes)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"a b\n\u00a0\u2028", "a_b___"},
        {"\a\b\x1b\x7f\\", "\\a\\b\\x1b\\x7f\\"},
        {"\u00e9\u00ad\U0001f600\U000e0001", "\u00e9\\u00ad\U0001f600\\U000e0001"},
        {"\xc0\xaf\xe2\x82", "\ufffd\ufffd\ufffd\ufffd"}, /* overlong, then cut short */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf out = {0};
        bf_name_escape(&out, cases[i][0]);
        assert_string_equal(out.data, cases[i][1]);
        buf_free(&out);
    }
}

TEST(any_bytes_become_one_stable_field)
{
    uint64_t rng = 1;
    for (int i = 0; i < 20000; i++) {
        struct buf raw = {0}, once = {0}, twice = {0};
        for (int j = 0; j < 4; j++) {
            buf_putc(&raw, (char)(1 + rng_below(&rng, 255)));
            utf8_encode(&raw, 1 + (uint32_t)rng_below(&rng, 0x3100));
        }
        bf_name_escape(&once, raw.data);
        bf_name_escape(&twice, once.data);
        assert_string_equal(once.data, twice.data);
        for (size_t at = 0; at < once.len;) {
            uint32_t rune;
            at += utf8_decode(once.data + at, once.len - at, &rune);
            assert_true(rune > ' ' && !utf8_is_space(rune));
        }
        buf_free(&raw);
        buf_free(&once);
        buf_free(&twice);
    }
}

TEST(every_character_survives_utf8)
{
    struct buf text = {0};
    for (uint32_t rune = 0, read; rune <= 0x10FFFF; rune++) {
        bool surrogate = rune >= 0xD800 && rune <= 0xDFFF;
        buf_set_len(&text, 0);
        utf8_encode(&text, rune);
        assert_int_equal(utf8_decode(text.data, text.len, &read), surrogate ? 1 : text.len);
        assert_int_equal(read, surrogate ? UTF8_REPLACEMENT : rune);
    }
    buf_free(&text);
}

TEST(repeats_are_numbered)
{
    static const char *const cases[][2] = {
        {"x", "x"},          {"x#02", "x#02"}, {"x", "x#01"}, {"x", "x#03"},
        {"x#01", "x#01#01"}, {"", "#00"},      {"", "#01"},   {"d/", "d/"},
    };
    struct bf_names names = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(bf_names_claim(&names, cases[i][0]), cases[i][1]);
    assert_string_equal(bf_names_number(&names, "p/"), "p/#00");
    assert_string_equal(bf_names_number(&names, "p/"), "p/#01");
    bf_names_free(&names);
}

TEST(no_name_is_given_twice)
{
    static const char *const pool[] = {"", "#00", "#01", "x", "x#00", "x#01", "x#01#01", "x#17"};
    struct bf_names names = {0};
    struct intern given = {0};
    uint64_t rng = 1;
    for (size_t i = 0; i < 5000; i++) {
        const char *wanted = pool[rng_below(&rng, COUNT_OF(pool))];
        const char *name = bf_names_claim(&names, wanted);
        assert_int_equal(strncmp(name, wanted, strlen(wanted)), 0);
        assert_int_equal(intern_add_str(&given, name), i);
    }
    intern_free(&given);
    bf_names_free(&names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes),
        cmocka_unit_test(any_bytes_become_one_stable_field),
        cmocka_unit_test(every_character_survives_utf8),
        cmocka_unit_test(repeats_are_numbered),
        cmocka_unit_test(no_name_is_given_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
