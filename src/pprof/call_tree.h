/* Any pprof profile, read back as a tree of calls weighted by its default sample type. */
#ifndef PPROF_CALL_TREE_H
#define PPROF_CALL_TREE_H

#include "util/error.h"
#include "util/intern.h"

struct call_node {
    size_t function;
    size_t first_child, next_sibling; /* 0 for none */
    double own, total;
};

/* Node 0 is the root, whose function is 0. A `benchmark` label stands as its samples' outermost
 * caller. */
struct call_tree {
    struct intern functions; /* demangled */
    VEC(struct call_node) nodes;
    char *type, *unit; /* such as "cpu" and "nanoseconds" */
};

/* The file may be compressed or not. Free the tree either way. */
int call_tree_read(struct call_tree *tree, const char *path, struct error *err);
int call_tree_parse(struct call_tree *tree, const void *bytes, size_t len, struct error *err);
void call_tree_free(struct call_tree *tree);

static inline const char *call_tree_name(const struct call_tree *tree, size_t function)
{
    return tree->functions.keys.at[function].data;
}

#endif
