#include "runner/binding.h"

#include "runner/cli.h"
#include "runner/countable.h"
#include "runner/linkage.h"
#include "runner/paths.h"
#include "util/system_folder.h"

#include <gnu/lib-names.h>
#include <gnu/libc-version.h>
#include <string.h>

/* Its symbol table, and not dlsym, which misses old names such as `step` that still bind. */
static bool libc_defines(const struct linkage *linkage, const char *name)
{
    for (size_t i = 0; i < linkage->files.len; i++)
        if (!strcmp(basename(linkage->files.at[i].path), LIBC_SO))
            return inspection_exports(&linkage->files.at[i].elf, name);
    return false;
}

static bool has_sanitizer(const struct linkage *linkage)
{
    for (size_t i = 0; i < linkage->files.len; i++)
        if (linkage->files.at[i].is_sanitizer)
            return true;
    return false;
}

/* An allocator is preloaded wherever it stands: its thread-local storage may not fit later. */
static bool must_be_preloaded(const struct dependency *file, const struct linkage *linkage)
{
    if (file->is_runtime)
        return false;
    if (file->behind_libc)
        return inspection_exports(&file->elf, "malloc");
    for (size_t i = 0; i < file->elf.exports.keys.len; i++)
        if (libc_defines(linkage, file->elf.exports.keys.at[i].data))
            return true;
    return false;
}

/* All or none: one preloaded file would bring in its own dependencies, from the system's folders
 * rather than the library's rpath, and they would come before the rest in symbol lookup. */
static bool preloads_dependencies(const struct linkage *linkage)
{
    const char *user = getenv("LD_PRELOAD");
    bool wanted = user && *user;
    for (size_t i = 0; i < linkage->files.len && !wanted; i++)
        wanted = must_be_preloaded(&linkage->files.at[i], linkage);
    return wanted;
}

/* Whether a dependency defines or uses a name that, in a program, would be the library's. */
static bool shares_a_name(const struct inspection *library, const struct linkage *linkage)
{
    /* Every file that includes cbench.h has this list, and the benchmarks join the first one. */
    if (linkage_find(linkage, "cbench_entries_"))
        return true;
    for (size_t i = 0; i < library->strong.keys.len; i++) {
        const char *name = library->strong.keys.at[i].data;
        if (libc_defines(linkage, name))
            continue;
        for (size_t j = 0; j < linkage->files.len; j++)
            if (inspection_exports(&linkage->files.at[j].elf, name) ||
                inspection_imports(&linkage->files.at[j].elf, name))
                return true;
    }
    return false;
}

/* The library itself is preloaded only when it must be, since its constructors then run before the
 * worker can report on them. A sanitizer insists on coming first. */
static void plan_preloads(const char *path, const struct inspection *library,
                          const struct linkage *linkage, struct binding *out)
{
    /* Its own malloc must also serve libc and libstdc++, which hand it blocks to free. */
    bool allocator = inspection_exports(library, "malloc") && inspection_exports(library, "free");
    if (!linkage->complete || !(allocator || preloads_dependencies(linkage)))
        return;
    bool itself = allocator || shares_a_name(library, linkage);
    out->own_allocator = itself && !has_sanitizer(linkage);
    if (out->own_allocator)
        VEC_PUSH(out->preload, paths_preloadable(path));
    for (size_t i = 0; i < linkage->files.len; i++) {
        VEC_PUSH(out->preload, paths_preloadable(linkage->files.at[i].path));
        if (itself && linkage->files.at[i].is_sanitizer)
            VEC_PUSH(out->preload, paths_preloadable(path));
    }
}

