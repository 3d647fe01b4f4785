#include "convert/document.h"

#include <math.h>
#include <string.h>

int document_load(struct bf_source *source, struct error *err)
{
    enum { LARGEST = 1 << 29 }; /* json-c and Expat count in ints */
    if (bf_source_fill(source, LARGEST, err) != 0)
        return -1;
    return source->text.len < LARGEST ? 0 : error_set(err, "it is larger than 512 MiB");
}

static int explain(const struct buf *text, size_t at, enum json_tokener_error cause,
                   struct error *err)
{
    if (cause == json_tokener_continue)
        return error_set(err, "the JSON ends early; is the file cut off?");
    size_t line = 1;
    for (size_t i = 0; i < at && i < text->len; i++)
        line += text->data[i] == '\n';
    return error_set(err, "bad JSON in line %zu: %s", line,
                     cause ? json_tokener_error_desc(cause) : "null");
}

int document_each(const struct buf *text, document_reader *read, void *context, struct error *err)
{
    const char *bytes = buf_str(text);
    struct json_tokener *tokener = json_tokener_new();
    size_t at = 0;
    int status;
    do {
        json_tokener_reset(tokener);
        struct json_object *root =
            json_tokener_parse_ex(tokener, bytes + at, (int)(text->len - at));
        at += json_tokener_get_parse_end(tokener);
        status = root ? read(context, root, err)
                      : explain(text, at, json_tokener_get_error(tokener), err);
        json_object_put(root);
        /* Joined files may each have a byte-order mark, DOS ends one with Ctrl-Z, and a paste
         * from Markdown with a fence. */
        at += at < text->len ? strspn(bytes + at, " \t\r\n\xEF\xBB\xBF\x1A`") : 0;
    } while (status == 0 && at < text->len);
    json_tokener_free(tokener);
    return status;
}

struct json_object *document_member(struct json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

const char *document_string(struct json_object *object, const char *key)
{
    struct json_object *value = document_member(object, key);
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

size_t document_length(struct json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

struct json_object *document_item(struct json_object *array, size_t index)
{
    return index < document_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

bool document_is_number(struct json_object *value)
{
    return json_object_is_type(value, json_type_double) ||
           json_object_is_type(value, json_type_int);
}

double document_value(struct json_object *value)
{
    return document_is_number(value) ? json_object_get_double(value) : NAN;
}

double document_number(struct json_object *object, const char *key)
{
    return document_value(document_member(object, key));
}
