/* The XML reporter of Catch2, versions 2 and 3. */
#include "convert/formats.h"
#include "util/number.h"

#include <expat.h>
#include <math.h>
#include <string.h>

enum { DEEPEST = 200 };

struct report {
    struct rows *rows;
    XML_Parser parser;
    size_t lines_before;
    const char *refusal; /* why parsing was stopped */
    size_t end;          /* of the root element, once it is closed */
    struct namesakes seen;

    struct buf path;  /* the test case's name, its sections' and the benchmark's */
    VEC(size_t) open; /* the path's length outside each open element */
    const char *name; /* of the open benchmark, if any */
    double iterations, mean;
    bool failed;        /* a benchmark of this test case has */
    bool accounted_for; /* the open benchmark's failure has been reported */
};

static const char *attribute(const char **attributes, const char *key)
{
    for (; *attributes; attributes += 2)
        if (!strcmp(*attributes, key))
            return attributes[1];
    return "";
}

static double number(const char **attributes, const char *key)
{
    double value;
    return number_parse(attribute(attributes, key), &value) == NUMBER_OK ? value : NAN;
}

static void extend_path(struct report *report, const char **attributes)
{
    buf_printf(&report->path, "%s%s", report->path.len ? "/" : "", attribute(attributes, "name"));
}

static void begin_benchmark(struct report *report, const char **attributes)
{
    extend_path(report, attributes);
    report->name = naming_get(&report->rows->naming, report->path.data,
                              namesakes_next(&report->seen, report->path.data));
    report->iterations = number(attributes, "samples") * number(attributes, "iterations");
    report->mean = NAN;
    report->accounted_for = false;
}

static void end_benchmark(struct report *report)
{
    if (report->accounted_for)
        return;
    if (rows_is_time(report->mean) && rows_is_count(report->iterations)) {
        rows_add(report->rows, report->mean, "ns/op");
        rows_deliver(report->rows, report->name, (int64_t)report->iterations);
    } else {
        rows_fail(report->rows, BF_ERROR, report->name,
                  "its mean, samples or iterations is missing or bad");
    }
}

static void read_verdict(struct report *report, const char **attributes)
{
    bool failed = !strcmp(attribute(attributes, "success"), "false");
    if (!report->failed && (failed || number(attributes, "skips") > 0))
        rows_fail(report->rows, failed ? BF_ERROR : BF_WARNING,
                  naming_get(&report->rows->naming, buf_str(&report->path), "0"),
                  "the test case %s", failed ? "failed" : "was skipped");
    report->failed = false;
}

/* Expat 2.9 deprecates the older names. */
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
#define POSITION(what, parser) XML_GetCurrent##what##64(parser)
#else
#define POSITION(what, parser) XML_GetCurrent##what(parser)
#endif

static void note_line(struct report *report)
{
    report->rows->line = report->lines_before + POSITION(LineNumber, report->parser);
}

static void on_start(void *context, const char *tag, const char **attributes)
{
    struct report *report = context;
    if (!report->open.len && strcmp(tag, "Catch") != 0 && strcmp(tag, "Catch2TestRun") != 0)
        report->refusal = "this XML is not Catch2's; its reporter is chosen with `-r xml`";
    else if (report->open.len > DEEPEST)
        report->refusal = "the XML is nested too deeply";
    VEC_PUSH(report->open, report->path.len);
    note_line(report);
    if (report->refusal) {
        XML_StopParser(report->parser, XML_FALSE);
    } else if (!strcmp(tag, "TestCase") || !strcmp(tag, "Section")) {
        extend_path(report, attributes);
    } else if (!strcmp(tag, "BenchmarkResults")) {
        begin_benchmark(report, attributes);
    } else if (!strcmp(tag, "OverallResult")) {
        read_verdict(report, attributes);
    } else if (report->name && !strcmp(tag, "mean")) {
        report->mean = number(attributes, "value");
    } else if (report->name && !strcmp(tag, "failed")) {
        rows_fail(report->rows, BF_ERROR, report->name, "failed: %s",
                  attribute(attributes, "message"));
        report->failed = report->accounted_for = true;
    }
}

static void on_end(void *context, const char *tag)
{
    struct report *report = context;
    if (report->name && !strcmp(tag, "BenchmarkResults")) {
        end_benchmark(report);
        report->name = NULL;
    }
    buf_set_len(&report->path, report->open.at[--report->open.len]);
    if (!report->open.len) {
        /* Another run's document may follow, which to Expat would be junk. */
        report->end =
            (size_t)(POSITION(ByteIndex, report->parser) + POSITION(ByteCount, report->parser));
        XML_StopParser(report->parser, XML_FALSE);
    }
}

static int explain(struct report *report, struct error *err)
{
    enum XML_Error cause = XML_GetErrorCode(report->parser);
    if (report->refusal)
        return error_set(err, "%s", report->refusal);
    if (cause == XML_ERROR_NO_ELEMENTS || cause == XML_ERROR_UNCLOSED_TOKEN ||
        cause == XML_ERROR_PARTIAL_CHAR)
        return error_set(err, "the XML ends early; is the file cut off?");
    note_line(report);
    return error_set(err, "bad XML in line %zu: %s", report->rows->line, XML_ErrorString(cause));
}

/* Sets `len` to the length of the first document. */
static int read_document(const char *text, size_t *len, size_t lines_before, struct rows *rows,
                         struct error *err)
{
    /* The source has decoded it, whatever the declaration says. */
    struct report report = {
        .rows = rows, .parser = XML_ParserCreate("UTF-8"), .lines_before = lines_before};
    if (!report.parser)
        return error_set(err, "out of memory");
    XML_SetUserData(report.parser, &report);
    XML_SetElementHandler(report.parser, on_start, on_end);
    XML_Parse(report.parser, text, (int)*len, XML_TRUE);
    int status = report.end && !report.refusal ? 0 : explain(&report, err);
    *len = report.end;
    XML_ParserFree(report.parser);
    namesakes_free(&report.seen);
    buf_free(&report.path);
    free(report.open.at);
    return status;
}

int catch2_read(const struct buf *text, struct rows *rows, struct error *err)
{
    static const char between[] = " \t\r\n\x1A";
    const char *bytes = buf_str(text);
    size_t at = strspn(bytes, between), counted = 0, lines = 0;
    do {
        for (; counted < at; counted++)
            lines += bytes[counted] == '\n';
        size_t len = text->len - at;
        if (read_document(bytes + at, &len, lines, rows, err) != 0)
            return -1;
        at += len + strspn(bytes + at + len, between);
    } while (at < text->len);
    return 0;
}
