/* JSON, through accessors that take NULL and values of the wrong type. */
#ifndef CONVERT_DOCUMENT_H
#define CONVERT_DOCUMENT_H

#include "benchfmt/source.h"

#include <json.h>
#include <stdbool.h>

/* Reads all of a file, JSON or XML, into source->text. */
int document_load(struct bf_source *source, struct error *err);

typedef int document_reader(void *context, struct json_object *root, struct error *err);

/* Hands each of the text's documents to `read`, until one fails. There must be at least one. */
int document_each(const struct buf *text, document_reader *read, void *context, struct error *err);

/* Each gives NULL, or 0, for what is not there. */
struct json_object *document_member(struct json_object *object, const char *key);
const char *document_string(struct json_object *object, const char *key);
size_t document_length(struct json_object *array);
struct json_object *document_item(struct json_object *array, size_t index);

bool document_is_number(struct json_object *value);
/* Each gives NaN for what is not a number: json-c would give 0. */
double document_value(struct json_object *value);
double document_number(struct json_object *object, const char *key);

#endif
