/* The last step of a collection: loose cells become tables. */
#ifndef STAT_ARRANGE_H
#define STAT_ARRANGE_H

#include "stat/tables.h"

typedef VEC(struct cell) cells;

/* Takes cells that hold their keys' numbers, and finished axes. Drops the empty cells, sorts the
 * rest, and fills in tables->list with all but what depends on the unit. */
void arrange_cells(struct tables *tables, cells *all);

#endif
