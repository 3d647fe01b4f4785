/* cmocka, after the headers that it needs and does not include. */
#ifndef CBENCH_TESTS_UNIT_H
#define CBENCH_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A failed assertion leaves by longjmp, which older cmockas do not tell the static analyzer. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#endif

/* Opens a test that has no use for cmocka's state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
