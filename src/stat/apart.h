/* Finds results that look meant for comparison, but that their configuration put in separate
 * tables. */
#ifndef STAT_APART_H
#define STAT_APART_H

#include "stat/tables.h"

/* A sentence with the cause and the flag that joins them, or NULL. The caller frees it. */
char *apart_explain(const struct tables *tables);

#endif
