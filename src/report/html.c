#include "report/chart.h"
#include "report/contents.h"
#include "report/flame.h"
#include "report/sheet_html.h"
#include "util/escape.h"

/* page.css and page.js, which the build turns into these. */
#include "page_assets.h"

/* Beyond these, charts start folded, so that the tables stay in reach. */
enum { MOST_OPEN_CHARTS = 12, MOST_OPEN_SECTIONS = 20 };

static void element(struct buf *out, const char *open, const char *text, const char *close)
{
    buf_puts(out, open);
    escape_html(out, text);
    buf_puts(out, close);
}

static void put_charts(const struct outline *outline, const struct section *section,
                       const struct pivot *pivot, struct buf *out)
{
    buf_puts(out, "<div class=charts>");
    chart_bars(outline, section, pivot, out);
    chart_scaling(outline, pivot, out);
    buf_puts(out, "</div>");
}

static void put_section(const struct outline *outline, size_t index, struct buf *out)
{
    const struct section *section = &outline->sections.at[index];
    const struct pivot *pivots = section->pivots.at;
    bool open = outline->sections.len <= MOST_OPEN_SECTIONS && pivots->rows.len <= MOST_OPEN_CHARTS;
    buf_printf(out, "<section class=family id=s%zu>", index);
    element(out, "<h2>", section->title, "</h2>\n");
    sheet_html(section->compares ? contents_pivot(outline, section, pivots)
                                 : contents_units(section),
               out);
    buf_printf(out, "<details%s><summary>Charts</summary>", open ? " open" : "");
    put_charts(outline, section, pivots, out);
    buf_puts(out, "</details>\n");
    if (section->compares && (pivots->rows.len > 1 || pivots->columns.len > 2)) {
        buf_puts(out, "<details><summary>Ranking</summary>");
        sheet_html(contents_ranking(outline, pivots), out);
        buf_puts(out, "</details>\n");
    }
    for (size_t i = 1; i < section->pivots.len && section->compares; i++) {
        element(out, "<details><summary>", pivots[i].display.unit, "</summary>");
        sheet_html(contents_pivot(outline, section, &pivots[i]), out);
        if (open)
            put_charts(outline, section, &pivots[i], out);
        buf_puts(out, "</details>\n");
    }
    buf_puts(out, "</section>\n");
}

static void put_head(const struct report *report, struct buf *out)
{
    buf_puts(out, "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
                  "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                  "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
                  "<link rel=icon href=\"data:,\">\n");
    element(out, "<title>", report->title, "</title>\n");
    buf_printf(out, "<style>\n%s</style></head><body><main>\n", page_css);
    element(out, "<h1>", report->title, "</h1>\n");
}

static void put_summary(const struct report *report, const struct outline *outline, struct buf *out)
{
    char *totals = contents_totals(outline);
    element(out, "<p class=lead>", totals, " " CONTENTS_LEGEND "</p>\n");
    free(totals);
    for (size_t i = 0; i < report->problems->len; i++)
        element(out, "<p class=problem>", report->problems->at[i], "</p>\n");
    for (size_t i = 0; i < report->warnings->len; i++)
        element(out, "<p class=problem><b>Warning:</b> ", report->warnings->at[i], "</p>\n");
    buf_puts(out, "<nav>");
    for (size_t i = 0; i < outline->sections.len; i++) {
        buf_printf(out, "<a href=#s%zu>", i);
        element(out, "", outline->sections.at[i].title, "</a> ");
    }
    buf_puts(out, report->profile_count ? "<a href=#p0>Profile</a> " : "");
    buf_puts(
        out,
        "<a href=#configuration>Configuration</a></nav>\n<input class=scripted id=find "
        "type=search placeholder=\"Find a benchmark\" aria-label=\"Find a benchmark\" hidden>\n"
        "<section id=summary><h2>Summary</h2>\n");
    sheet_html(contents_summary(outline), out);
    buf_puts(out, "</section>\n");
}

void report_html(const struct report *report, struct buf *out)
{
    struct outline outline = outline_build(report->tables);
    put_head(report, out);
    put_summary(report, &outline, out);
    for (size_t i = 0; i < outline.sections.len; i++)
        put_section(&outline, i, out);
    for (size_t i = 0; i < report->profile_count; i++) {
        buf_printf(out, "<section id=p%zu>", i);
        element(out, "<h2>Profile: ", report->profiles[i].name, "</h2>\n");
        flame_graph(&report->profiles[i].tree, out);
        sheet_html(flame_top(&report->profiles[i].tree), out);
        buf_puts(out, "</section>\n");
    }
    buf_puts(out, "<section id=configuration><h2>Configuration</h2>\n");
    sheet_html(contents_configuration(report), out);
    buf_printf(
        out,
        "</section>\n<footer>In the charts, a bar is the median and its whisker the interval. "
        "Beneath it are the samples: as dots, or from 20 up as a violin. Made by cbench.</footer>"
        "</main>\n<script>\n%s</script></body></html>\n",
        page_js);
    outline_free(&outline);
}
