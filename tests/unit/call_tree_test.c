#include "pprof/call_tree.h"
#include "pprof/demangle.h"
#include "unit.h"
#include "util/rng.h"

#include <string.h>

/* Strings "", "cpu", "f" and "g"; f calls g; 5 in g and 2 in f, one packed and one not. */
static const uint8_t profile[] = {
    0x12, 0x07, 0x0a, 0x02, 2,    1,    0x12, 0x01, 5,    0x12, 0x04, 0x08, 1,    0x10, 2,
    0x0a, 0x02, 0x08, 1,    0x22, 0x06, 0x08, 1,    0x22, 0x02, 0x08, 1,    0x22, 0x06, 0x08,
    2,    0x22, 0x02, 0x08, 2,    0x2a, 0x04, 0x08, 1,    0x10, 2,    0x2a, 0x04, 0x08, 2,
    0x10, 3,    0x32, 0x00, 0x32, 0x03, 'c',  'p',  'u',  0x32, 0x01, 'f',  0x32, 0x01, 'g'};

TEST(reads_fields_in_any_order)
{
    struct call_tree tree;
    assert_int_equal(call_tree_parse(&tree, profile, sizeof profile, &(struct error){0}), 0);
    assert_int_equal(tree.nodes.len, 3);
    const struct call_node *f = &tree.nodes.at[tree.nodes.at[0].first_child];
    const struct call_node *g = &tree.nodes.at[f->first_child];
    assert_string_equal(tree.type, "cpu");
    assert_string_equal(call_tree_name(&tree, f->function), "f");
    assert_string_equal(call_tree_name(&tree, g->function), "g");
    assert_true(f->total == 7 && f->own == 2 && g->total == 5 && g->own == 5);
    call_tree_free(&tree);
}

TEST(a_cut_profile_is_refused)
{
    for (size_t len = 0; len < sizeof profile; len++) {
        struct call_tree tree;
        assert_int_equal(call_tree_parse(&tree, profile, len, &(struct error){0}), -1);
        call_tree_free(&tree);
    }
}

TEST(damage_is_refused_or_gives_a_tree_that_adds_up)
{
    uint64_t rng = 1;
    for (int i = 0; i < 20000; i++) {
        uint8_t bytes[sizeof profile];
        struct call_tree tree;
        memcpy(bytes, profile, sizeof bytes);
        for (int k = 0; k <= i % 3; k++)
            bytes[rng_below(&rng, sizeof bytes)] = (uint8_t)(rng_next(&rng) >> (i % 2 ? 56 : 61));
        if (call_tree_parse(&tree, bytes, sizeof bytes, &(struct error){0}) == 0) {
            double own = 0;
            for (size_t n = 0; n < tree.nodes.len; n++)
                own += tree.nodes.at[n].own;
            assert_true(own == tree.nodes.at[0].total);
        }
        call_tree_free(&tree);
    }
}

TEST(demangles_as_pprof_shows)
{
    static const char *const cases[][2] = {
        {"main", "main"},
        {"_Zbad", "_Zbad"},
        {"_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector::push_back"},
        {"_ZN12_GLOBAL__N_11fEv", "(anonymous namespace)::f"},
        {"_ZN1AlsEi", "A::operator<<"},
        {"_ZN1AclEv", "A::operator()"},
        {"_ZN3FooI11my_operatorE3runEv", "Foo::run"},
        {"_ZN11my_operatorIiE3runEv", "my_operator::run"},
        {"_ZNK1A4sizeEv", "A::size"},
        {"_ZNKO1A4sizeEv", "A::size"},
        {"_Z4sortIiEvT_", "sort"},
        {"_Z4makeIiESt6vectorIT_SaIS1_EEv", "make"},
        {"_Z4pickIiEPFvvEv", "void (*pick<int>())()"},
        {"_ZlsIiEv1AT_", "operator<<"},
        {"_Znwm", "operator new"},
        {"_ZNK1AcvbEv", "A::operator bool"},
        {"_ZZNK1A1fEvENKUliE_clEi", "A::f::{lambda#1}::operator()"},
        {"_ZN1AUt_1fEv", "A::{unnamed type#1}::f"},
        {"_ZThn8_N1A1fEv", "non-virtual thunk to A::f"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *plain = demangle(cases[i][0]);
        assert_string_equal(plain, cases[i][1]);
        free(plain);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_fields_in_any_order),
        cmocka_unit_test(a_cut_profile_is_refused),
        cmocka_unit_test(damage_is_refused_or_gives_a_tree_that_adds_up),
        cmocka_unit_test(demangles_as_pprof_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
