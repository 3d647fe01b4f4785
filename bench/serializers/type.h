/* Describes a C struct, so that each library needs one mapping instead of one for each fixture. */
#ifndef SERIALIZERS_TYPE_H
#define SERIALIZERS_TYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Strings lie inside the structs, so every allocation that is counted is the library's. */
enum { TEXT_SIZE = 17 };
typedef char text_t[TEXT_SIZE];

enum kind { KIND_BOOL, KIND_INT32, KIND_INT64, KIND_DOUBLE, KIND_TEXT, KIND_LIST, KIND_RECORD };

struct field {
    const char *name;
    size_t name_length;
    size_t offset;
    const struct type *type;
};

struct type {
    enum kind kind;
    size_t size;
    size_t count;               /* of a list's elements or a record's fields */
    const struct type *element; /* lists only */
    const struct field *fields; /* records only */
    const char *name;           /* records only */
};

/* The type of a list's element or a record's field, and where in its parent that lies. */
static inline const struct type *child_type(const struct type *type, size_t i)
{
    return type->kind == KIND_LIST ? type->element : type->fields[i].type;
}

static inline void *child_at(const struct type *type, const void *at, size_t i)
{
    return (char *)at +
           (type->kind == KIND_LIST ? i * type->element->size : type->fields[i].offset);
}

/* The field's index, or the record's count if it has no such field. */
static inline size_t find_field(const struct type *record, const void *name, size_t length)
{
    size_t i = 0;
    while (i < record->count && (record->fields[i].name_length != length ||
                                 memcmp(record->fields[i].name, name, length) != 0))
        i++;
    return i;
}

static inline int64_t load_integer(const struct type *type, const void *at)
{
    return type->kind == KIND_INT32 ? *(const int32_t *)at : *(const int64_t *)at;
}

/* Each store is false if the value does not suit the type. */

static inline bool store_bool(const struct type *type, void *at, bool value)
{
    if (type->kind != KIND_BOOL)
        return false;
    *(bool *)at = value;
    return true;
}

static inline bool store_double(const struct type *type, void *at, double value)
{
    if (type->kind != KIND_DOUBLE)
        return false;
    *(double *)at = value;
    return true;
}

static inline bool store_integer(const struct type *type, void *at, int64_t value)
{
    if (type->kind == KIND_INT64)
        *(int64_t *)at = value;
    else if (type->kind == KIND_INT32 && value >= INT32_MIN && value <= INT32_MAX)
        *(int32_t *)at = (int32_t)value;
    else /* JSON may write a whole double without its point */
        return store_double(type, at, (double)value);
    return true;
}

static inline bool store_text(const struct type *type, void *at, const void *text, size_t length)
{
    if (type->kind != KIND_TEXT || length >= TEXT_SIZE)
        return false;
    memcpy(at, text, length);
    ((char *)at)[length] = '\0';
    return true;
}

#endif
