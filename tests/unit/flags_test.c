#include "runner/selection.h"
#include "util/clock.h"
#include "util/flags.h"
#include "util/rng.h"

#include "unit.h"

#include <stdio.h>
#include <string.h>

struct options {
    bool quick;
    int64_t count;
    const char *name;
};

static const struct flag flags[] = {
    {"quick", NULL, flag_bool, offsetof(struct options, quick), .help = "hurry"},
    {"count", "N", flag_natural, offsetof(struct options, count), .help = "how many"},
    {"name", "TEXT", flag_string, offsetof(struct options, name), .help = NULL},
    {0},
};

/* Parses words separated by spaces, and describes the result or the error. */
static const char *parsed(const char *line, bool stop_at_plain)
{
    static struct error result;
    char *copy = xstrdup(line), *rest = copy, *argv[16] = {0};
    for (size_t i = 0; rest; i++)
        argv[i] = strsep(&rest, " ");
    struct options options = {.name = ""};
    struct arguments args = {0};
    if (flags_parse((struct flag_group[]){{flags, 0}, {0}}, &options, argv, stop_at_plain, &args,
                    &result) == 0) {
        error_format(&result, "%d %lld '%s'%s", options.quick, (long long)options.count,
                     options.name, args.help ? " help" : "");
        for (size_t i = 0; i < args.plain.len; i++)
            error_format(&result, "%s [%s]", result.text, args.plain.at[i]);
    }
    free(args.plain.at);
    free(copy);
    return result.text;
}

TEST(syntax_is_gos)
{
    static const char *const cases[][2] = {
        {"-count=1 --count 2 -test.name a=b", "0 2 'a=b'"},
        {"a -quick b --test.count=3 -", "1 3 '' [a] [b] [-]"},
        {"-quick false", "1 0 '' [false]"},
        {"-quick -quick=F", "0 0 ''"},
        {"-name -count -name= -name --", "0 0 '--'"},
        {"a -- -count --", "0 0 '' [a] [-count] [--]"},
        {"--help", "0 0 '' help"},
        {"-count", "flag needs an argument: -count N"},
        {"-quick=", "invalid value \"\" for flag -quick: use true or false"},
        {"-conut=1", "flag provided but not defined: -conut; did you mean -count?"},
        {"-nane", "flag provided but not defined: -nane"}, /* hidden flags are not offered */
        {"--hlep", "flag provided but not defined: -hlep; did you mean -help?"},
        {"-c", "flag provided but not defined: -c"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(parsed(cases[i][0], false), cases[i][1]);
}

TEST(a_command_keeps_its_own_flags)
{
    assert_string_equal(parsed("-count 1 ls -count -- x", true), "0 1 '' [ls] [-count] [--] [x]");
}

TEST(whole_numbers)
{
    static const char *const bad[] = {"", " 1", "1 ", "1.0", "1e3", "-", "9223372036854775808"};
    struct error err;
    int64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(parse_int64(bad[i], &value, &err), -1);
    assert_int_equal(parse_int64("-9223372036854775808", &value, &err), 0);
    assert_true(value == INT64_MIN);
    assert_int_equal(flag_natural("0", &value, &err), 0);
    assert_int_equal(flag_positive("0", &value, &err), -1);
}

static int64_t duration(const char *text)
{
    struct error err;
    int64_t ns = -2;
    return flag_duration(text, &ns, &err) == 0 ? ns : -1;
}

TEST(durations)
{
    static const char *const bad[] = {"",    "1",    "s",      ".s",   "1d",   "1s2",  "-1s",
                                      "1 s", "1,5s", "1.2.3s", "1e3s", "0x1s", "infs", "2562048h"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(duration(bad[i]), -1);
    assert_int_equal(duration("0"), 0);
    assert_int_equal(duration("+.5s"), 500 * NS_PER_MS);
    assert_int_equal(duration("1.ms"), NS_PER_MS);
    assert_int_equal(duration("1us1\u00b5s1\u03bcs1ns"), 3001);
}

TEST(any_duration_survives_gos_spelling)
{
    uint64_t rng = 1;
    for (int i = 0; i < 10000; i++) {
        long long ns = (long long)(rng_next(&rng) >> (14 + rng_below(&rng, 50)));
        long long seconds = ns / NS_PER_SEC;
        char text[96];
        snprintf(text, sizeof text, "%lldh%lldm%lld.%09llds", seconds / 3600, seconds / 60 % 60,
                 seconds % 60, ns % NS_PER_SEC);
        assert_int_equal(duration(text), ns);
    }
}

TEST(benchtime_is_a_count_or_a_time)
{
    static const char *const bad[] = {"x", "0x", "-1x", "1.5x", "0", "0s", "0.1ns", "10"};
    struct benchtime value;
    struct error err;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(flag_benchtime(bad[i], &value, &err), -1);
    assert_int_equal(flag_benchtime("7x", &value, &err), 0);
    assert_true(value.iterations == 7 && value.ns == 0);
    assert_int_equal(flag_benchtime("7ns", &value, &err), 0);
    assert_true(value.iterations == 0 && value.ns == 7);
}

TEST(lists)
{
    strings items = split_list(" ,a b\t,, c,");
    assert_int_equal(items.len, 2);
    assert_string_equal(items.at[0], "a b");
    assert_string_equal(items.at[1], "c");
    strings_free(&items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(syntax_is_gos),
        cmocka_unit_test(a_command_keeps_its_own_flags),
        cmocka_unit_test(whole_numbers),
        cmocka_unit_test(durations),
        cmocka_unit_test(any_duration_survives_gos_spelling),
        cmocka_unit_test(benchtime_is_a_count_or_a_time),
        cmocka_unit_test(lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
