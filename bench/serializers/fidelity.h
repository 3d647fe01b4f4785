/* Compares what was decoded with what was encoded, field by field. */
#ifndef SERIALIZERS_FIDELITY_H
#define SERIALIZERS_FIDELITY_H

#include "type.h"

struct fidelity {
    size_t fields, wrong;
    char first_wrong[96]; /* a path, such as .batch[3].meta.region */
};

/* Makes every field of `copy` differ from the original, so that one left unwritten is wrong. */
void fidelity_poison(const struct type *type, const void *original, void *copy);

struct fidelity fidelity_check(const struct type *type, const void *original, const void *copy);

#endif
