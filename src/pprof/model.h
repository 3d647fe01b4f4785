/* The inside of a profile: stacks merged over processes, with no names yet. */
#ifndef PPROF_MODEL_H
#define PPROF_MODEL_H

#include "pprof/elf_file.h"
#include "pprof/profile.h"
#include "util/intern.h"

#include <stdbool.h>

enum { SAMPLE_VALUES = 4 };

/* One build of one file. Addresses are the file's own, as nm shows them. */
struct model_file {
    char *path;
    struct build_id build_id;
    uint64_t start, limit, file_offset;
    uint64_t bias; /* in the first process that had it */
    bool is_program, is_hidden;
};

struct model_place {
    uint64_t file; /* an index into files, or INTERN_NONE */
    uint64_t address;
};

struct sample_values {
    double at[SAMPLE_VALUES];
};

/* Sums by key. A key is an array of uint32_t: a label (its number + 1, or 0), then frames. */
struct sample_table {
    struct intern keys;
    VEC(struct sample_values) values;
};

struct profile {
    enum dump_kind kind;
    int64_t period, time_ns, duration_ns;
    char *main_path;
    struct intern hidden_paths;
    struct intern file_keys; /* numbered as files are */
    VEC(struct model_file) files;
    struct intern places;        /* of struct model_place */
    struct intern labels;        /* a key, a NUL, a value */
    struct sample_table samples; /* frames are numbers of places */
};

void sample_table_add(struct sample_table *table, const uint32_t *key, size_t words,
                      const double values[SAMPLE_VALUES]);
void sample_table_free(struct sample_table *table);

#endif
