#include "runner/present.h"

#include "runner/cli.h"
#include "runner/doubts.h"
#include "stat/render.h"
#include "util/escape.h"
#include "util/io.h"

#include <string.h>

static const char *const format_names[] = {"text", "csv", "markdown", "json", NULL};

static int flag_format(const char *text, void *field, struct error *err)
{
    size_t index;
    if (parse_choice(strcmp(text, "md") ? text : "markdown", format_names, &index, err) != 0)
        return -1;
    *(enum format *)field = (enum format)index;
    return 0;
}

static int flag_threshold(const char *text, void *field, struct error *err)
{
    return gate_parse(text, field, err);
}

const struct flag presentation_flags[] = {
    {"format", "NAME", flag_format, offsetof(struct presentation, format),
     .help = "text, csv, markdown or json", .choices = format_names},
    {"threshold", "LIMITS", flag_threshold, offsetof(struct presentation, limits),
     .help = "exit 3 if worse by more: 5% or sec/op=5%,allocs/op=0"},
    {0},
};

static bool wants_colour(void)
{
    const char *off = getenv("NO_COLOR"), *term = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(off && *off) && !(term && !strcmp(term, "dumb"));
}

static void list_in_markdown(struct buf *out, const char *title, const strings *items)
{
    if (items->len)
        buf_printf(out, "\n**%s**\n\n", title);
    for (size_t i = 0; i < items->len; i++) {
        buf_puts(out, "- ");
        escape_markdown(out, items->at[i]);
        buf_putc(out, '\n');
    }
}

static void list_in_json(struct buf *out, const char *key, const strings *items)
{
    buf_printf(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < items->len; i++) {
        buf_puts(out, i ? ",\n    " : "\n    ");
        escape_json(out, items->at[i]);
    }
    buf_puts(out, items->len ? "\n  ]" : "]");
}

static void render_json(const struct tables *tables, const struct findings *findings,
                        const strings *notes, struct buf *out)
{
    buf_puts(out, "{\n  ");
    render_json_comparisons(tables, out);
    if (!tables->paired) {
        buf_puts(out, ",\n  ");
        render_json_tables(tables, out);
    }
    list_in_json(out, "regressions", &findings->regressions);
    list_in_json(out, "unjudged", &findings->unjudged);
    list_in_json(out, "warnings", &findings->remarks);
    list_in_json(out, "notes", notes);
    buf_puts(out, "\n}\n");
}

static void print_tables(enum format format, const struct tables *tables,
                         const struct findings *findings, const strings *notes)
{
    struct buf out = {0}, aside = {0};
    if (format == FORMAT_JSON) {
        render_json(tables, findings, notes, &out);
    } else if (format == FORMAT_MARKDOWN) {
        render_markdown(tables, &out);
        list_in_markdown(&out, "Regressions", &findings->regressions);
        list_in_markdown(&out, "Could not be judged", &findings->unjudged);
        list_in_markdown(&out, "Warnings", &findings->remarks);
        list_in_markdown(&out, "Notes", notes);
    } else {
        if (format == FORMAT_CSV)
            render_csv(tables, &out, &aside);
        else
            render_text(tables, wants_colour(), &out);
        buf_puts(&out, format == FORMAT_TEXT && out.len && notes->len ? "\n" : "");
        for (size_t i = 0; i < notes->len; i++)
            buf_printf(format == FORMAT_CSV ? &aside : &out, "%s\n", notes->at[i]);
    }
    cli_emit(&out);
    io_write(STDERR_FILENO, aside.data, aside.len);
    buf_free(&aside);
}

int present(const struct presentation *how, const struct tables *tables, const strings *failures,
            const strings *warnings, const strings *notes)
{
    struct findings findings = {0};
    for (size_t i = 0; i < failures->len; i++)
        VEC_PUSH(*(how->limits.len ? &findings.unjudged : &findings.remarks),
                 xstrdup(failures->at[i]));
    for (size_t i = 0; warnings && i < warnings->len; i++)
        VEC_PUSH(findings.remarks, xstrdup(warnings->at[i]));
    for (size_t i = 0; i < doubts_raised()->keys.len; i++)
        VEC_PUSH(findings.remarks, xstrdup(doubts_raised()->keys.at[i].data));
    if (how->limits.len)
        gate_judge(&how->limits, tables, &findings);
    print_tables(how->format, tables, &findings, notes ? notes : &(strings){0});
    for (size_t i = 0; i < findings.remarks.len; i++)
        cli_warn("%s", findings.remarks.at[i]);
    for (size_t i = 0; i < findings.unjudged.len; i++)
        cli_error("cannot judge: %s", findings.unjudged.at[i]);
    for (size_t i = 0; i < findings.regressions.len; i++)
        cli_error("regression: %s", findings.regressions.at[i]);
    int status = findings.regressions.len ? EXIT_REGRESSION
                 : findings.unjudged.len  ? EXIT_FAILED
                                          : EXIT_FINE;
    findings_free(&findings);
    return status;
}
