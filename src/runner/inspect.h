/* What an ELF file says about how it will bind, read without loading it. */
#ifndef RUNNER_INSPECT_H
#define RUNNER_INSPECT_H

#include "util/error.h"
#include "util/intern.h"

#include <stdbool.h>

struct inspection {
    struct intern exports; /* functions */
    struct intern imports;
    strings needed;
    strings own_plt_calls;  /* its own functions that it reaches through symbol lookup */
    const char *plt_sample; /* one of those that it calls through the PLT, or NULL */
    char *interpreter;      /* the dynamic loader that a program asks for, or NULL */
    bool is_library;
    bool is_go;
    bool has_malloc; /* defines it, exported or not */
    bool has_new;
};

/* Fails for anything but an ELF file for this machine. Free the inspection either way. */
int inspect_file(const char *path, struct inspection *out, struct error *err);
void inspection_free(struct inspection *inspection);

bool inspection_exports(const struct inspection *inspection, const char *function);

#endif
