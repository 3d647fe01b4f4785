#include "util/intern.h"
#include "util/rng.h"

#include "unit.h"

#include <string.h>

TEST(empty_tables_and_keys)
{
    struct intern table = {0};
    assert_int_equal(intern_find_str(&table, ""), INTERN_NONE);
    assert_int_equal(intern_add(&table, NULL, 0), 0);
    assert_int_equal(intern_add(&table, "", 1), 1);
    assert_int_equal(intern_find_str(&table, ""), 0);
    intern_free(&table);
    assert_int_equal(intern_find_str(&table, ""), INTERN_NONE);
}

TEST(agrees_with_a_list_and_keys_stay_put)
{
    enum { TRIES = 4000, LONGEST = 20 };
    static struct {
        char bytes[LONGEST + 1];
        size_t len;
        const char *stored;
    } list[TRIES];
    struct intern table = {0};
    size_t count = 0;
    uint64_t rng = 1;
    for (int i = 0; i < TRIES; i++) {
        char key[LONGEST + 1] = {0};
        size_t len = rng_below(&rng, LONGEST), at = 0;
        for (size_t j = 0; j < len; j++)
            key[j] = rng_below(&rng, 4) ? '\0' : '\xff';
        while (at < count && (list[at].len != len || memcmp(list[at].bytes, key, len) != 0))
            at++;
        assert_int_equal(intern_find(&table, key, len), at < count ? at : INTERN_NONE);
        assert_int_equal(intern_add(&table, key, len), at);
        if (at == count) {
            memcpy(list[at].bytes, key, sizeof key);
            list[at].len = len;
            list[count++].stored = table.keys.at[at].data;
        }
    }
    assert_in_range(count, TRIES / 4, TRIES * 3 / 4);
    for (size_t i = 0; i < count; i++) {
        assert_ptr_equal(table.keys.at[i].data, list[i].stored);
        assert_memory_equal(list[i].stored, list[i].bytes, list[i].len + 1);
    }
    intern_free(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_tables_and_keys),
        cmocka_unit_test(agrees_with_a_list_and_keys_stay_put),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
