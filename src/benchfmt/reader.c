#include "benchfmt/reader.h"

#include "benchfmt/parser.h"
#include "util/intern.h"

#include <json.h>
#include <string.h>

/* `go test -json` cuts lines into events, and interleaves the events of several packages. */
struct package {
    struct bf_parser parser;
    struct buf partial;
};

struct reader {
    const struct bf_sink *sink;
    struct bf_parser plain;
    struct intern keys, names;
    VEC(struct package) packages;
};

static const char *member(struct json_object *event, const char *key)
{
    const char *text = json_object_get_string(json_object_object_get(event, key));
    return text ? text : "";
}

static int parse_partial(struct package *package, size_t number, bool unfinished, struct error *err)
{
    struct bf_line line = {package->partial.data, package->partial.len, number, unfinished};
    bf_clean_line(&line);
    int status = bf_parse_line(&package->parser, &line, err);
    buf_set_len(&package->partial, 0);
    return status;
}

static int add_output(struct reader *reader, const char *name, const char *output, size_t number,
                      struct error *err)
{
    size_t id = intern_add_str(&reader->names, name);
    if (id == reader->packages.len)
        VEC_PUSH(reader->packages,
                 (struct package){.parser = {.sink = reader->sink, .keys = &reader->keys}});
    struct package *package = &reader->packages.at[id];
    while (*output) {
        size_t len = strcspn(output, "\r\n");
        buf_add(&package->partial, output, len);
        if (package->partial.len > BF_LONGEST_LINE)
            return error_set(err, "line %zu completes a line longer than 1 MiB", number);
        if (output[len] && parse_partial(package, number, false, err) != 0)
            return -1;
        output += len + (output[len] != '\0');
    }
    return 0;
}

static bool is_event(const char *text)
{
    text += strspn(text, " \t");
    return *text == '{' && (strstr(text, "\"Action\"") || !strncmp(text, "{\"Time\":", 8));
}

static int read_event(struct reader *reader, const struct bf_line *line, struct error *err)
{
    struct json_object *event = json_tokener_parse(line->text);
    int status = 0;
    if (!event)
        reader->sink->remark(reader->sink->context, BF_ERROR,
                             "this `go test -json` event is cut off or damaged", line->number);
    else if (!strcmp(member(event, "Action"), "output"))
        status = add_output(reader, member(event, "Package"), member(event, "Output"), line->number,
                            err);
    json_object_put(event);
    return status;
}

int bf_read(struct bf_source *source, const struct bf_sink *sink, struct error *err)
{
    struct reader reader = {.sink = sink, .plain = {.sink = sink, .keys = &reader.keys}};
    struct bf_line line = {0};
    int status;
    while ((status = bf_next_line(source, &line, err)) > 0) {
        status = line.text[0] != 'B' && is_event(line.text)
                     ? read_event(&reader, &line, err)
                     : bf_parse_line(&reader.plain, &line, err);
        if (status != 0)
            break;
    }
    for (size_t i = 0; i < reader.packages.len; i++) {
        struct package *package = &reader.packages.at[i];
        if (status == 0 && package->partial.len)
            status = parse_partial(package, line.number, true, err);
        bf_parser_free(&package->parser);
        buf_free(&package->partial);
    }
    free(reader.packages.at);
    intern_free(&reader.names);
    intern_free(&reader.keys);
    bf_parser_free(&reader.plain);
    return status;
}