/* Preloading the library would cure these too, but then the worker would call its `read`. */
static int check_libc_names(const struct inspection *library, const struct linkage *linkage,
                            struct error *err)
{
    for (size_t i = 0; i < library->own_functions.len; i++)
        if (libc_defines(linkage, library->own_functions.at[i]))
            return error_set(err,
                             "libc's %s would be measured in place of the library's own; "
                             "link with -Wl,-Bsymbolic-functions",
                             library->own_functions.at[i]);
    for (size_t i = 0; i < library->own_variables.len; i++)
        if (libc_defines(linkage, library->own_variables.at[i]))
            return error_set(err,
                             "libc's %s would be used in place of the library's own variable; "
                             "make it static, or link with -Wl,-Bsymbolic",
                             library->own_variables.at[i]);
    return 0;
}

static bool is_new_or_delete(const char *name)
{
    return !strncmp(name, "_Znwm", 5) || !strncmp(name, "_Znam", 5) ||
           !strncmp(name, "_ZdlPv", 6) || !strncmp(name, "_ZdaPv", 6);
}

/* The shim's hooks would satisfy the loader, and then have nothing to call. */
static int check_runtimes(const struct inspection *library, const struct linkage *linkage,
                          struct error *err)
{
    for (size_t i = 0; i < library->imports.keys.len; i++) {
        const char *name = library->imports.keys.at[i].data;
        if (is_new_or_delete(name) && !linkage_find(linkage, "_Znwm") &&
            !linkage_find(linkage, name))
            return error_set(err, "undefined symbol: %s; link with c++, not cc", name);
        if (!strcmp(name, "__asan_init") && !linkage_find(linkage, name))
            return error_set(err, "built with AddressSanitizer but not linked to it; link with "
                                  "-fsanitize=address, and with -shared-libasan under clang");
    }
    return 0;
}

static char *list_versions(const struct linkage *linkage)
{
    struct buf list = {0};
    buf_printf(&list, "glibc %s", gnu_get_libc_version());
    for (size_t i = 0; i < linkage->files.len; i++) {
        char *real =
            linkage->files.at[i].is_runtime ? NULL : realpath(linkage->files.at[i].path, NULL);
        if (real)
            buf_printf(&list, ", %s", basename(real));
        free(real);
    }
    return buf_take(&list);
}

static strings list_private_files(const struct linkage *linkage)
{
    const char *preloads = getenv("LD_PRELOAD");
    strings files = {0};
    for (size_t i = 0; i < linkage->files.len; i++) {
        const struct dependency *file = &linkage->files.at[i];
        if (file->is_runtime || file->is_sanitizer ||
            (preloads && strstr(preloads, basename(file->path))))
            continue;
        char *real = realpath(file->path, NULL);
        if (real && !is_in_system_folder(real))
            VEC_PUSH(files, real);
        else
            free(real);
    }
    return files;
}

static int plan(const char *path, const char *shown, const struct inspection *library,
                const struct linkage *linkage, struct binding *out, struct error *err)
{
    plan_preloads(path, library, linkage, out);
    out->span = library->span;
    out->versions = list_versions(linkage);
    out->private_files = list_private_files(linkage);
    if (linkage->complete && check_runtimes(library, linkage, err) != 0)
        return -1;
    if (linkage->complete && !out->own_allocator && check_libc_names(library, linkage, err) != 0)
        return -1;
    out->countable = countable_check(shown, library, linkage);
    if (library->plt_sample)
        cli_warn("%s calls its own functions (%s, for one) through the PLT, which is slower than "
                 "in a program; build with -fno-semantic-interposition -Wl,-Bsymbolic-functions",
                 shown, library->plt_sample);
    return 0;
}

int binding_plan(const char *path, const char *shown, struct binding *out, struct error *err)
{
    struct inspection library;
    int status = inspect_file(path, &library, err);
    if (status == 0 && !library.is_library)
        status = error_set(err, "not a shared library; build one with `cc -shared -fPIC`, or time "
                                "a program with `cbench exec`");
    if (status == 0) {
        struct linkage linkage = linkage_read(path);
        status = plan(path, shown, &library, &linkage, out, err);
        linkage_free(&linkage);
    }
    inspection_free(&library);
    return status;
}
