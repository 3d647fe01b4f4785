/* YAJL: events each way and no tree, so buffers and streams differ only in where bytes go. */
#include <yajl/yajl_gen.h>
#include <yajl/yajl_parse.h>

#include "codec.h"

/* Statuses are or-ed together: success is 0. */
static unsigned generate(yajl_gen gen, const struct type *type, const void *at)
{
    switch (type->kind) {
    case KIND_BOOL:
        return yajl_gen_bool(gen, *(const bool *)at);
    case KIND_INT32:
    case KIND_INT64:
        return yajl_gen_integer(gen, load_integer(type, at));
    case KIND_DOUBLE:
        return yajl_gen_double(gen, *(const double *)at);
    case KIND_TEXT:
        return yajl_gen_string(gen, at, strlen(at));
    default:
        break;
    }
    bool list = type->kind == KIND_LIST;
    unsigned status = list ? yajl_gen_array_open(gen) : yajl_gen_map_open(gen);
    for (size_t i = 0; i < type->count; i++) {
        if (!list)
            status |= yajl_gen_string(gen, (const unsigned char *)type->fields[i].name,
                                      type->fields[i].name_length);
        status |= generate(gen, child_type(type, i), child_at(type, at, i));
    }
    return status | (list ? yajl_gen_array_close(gen) : yajl_gen_map_close(gen));
}

static bool print(const struct job *job, const void *values, yajl_print_t sink, void *out)
{
    yajl_gen gen = yajl_gen_alloc(NULL);
    if (!gen)
        return false;
    bool ok = yajl_gen_config(gen, yajl_gen_print_callback, sink, out) &&
              generate(gen, job->type, values) == 0;
    yajl_gen_free(gen);
    return ok;
}

/* A sink cannot fail. A full buffer shows in the round trip, and a full stream in ferror. */
static void to_buffer(void *out, const char *text, size_t size)
{
    buffer_append(out, text, size);
}

static void to_stream(void *out, const char *text, size_t size)
{
    fwrite(text, 1, size, out);
}

/* The open lists and records, outermost first. The fixtures nest five deep. */
struct cursor {
    struct place {
        const struct type *type;
        void *at;
        size_t next;
    } open[8], value;
    size_t depth;
};

/* Points `value` at where the coming value belongs. The root's place is there from the start. */
static bool advance(struct cursor *c)
{
    if (c->depth == 0)
        return true;
    struct place *parent = &c->open[c->depth - 1];
    size_t i = parent->next++;
    if (i >= parent->type->count)
        return false;
    c->value =
        (struct place){child_type(parent->type, i), child_at(parent->type, parent->at, i), 0};
    return true;
}

static int on_bool(void *cursor, int value)
{
    struct cursor *c = cursor;
    return advance(c) && store_bool(c->value.type, c->value.at, value);
}

static int on_integer(void *cursor, long long value)
{
    struct cursor *c = cursor;
    return advance(c) && store_integer(c->value.type, c->value.at, value);
}

static int on_double(void *cursor, double value)
{
    struct cursor *c = cursor;
    return advance(c) && store_double(c->value.type, c->value.at, value);
}

static int on_string(void *cursor, const unsigned char *text, size_t length)
{
    struct cursor *c = cursor;
    return advance(c) && store_text(c->value.type, c->value.at, text, length);
}

static int on_key(void *cursor, const unsigned char *name, size_t length)
{
    struct cursor *c = cursor;
    struct place *record = &c->open[c->depth - 1];
    record->next = find_field(record->type, name, length);
    return true;
}

static bool enter(struct cursor *c, enum kind kind)
{
    if (!advance(c) || c->value.type->kind != kind || c->depth == sizeof c->open / sizeof *c->open)
        return false;
    c->open[c->depth++] = c->value;
    return true;
}

static int on_map(void *cursor)
{
    return enter(cursor, KIND_RECORD);
}

static int on_array(void *cursor)
{
    return enter(cursor, KIND_LIST);
}

static int on_end(void *cursor)
{
    ((struct cursor *)cursor)->depth--;
    return true;
}

static const yajl_callbacks callbacks = {.yajl_boolean = on_bool,
                                         .yajl_integer = on_integer,
                                         .yajl_double = on_double,
                                         .yajl_string = on_string,
                                         .yajl_start_map = on_map,
                                         .yajl_map_key = on_key,
                                         .yajl_end_map = on_end,
                                         .yajl_start_array = on_array,
                                         .yajl_end_array = on_end};

static bool finish(yajl_handle parser, bool ok)
{
    ok = ok && yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    return ok;
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    return print(job, values, to_buffer, out);
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    struct cursor cursor = {.value = {job->type, values, 0}};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &cursor);
    return parser && finish(parser, yajl_parse(parser, (const unsigned char *)in->data, in->size) ==
                                        yajl_status_ok);
}

static bool write_stream(const struct job *job, const void *values, FILE *out)
{
    return print(job, values, to_stream, out);
}

static bool read_stream(const struct job *job, FILE *in, void *values)
{
    struct cursor cursor = {.value = {job->type, values, 0}};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &cursor);
    if (!parser)
        return false;
    unsigned char chunk[CHUNK_SIZE];
    bool ok = true;
    for (size_t size; ok && (size = fread(chunk, 1, sizeof chunk, in)) > 0;)
        ok = yajl_parse(parser, chunk, size) == yajl_status_ok;
    return finish(parser, ok);
}

const struct codec yajl_codec = {.name = "yajl",
                                 .format = "json",
                                 .encode = encode,
                                 .decode = decode,
                                 .write = write_stream,
                                 .read = read_stream};
