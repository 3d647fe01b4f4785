/* A profile as a flame graph, and as a list of its heaviest functions. */
#ifndef REPORT_FLAME_H
#define REPORT_FLAME_H

#include "pprof/call_tree.h"
#include "stat/sheet.h"

/* Inline SVG, callers on top. The page's script zooms it. */
void flame_graph(const struct call_tree *tree, struct buf *out);
struct sheet flame_top(const struct call_tree *tree);

#endif
