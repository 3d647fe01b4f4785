/* Looks up what testdata/decode/manifest.txt says about a fixture. */
#ifndef CBENCH_TESTS_DECODE_MANIFEST_H
#define CBENCH_TESTS_DECODE_MANIFEST_H

#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline uint64_t manifest_value(const char *fixture, const char *key)
{
    char line[512], field[64];
    snprintf(field, sizeof field, " %s=", key);
    FILE *manifest = fopen(TESTDATA "/decode/manifest.txt", "r");
    assert_non_null(manifest);
    const char *found = NULL;
    while (!found && fgets(line, sizeof line, manifest))
        if (strncmp(line, fixture, strlen(fixture)) == 0)
            found = strstr(line, field);
    fclose(manifest);
    assert_non_null(found);
    return strtoull(found + strlen(field), NULL, 0);
}

#endif
