#include "runner/pattern.h"
#include "util/buf.h"
#include "util/mem.h"
#include "util/rng.h"

#include "unit.h"

#include <string.h>

static enum match match(const char *text, const char *name)
{
    struct error err;
    struct pattern *pattern = pattern_compile(text, &err);
    assert_non_null(pattern);
    enum match result = pattern_match(pattern, name);
    pattern_free(pattern);
    return result;
}

TEST(elements_and_alternatives)
{
    static const struct {
        const char *pattern, *name;
        enum match expected;
    } cases[] = {
        {"b", "abc/x", MATCH_FULL},         {"x", "abc/x", MATCH_NONE},
        {"a/x", "a", MATCH_PARTIAL},        {"a/", "a", MATCH_PARTIAL},
        {"//z", "a/b/z", MATCH_FULL},       {"^a$/^b$", "a/b/c", MATCH_FULL},
        {"a/x|b", "b/y", MATCH_FULL},       {"a/(x|b)", "b/y", MATCH_NONE},
        {"a/x|a", "a", MATCH_PARTIAL}, /* the first alternative decides */
        {"a[/|]", "a|", MATCH_FULL},        {"[(]/x", "(", MATCH_PARTIAL},
        {"a\\|b", "a", MATCH_NONE},         {"a\\\\/x", "a\\", MATCH_PARTIAL},
        {"a b", "a_b", MATCH_FULL},         {"^.$", "\u00e9", MATCH_FULL},
        {"(?i)A\\d\\b", "a1=", MATCH_FULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (match(cases[i].pattern, cases[i].name) != cases[i].expected)
            fail_msg("%s against %s", cases[i].pattern, cases[i].name);
}

static void add_random(struct buf *text, uint64_t *rng, const char *alphabet, size_t most)
{
    for (size_t left = 1 + rng_below(rng, most); left; left--)
        buf_putc(text, alphabet[rng_below(rng, strlen(alphabet))]);
}

/* The walk enters a parent only if it matches, so no child may match without it. */
TEST(a_match_implies_a_way_to_it)
{
    uint64_t rng = 1;
    int full = 0, refused = 0;
    for (int i = 0; i < 20000; i++) {
        struct buf text = {0}, name = {0};
        struct error err = {""};
        add_random(&text, &rng, "aaabbb///||.^$()[]\\*", 8);
        add_random(&name, &rng, "ab/", 6);
        struct pattern *pattern = pattern_compile(text.data, &err);
        if (!pattern) {
            assert_non_null(strstr(err.text, "invalid regexp"));
            refused++;
        } else if (pattern_match(pattern, name.data) == MATCH_FULL) {
            full++;
            for (char *slash; (slash = strrchr(name.data, '/'));) {
                *slash = '\0';
                assert_int_not_equal(pattern_match(pattern, name.data), MATCH_NONE);
            }
        }
        pattern_free(pattern);
        buf_free(&text);
        buf_free(&name);
    }
    assert_true(full > 1000 && refused > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_and_alternatives),
        cmocka_unit_test(a_match_implies_a_way_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
