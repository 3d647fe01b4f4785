/* cmocka, after the headers that it needs and does not include. */
#ifndef CBENCH_TESTS_UNIT_H
#define CBENCH_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Opens a test that has no use for cmocka's state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
