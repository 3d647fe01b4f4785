#include "runner/library.h"

#include "runner/doubts.h"

#include <string.h>

bool library_changed(const struct library *library)
{
    struct stat now;
    const struct stat *then = &library->file;
    return stat(library->path, &now) != 0 || now.st_ino != then->st_ino ||
           now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != then->st_mtim.tv_nsec;
}

static bool holds_benchmarks(const struct library *library, const char *source)
{
    for (size_t i = 0; i < library->benchmarks.len; i++)
        if (!strcmp(basename(library->benchmarks.at[i].file), source))
            return true;
    return false;
}

/* A file with benchmarks speaks for itself, through cbench.h. The others may be hundreds. */
void library_doubt_build(const struct library *library)
{
    for (size_t i = 0; i < library->benchmarks.len; i++)
        if (!library->benchmarks.at[i].optimized)
            doubts_raise("%s: %s was compiled without optimisation; add -O2", library->shown,
                         basename(library->benchmarks.at[i].file));
    const struct intern *sources = &library->producers.unoptimised;
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < sources->keys.len; i++)
        if (!holds_benchmarks(library, sources->keys.at[i].data) && !count++)
            first = sources->keys.at[i].data;
    if (count == 1)
        doubts_raise("%s: %s was compiled without optimisation; add -O2", library->shown, first);
    else if (count)
        doubts_raise("%s: %s and %zu more were compiled without optimisation; add -O2",
                     library->shown, first, count - 1);
}

void library_free(struct library *library)
{
    for (size_t i = 0; i < library->benchmarks.len; i++) {
        free(library->benchmarks.at[i].name);
        free(library->benchmarks.at[i].file);
        free(library->benchmarks.at[i].compiler);
    }
    free(library->benchmarks.at);
    strings_free(&library->binding.preload);
    strings_free(&library->binding.private_files);
    free(library->binding.versions);
    producers_free(&library->producers);
    free(library->path);
    *library = (struct library){0};
}
