#include "fidelity.h"

#include <math.h>
#include <stdio.h>

/* cJSON prints 15 digits whenever they come within a bit or two of the value. */
#define DOUBLE_TOLERANCE 1e-15

void fidelity_poison(const struct type *type, const void *original, void *copy)
{
    for (size_t i = 0; i < type->size; i++)
        ((unsigned char *)copy)[i] = ~((const unsigned char *)original)[i];
}

static bool same(const struct type *type, const void *original, const void *copy)
{
    if (type->kind == KIND_TEXT)
        return strncmp(original, copy, TEXT_SIZE) == 0;
    if (type->kind != KIND_DOUBLE)
        return memcmp(original, copy, type->size) == 0;
    double expected = *(const double *)original;
    return fabs(*(const double *)copy - expected) <= fabs(expected) * DOUBLE_TOLERANCE;
}

static void compare(const struct type *type, const void *original, const void *copy,
                    const char *path, struct fidelity *result)
{
    if (type->kind != KIND_LIST && type->kind != KIND_RECORD) {
        result->fields++;
        if (!same(type, original, copy) && result->wrong++ == 0)
            snprintf(result->first_wrong, sizeof result->first_wrong, "%s", path);
        return;
    }
    for (size_t i = 0; i < type->count; i++) {
        char below[sizeof result->first_wrong];
        if (type->kind == KIND_LIST)
            snprintf(below, sizeof below, "%.64s[%zu]", path, i);
        else
            snprintf(below, sizeof below, "%.64s.%s", path, type->fields[i].name);
        compare(child_type(type, i), child_at(type, original, i), child_at(type, copy, i), below,
                result);
    }
}

struct fidelity fidelity_check(const struct type *type, const void *original, const void *copy)
{
    struct fidelity result = {0};
    compare(type, original, copy, "", &result);
    return result;
}
