/* Tables only: forges strip inline SVG from Markdown. */
#include "report/contents.h"
#include "report/flame.h"
#include "util/escape.h"

static void line(struct buf *out, const char *start, const char *text)
{
    buf_puts(out, start);
    escape_markdown(out, text);
    buf_putc(out, '\n');
}

static void put_section(const struct outline *outline, const struct section *section,
                        struct buf *out)
{
    line(out, "\n## ", section->title);
    if (!section->compares) {
        sheet_markdown(contents_units(section), out);
        return;
    }
    for (size_t i = 0; i < section->pivots.len; i++)
        sheet_markdown(contents_pivot(outline, section, &section->pivots.at[i]), out);
    sheet_markdown(contents_ranking(outline, section->pivots.at), out);
}

void report_markdown(const struct report *report, struct buf *out)
{
    struct outline outline = outline_build(report->tables);
    char *totals = contents_totals(&outline);
    line(out, "# ", report->title);
    buf_printf(out, "\n%s %s\n", totals, CONTENTS_LEGEND);
    for (size_t i = 0; i < report->problems->len; i++)
        line(out, "\n> **Incomplete:** ", report->problems->at[i]);
    for (size_t i = 0; i < report->warnings->len; i++)
        line(out, "\n> **Warning:** ", report->warnings->at[i]);
    buf_puts(out, "\n## Summary\n");
    sheet_markdown(contents_summary(&outline), out);
    for (size_t i = 0; i < outline.sections.len; i++)
        put_section(&outline, &outline.sections.at[i], out);
    for (size_t i = 0; i < report->profile_count; i++) {
        line(out, "\n## Profile: ", report->profiles[i].name);
        sheet_markdown(flame_top(&report->profiles[i].tree), out);
    }
    buf_puts(out, "\n## Configuration\n");
    sheet_markdown(contents_configuration(report), out);
    free(totals);
    outline_free(&outline);
}
