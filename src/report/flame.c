#include "report/flame.h"

#include "report/display.h"
#include "util/escape.h"

#include <string.h>

enum { ROW = 19, HUES = 6, TOP_FUNCTIONS = 12, DEEPEST = 300, MOST_FRAMES = 10000 };

static void put_amount(const struct call_tree *tree, double value, struct buf *out)
{
    bool time = !strcmp(tree->unit, "nanoseconds"), bytes = !strcmp(tree->unit, "bytes");
    value *= time ? 1e-9 : 1;
    struct display display = display_for(value, time ? "sec" : bytes ? "B" : "");
    display_number(out, value, &display);
    buf_printf(out, "%s%s", *display.unit ? " " : "", display.unit);
    free(display.unit);
}

struct drawing {
    const struct call_tree *tree;
    double least; /* a smaller frame is left out */
    int depth;
    struct buf frames;
};

static void draw(struct drawing *drawing, size_t id, double left, int depth)
{
    const struct call_tree *tree = drawing->tree;
    const struct call_node *node = &tree->nodes.at[id];
    const char *name = call_tree_name(tree, node->function);
    struct buf *out = &drawing->frames;
    double whole = tree->nodes.at[0].total;
    if (node->total < drawing->least || depth > DEEPEST)
        return;
    drawing->depth = depth > drawing->depth ? depth : drawing->depth;
    buf_printf(out, "\n<svg x=\"%.4f%%\" y=\"%d\" width=\"%.4f%%\" height=\"%d\"><title>",
               100 * left / whole, depth * ROW, 100 * node->total / whole, ROW - 1);
    escape_html(out, name);
    buf_puts(out, ": ");
    put_amount(tree, node->total, out);
    buf_printf(out,
               " (%.1f%%)</title><rect class=\"h%zu\" width=\"100%%\" height=\"100%%\"/><text "
               "x=\"4\" y=\"13\">",
               100 * node->total / whole, node->function % HUES);
    escape_html(out, name);
    buf_puts(out, "</text></svg>");
    for (size_t child = node->first_child; child; child = tree->nodes.at[child].next_sibling) {
        draw(drawing, child, left, depth + 1);
        left += tree->nodes.at[child].total;
    }
}

static size_t count_from(const struct call_tree *tree, double least)
{
    size_t count = 0;
    for (size_t i = 0; i < tree->nodes.len; i++)
        count += tree->nodes.at[i].total >= least;
    return count;
}

void flame_graph(const struct call_tree *tree, struct buf *out)
{
    struct drawing drawing = {tree, tree->nodes.at[0].total / 10000, 0, {0}};
    if (!(drawing.least > 0)) {
        buf_puts(out, "<p>The profile has no samples.</p>\n");
        return;
    }
    while (count_from(tree, drawing.least) > MOST_FRAMES &&
           drawing.least < tree->nodes.at[0].total / 2)
        drawing.least *= 2;
    draw(&drawing, 0, 0, 0);
    buf_printf(
        out,
        "<svg class=\"flame\" width=\"100%%\" height=\"%d\" role=\"img\" aria-label=\"Flame "
        "graph\">%s</svg>\n"
        "<p class=note>Callers stand above what they call, and widths are shares of the total; "
        "those under %.2g%% are left out.<span class=scripted hidden> Click a frame to zoom, "
        "and the top one to go back.</span></p>\n",
        (drawing.depth + 1) * ROW, buf_str(&drawing.frames),
        100 * drawing.least / tree->nodes.at[0].total);
    buf_free(&drawing.frames);
}

struct sheet flame_top(const struct call_tree *tree)
{
    struct sheet sheet = {.width = 3};
    size_t count = tree->functions.keys.len;
    double *own = xcalloc(count, sizeof *own);
    for (size_t i = 0; i < tree->nodes.len; i++)
        own[tree->nodes.at[i].function] += tree->nodes.at[i].own;
    sheet_add(&sheet, "Function");
    sheet_add(&sheet, "Its own %s", tree->type);
    sheet_add(&sheet, "Share");
    for (int shown = 0; shown < TOP_FUNCTIONS; shown++) {
        size_t heaviest = 0;
        for (size_t i = 0; i < count; i++)
            heaviest = own[i] > own[heaviest] ? i : heaviest;
        if (!(own[heaviest] > 0))
            break;
        struct buf amount = {0};
        put_amount(tree, own[heaviest], &amount);
        sheet_add(&sheet, "%s", heaviest ? call_tree_name(tree, heaviest) : "(no stack)");
        sheet_take(&sheet, (struct sheet_entry){.text = buf_take(&amount)});
        sheet_add(&sheet, "%.1f%%", 100 * own[heaviest] / tree->nodes.at[0].total);
        own[heaviest] = 0;
    }
    free(own);
    return sheet;
}
