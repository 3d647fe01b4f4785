/* cJSON: a tree each way, and no streams. */
#include <cJSON.h>

#include "codec.h"

static cJSON *build(const struct type *type, const void *at)
{
    switch (type->kind) {
    case KIND_BOOL:
        return cJSON_CreateBool(*(const bool *)at);
    case KIND_INT32:
    case KIND_INT64:
        return cJSON_CreateNumber((double)load_integer(type, at));
    case KIND_DOUBLE:
        return cJSON_CreateNumber(*(const double *)at);
    case KIND_TEXT:
        return cJSON_CreateStringReference(at);
    default:
        break;
    }
    cJSON *node = type->kind == KIND_LIST ? cJSON_CreateArray() : cJSON_CreateObject();
    for (size_t i = 0; node && i < type->count; i++) {
        cJSON *child = build(child_type(type, i), child_at(type, at, i));
        if (type->kind == KIND_LIST ? !cJSON_AddItemToArray(node, child)
                                    : !cJSON_AddItemToObjectCS(node, type->fields[i].name, child)) {
            cJSON_Delete(node);
            return NULL;
        }
    }
    return node;
}

static bool extract(const cJSON *node, const struct type *type, void *at)
{
    switch (type->kind) {
    case KIND_BOOL:
        return cJSON_IsBool(node) && store_bool(type, at, cJSON_IsTrue(node));
    case KIND_INT32:
    case KIND_INT64:
        return cJSON_IsNumber(node) && store_integer(type, at, (int64_t)node->valuedouble);
    case KIND_DOUBLE:
        return cJSON_IsNumber(node) && store_double(type, at, node->valuedouble);
    case KIND_TEXT:
        return cJSON_IsString(node) &&
               store_text(type, at, node->valuestring, strlen(node->valuestring));
    default:
        break;
    }
    bool list = type->kind == KIND_LIST;
    if (list ? !cJSON_IsArray(node) : !cJSON_IsObject(node))
        return false;
    size_t seen = 0;
    for (const cJSON *child = node->child; child; child = child->next, seen++) {
        size_t i = list ? seen : find_field(type, child->string, strlen(child->string));
        if (i >= type->count || !extract(child, child_type(type, i), child_at(type, at, i)))
            return false;
    }
    return seen == type->count;
}

static bool encode(const struct job *job, const void *values, struct buffer *out)
{
    cJSON *root = build(job->type, values);
    bool ok = root && cJSON_PrintPreallocated(root, out->data, (int)out->capacity, false);
    out->size = ok ? strlen(out->data) : 0;
    cJSON_Delete(root);
    return ok;
}

static bool decode(const struct job *job, const struct buffer *in, void *values)
{
    cJSON *root = cJSON_ParseWithLength(in->data, in->size);
    bool ok = root && extract(root, job->type, values);
    cJSON_Delete(root);
    return ok;
}

const struct codec cjson_codec = {
    .name = "cjson", .format = "json", .encode = encode, .decode = decode};
