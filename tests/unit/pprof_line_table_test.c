#include "pprof/line_table.h"
#include "unit.h"
#include "util/rng.h"

#include <string.h>

/* DWARF 4, little-endian, as the literal's pieces say. */
static const char program[] =
    "\x47\0\0\0\4\0\x14\0\0\0"     /* length, version, header length */
    "\1\1\1\xfb\x0e\x0d"           /* line base -5, line range 14, opcode base 13 */
    "\0\1\1\1\1\0\0\0\1\0\0\1\0\0" /* operand counts; no directories or files */
    "\0\x09\2\0\0\0\0\0\0\0\0"     /* dropped code: address 0 */
    "\1\2\x80\x40\0\1\1"           /* a row, 0x2000 bytes on, the end */
    "\0\x09\2\0\x10\0\0\0\0\0\0"   /* address 0x1000 */
    "\3\x09\5\7\1"                 /* line 10, column 7, a row */
    "\4\2\3\x7d\x4b"               /* file 2, 3 lines back, a row 4 bytes and 1 line on */
    "\x09\2\0\0\1\1";              /* 2 bytes on, the end */

static int line_at(const struct line_table *table, uint64_t address)
{
    const struct line_row *row = line_table_find(table, address);
    return row ? (int)(100 * row->file + row->line) : -1;
}

TEST(rows_cover_their_own_code_only)
{
    struct line_table table = {0};
    line_table_load(&table, program, sizeof program - 1, 0x1000);
    const int expected[] = {-1, 110, 110, 110, 110, 208, 208, -1};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(line_at(&table, 0xfff + i), expected[i]);
    line_table_free(&table);
}

TEST(a_damaged_program_gives_only_rows_that_can_be_found)
{
    for (uint64_t round = 0, seed = 5; round < 20000; round++) {
        size_t len = 1 + rng_below(&seed, sizeof program - 1);
        char *copy = memcpy(xcalloc(len, 1), program, len);
        for (uint64_t hits = rng_below(&seed, 4); hits > 0; hits--)
            copy[rng_below(&seed, len)] = (char)rng_next(&seed);
        struct line_table table = {0};
        line_table_load(&table, copy, len, 0x1000);
        for (size_t i = 0; i < table.extents.len; i++)
            assert_non_null(line_table_find(&table, table.extents.at[i].high - 1));
        line_table_free(&table);
        free(copy);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_cover_their_own_code_only),
        cmocka_unit_test(a_damaged_program_gives_only_rows_that_can_be_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
