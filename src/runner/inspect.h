/* What an ELF file says about how it will bind, read without loading it. */
#ifndef RUNNER_INSPECT_H
#define RUNNER_INSPECT_H

#include "util/error.h"
#include "util/intern.h"

#include <stdbool.h>

struct inspection {
    size_t span;           /* of a library in memory */
    struct intern exports; /* functions and variables, of every version */
    struct intern strong;  /* the exports that are not weak, as inline functions are */
    struct intern imports;
    strings own_functions;  /* those that it reaches through symbol lookup */
    strings own_variables;  /* likewise */
    const char *plt_sample; /* an own function that it calls through the PLT, or NULL */
    char *interpreter;      /* the dynamic loader that a program asks for, or NULL */
    bool is_library;
    bool is_go;
    bool has_malloc; /* defines it, exported or not, or holds a well-known allocator */
    bool has_new;
    bool has_cxx_runtime; /* holds libstdc++ or libc++abi, whose new calls malloc */
};

/* Fails for anything but an ELF file for this machine. Free the inspection either way. */
int inspect_file(const char *path, struct inspection *out, struct error *err);
void inspection_free(struct inspection *inspection);

/* FILE_NONE: no regular file that can be read. */
enum file_kind { FILE_NONE, FILE_ELF, FILE_GZIP, FILE_OTHER };
enum file_kind inspect_kind(const char *path);
/* Fails if the path is that of an ELF file, which an output must not replace. */
int inspect_check_overwrite(const char *path, struct error *err);

bool inspection_exports(const struct inspection *inspection, const char *name);
bool inspection_imports(const struct inspection *inspection, const char *name);

#endif
