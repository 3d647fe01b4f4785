/* A report's sections: the tables cut by benchmark family, with the best of each row marked. */
#ifndef REPORT_OUTLINE_H
#define REPORT_OUTLINE_H

#include "report/display.h"
#include "stat/tables.h"

struct case_row {
    const struct cell *first, *end;
    char *label;
};

/* A section's results in one unit. */
struct pivot {
    const struct table *table;
    struct display display;
    VEC(struct case_row) rows;
    VEC(uint32_t) columns; /* places on the axis, in order */
};

struct section {
    char *title;
    VEC(struct pivot) pivots; /* time first, if there is any */
    bool compares;            /* some row has several columns */
    bool too_few;             /* some tie could not be tested */
};

struct outline {
    const struct tables *tables;
    VEC(struct section) sections;
    strings column_labels; /* by place */
    bool *leads;           /* for each cell: the best of its row, or not told apart from it */
    struct utest_cache *cache;
};

/* The tables must be summarized, not be empty, and outlive the outline. */
struct outline outline_build(const struct tables *tables);
void outline_free(struct outline *outline);

enum difference { DIFFERENCE_NONE, DIFFERENCE_REAL, DIFFERENCE_UNTESTED };

/* Whether two cells of the table differ beyond noise. */
enum difference outline_difference(const struct outline *outline, const struct table *table,
                                   const struct cell *a, const struct cell *b);
bool outline_leads(const struct outline *outline, const struct cell *cell);
/* The cell in that column, or NULL. */
const struct cell *case_cell(const struct case_row *row, uint32_t column);

#endif
