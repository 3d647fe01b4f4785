/* Makes sense of the lines of one benchmark file. For the reader's use. */
#ifndef BENCHFMT_PARSER_H
#define BENCHFMT_PARSER_H

#include "benchfmt/lines.h"
#include "benchfmt/sink.h"
#include "util/intern.h"

enum { BF_MOST_KEYS = 1024 };

struct bf_held_line {
    char *text;
    size_t indent, number;
};

/* Set `sink` and `keys`, and zero the rest. */
struct bf_parser {
    const struct bf_sink *sink;
    /* All that the file has used, withdrawn or not: each costs a place in every table's heading. */
    struct intern *keys;
    VEC(struct bf_config) config; /* owns its strings */
    uint64_t config_stamp;
    VEC(struct bf_value) values;

    /* Indented text is a paste, or a benchmark's log. Settings wait for a result to tell which. */
    VEC(struct bf_held_line) held;
    size_t log_indent; /* lines indented by this or more are a log's; 0 if there is none */
    size_t margin;
    bool flush_left; /* results have been seen in column 0 */

    struct buf previous; /* the latest result's line, as cut into fields */
    size_t previous_count;
};

/* It may change the line's text. */
int bf_parse_line(struct bf_parser *parser, struct bf_line *line, struct error *err);
void bf_parser_free(struct bf_parser *parser);

#endif
