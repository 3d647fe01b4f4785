/* All that `cbench stat` does with its input, in memory. Aborts if the JSON is not JSON. */
#ifndef CBENCH_FUZZ_PIPELINE_H
#define CBENCH_FUZZ_PIPELINE_H

#include "benchfmt/reader.h"
#include "stat/collection.h"
#include "stat/gate.h"
#include "stat/render.h"

#include <json-c/json.h>

static void on_result(void *collection, const struct bf_result *result, size_t line)
{
    (void)line;
    collection_add(collection, result);
}

static void on_unit(void *collection, const char *unit, const char *key, const char *value,
                    size_t line)
{
    (void)line;
    struct error err;
    collection_describe_unit(collection, unit, key, value, &err);
}

static void on_remark(void *collection, enum bf_remark kind, const char *text, size_t line)
{
    (void)collection;
    if (!line || (kind != BF_FAILED && !*text))
        abort();
}

static void pipeline_read(struct collection *collection, const char *label, const void *bytes,
                          size_t size)
{
    struct error err;
    struct bf_source source = {.fd = -1};
    buf_add(&source.raw, bytes, size);
    collection_begin_file(collection, label);
    bf_read(&source, &(struct bf_sink){collection, on_result, on_unit, on_remark}, &err);
    bf_source_free(&source);
}

static void check_json(const struct tables *tables)
{
    struct buf out = {0};
    buf_putc(&out, '{');
    render_json_comparisons(tables, &out);
    buf_putc(&out, ',');
    render_json_tables(tables, &out);
    buf_putc(&out, '}');
    struct json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    struct json_object *parsed = json_tokener_parse_ex(tokener, out.data, (int)out.len);
    if (!parsed)
        abort();
    json_object_put(parsed);
    json_tokener_free(tokener);
    buf_free(&out);
}

/* Frees the collection. */
static void pipeline_finish(struct collection *collection, const char *threshold)
{
    struct tables *tables = collection_tables(collection);
    tables_summarize(tables, 0.95);
    tables_compare(tables, 0.05);

    struct buf out = {0};
    render_text(tables, true, &out);
    render_csv(tables, &out, &out);
    render_markdown(tables, &out);
    buf_free(&out);
    check_json(tables);

    struct error err;
    struct findings findings = {0};
    limits all = {0};
    if (gate_parse(threshold, &all, &err) == 0)
        gate_judge(&all, tables, &findings);
    gate_free(&all);
    findings_free(&findings);
    collection_free(collection);
}

#endif
