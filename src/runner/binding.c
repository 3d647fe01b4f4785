#include "runner/binding.h"

#include "runner/cli.h"
#include "runner/inspect.h"
#include "runner/paths.h"
#include "runner/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static bool libc_defines(const char *name)
{
    static void *libc;
    if (!libc)
        libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    return libc && dlsym(libc, name);
}

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (!strncmp(text, *prefixes, strlen(*prefixes)))
            return true;
    return false;
}

static bool is_system_runtime(const char *name)
{
    return starts_with_any(basename(name),
                           (const char *const[]){"libc.so.", "libm.so.", "libgcc_s.so.",
                                                 "libstdc++.so.", "libc++.so.", "libc++abi.so.",
                                                 "libpthread.so.", "libdl.so.", "ld-linux", NULL});
}

static bool is_sanitizer(const char *name)
{
    return starts_with_any(basename(name), (const char *const[]){"libasan.", "libtsan.", "liblsan.",
                                                                 "libclang_rt.", NULL});
}

/* The loader's own list of where each dependency is, as `ldd` prints it. It runs none of them. */
static void list_dependencies(const char *path, struct buf *listing)
{
    Dl_info loader;
    struct process process;
    struct error unused;
    int ends[2];
    if (!dladdr((void *)getauxval(AT_BASE), &loader) || pipe2(ends, O_CLOEXEC) != 0)
        return;
    struct process_spec spec = {.argv = (char *[]){(char *)loader.dli_fname, (char *)path, NULL},
                                .output_fd = ends[1],
                                .channel_fd = -1};
    VEC_PUSH(spec.env, xstrdup("LD_TRACE_LOADED_OBJECTS=1"));
    VEC_PUSH(spec.env, xstrdup("LD_PRELOAD"));
    int status = process_start(&process, &spec, &unused);
    close(ends[1]);
    if (status == 0) {
        buf_read_fd(listing, ends[0]);
        process_reap(&process);
    }
    close(ends[0]);
    strings_free(&spec.env);
}

/* Lines are "\tname => path (0x...)" or "\tpath (0x...)". */
static strings find_dependencies(const char *path, const struct inspection *library)
{
    strings paths = {0};
    struct buf listing = {0};
    for (size_t i = 0; i < library->needed.len && !listing.data; i++)
        if (!is_system_runtime(library->needed.at[i]))
            list_dependencies(path, &listing);
    for (char *rest = listing.data, *line; (line = strsep(&rest, "\n"));) {
        char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
        char *file = arrow ? arrow + 4 : line + strspn(line, "\t");
        if (address && address > file && strchr(file, '/') && !is_system_runtime(file))
            VEC_PUSH(paths, xstrndup(file, (size_t)(address - 1 - file)));
    }
    buf_free(&listing);
    return paths;
}

static bool libc_would_displace(const struct inspection *dependency,
                                const struct inspection *library)
{
    if (inspection_exports(dependency, "malloc") || inspection_exports(dependency, "_Znwm"))
        return true;
    for (size_t i = 0; i < library->imports.keys.len; i++) {
        const char *name = library->imports.keys.at[i].data;
        if (inspection_exports(dependency, name) && libc_defines(name))
            return true;
    }
    return false;
}

static void plan_dependencies(const char *path, const char *shown, const struct inspection *library,
                              struct binding *out)
{
    strings paths = find_dependencies(path, library);
    for (size_t i = 0; i < paths.len; i++) {
        struct inspection dependency;
        struct error unused; /* loading the library will tell */
        if (inspect_file(paths.at[i], &dependency, &unused) == 0 &&
            libc_would_displace(&dependency, library))
            VEC_PUSH(out->preload, paths_preloadable(paths.at[i]));
        if (is_sanitizer(paths.at[i]) && dependency.has_malloc) {
            out->countable = false;
            cli_warn("%s is built with a sanitizer: its times mean little, and its allocations "
                     "cannot be counted",
                     shown);
        }
        inspection_free(&dependency);
    }
    strings_free(&paths);
}

static int check_own_calls(const char *shown, const struct inspection *library, bool preloaded,
                           struct error *err)
{
    for (size_t i = 0; i < library->own_plt_calls.len && !preloaded; i++)
        if (libc_defines(library->own_plt_calls.at[i]))
            return error_set(err,
                             "libc's %s would be measured in place of the library's own; "
                             "link with -Wl,-Bsymbolic-functions",
                             library->own_plt_calls.at[i]);
    if (library->plt_sample)
        cli_warn("%s calls its own functions (%s, for one) through the PLT, which is slower than "
                 "in a program; build with -fno-semantic-interposition -Wl,-Bsymbolic-functions",
                 shown, library->plt_sample);
    return 0;
}

static int plan(const char *path, const char *shown, const struct inspection *library,
                struct binding *out, struct error *err)
{
    if (!library->is_library)
        return error_set(err, "not a shared library; build one with `cc -shared -fPIC`, or time a "
                              "program with `cbench exec`");
    out->countable = !library->has_malloc;
    if (library->has_malloc)
        cli_warn("%s has its own malloc, so its allocations cannot be counted; link the allocator "
                 "as a shared library to count them",
                 shown);
    else if (library->has_new)
        cli_warn("%s has its own operator new; only what that takes from malloc is counted", shown);
    plan_dependencies(path, shown, library, out);

    /* Its own allocator must also serve libc and libstdc++, which hand it blocks to free. */
    const char *user = getenv("LD_PRELOAD");
    bool rivals = out->preload.len || (user && *user);
    bool first = (inspection_exports(library, "malloc") && inspection_exports(library, "free")) ||
                 (inspection_exports(library, "_Znwm") && rivals);
    if (first) {
        VEC_PUSH(out->preload, NULL);
        memmove(out->preload.at + 1, out->preload.at, (out->preload.len - 1) * sizeof(char *));
        out->preload.at[0] = paths_preloadable(path);
    }
    out->own_allocator = first;
    return check_own_calls(shown, library, first, err);
}

int binding_plan(const char *path, const char *shown, struct binding *out, struct error *err)
{
    struct inspection library;
    int status = inspect_file(path, &library, err);
    if (status == 0)
        status = plan(path, shown, &library, out, err);
    inspection_free(&library);
    return status;
}
