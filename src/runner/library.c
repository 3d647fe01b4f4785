#include "runner/library.h"

bool library_changed(const struct library *library)
{
    struct stat now;
    const struct stat *then = &library->file;
    return stat(library->path, &now) != 0 || now.st_ino != then->st_ino ||
           now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != then->st_mtim.tv_nsec;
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
    free(library->binding.versions);
    free(library->path);
    *library = (struct library){0};
}
