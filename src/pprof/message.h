/* pprof's Profile message (profile.proto), and its encoding.
 *
 * A field of type string_id indexes `strings`. The id of a mapping, location or function is its
 * index + 1, and 0 stands for none. */
#ifndef PPROF_MESSAGE_H
#define PPROF_MESSAGE_H

#include "util/buf.h"
#include "util/intern.h"

#include <stdbool.h>

typedef uint64_t string_id;

struct message_value_type {
    string_id type, unit;
};

struct message_sample {
    size_t first_frame, depth; /* in `frames` */
    int64_t values[4];         /* one for each sample type */
    string_id label_key, label_value;
};

struct message_mapping {
    uint64_t start, limit, file_offset;
    string_id filename, build_id;
    bool has_functions;
    bool has_debug_info; /* file names, line numbers and inlined frames */
};

struct message_line {
    uint64_t function;
    int64_t line;
};

struct message_location {
    uint64_t mapping, address;
    size_t first_line, line_count; /* in `lines`, innermost first */
};

struct message_function {
    string_id name, system_name, filename;
    int64_t start_line;
};

struct message {
    struct intern strings;
    VEC(struct message_value_type) sample_types;
    VEC(struct message_sample) samples;
    VEC(uint32_t) frames; /* location ids, innermost first */
    VEC(struct message_mapping) mappings;
    VEC(struct message_location) locations;
    VEC(struct message_line) lines;
    struct intern functions; /* of struct message_function */
    VEC(string_id) comments;
    struct message_value_type period_type;
    int64_t period, time_ns, duration_ns;
    string_id default_sample_type;
};

void message_init(struct message *message);
void message_free(struct message *message);

/* Each adds its argument unless it is there already. NULL is the empty string. */
string_id message_string(struct message *message, const char *text);
uint64_t message_function(struct message *message, struct message_function function);

void message_encode(const struct message *message, struct buf *out);

#endif
