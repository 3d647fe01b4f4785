/* One unit's map from addresses to lines. A zeroed table is empty.
 *
 * libdw's own sorts the rows of all functions together. Those of a function that the linker dropped
 * start at address 0, so with --gc-sections they mingle with real code's and give wrong lines. */
#ifndef PPROF_LINE_TABLE_H
#define PPROF_LINE_TABLE_H

#include "pprof/ranges.h"

struct line_row {
    uint32_t file; /* for dwarf_filesrc */
    uint32_t line;
};

struct line_table {
    VEC(struct line_row) rows;
    ranges extents;
};

/* Runs the line program (DWARF 2 to 5, in native byte order) that the bytes begin with, as far as
 * it is sound. Sequences that start below `code_start` are left out. */
void line_table_load(struct line_table *table, const void *bytes, size_t len, uint64_t code_start);
/* Returns NULL for an address that has no row. */
const struct line_row *line_table_find(const struct line_table *table, uint64_t address);
void line_table_free(struct line_table *table);

#endif
