/* Tables as text, CSV, Markdown or JSON. Each appends to `out`. */
#ifndef STAT_RENDER_H
#define STAT_RENDER_H

#include "stat/tables.h"

void render_text(const struct tables *tables, bool colour, struct buf *out);
/* The notes go to `warnings`, each with its cell's reference. */
void render_csv(const struct tables *tables, struct buf *out, struct buf *warnings);
void render_markdown(const struct tables *tables, struct buf *out);
/* The members "comparisons" and "tables", for the caller to put in an object. */
void render_json_comparisons(const struct tables *tables, struct buf *out);
void render_json_tables(const struct tables *tables, struct buf *out);

#endif
