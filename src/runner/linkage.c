#include "runner/linkage.h"

#include "runner/cli.h"
#include "runner/process.h"
#include "util/buf.h"
#include "util/prefix.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static bool is_runtime(const char *name)
{
    return starts_with_any(name,
                           (const char *const[]){"libc.so.", "libm.so.", "libgcc_s.so.",
                                                 "libstdc++.so.", "libc++.so.", "libc++abi.so.",
                                                 "libpthread.so.", "libdl.so.", "librt.so.", NULL});
}

static bool is_sanitizer(const char *name)
{
    return starts_with_any(name, (const char *const[]){"libasan.", "libhwasan.", "libtsan.",
                                                       "liblsan.", "libclang_rt.", NULL});
}

/* The loader's own list of where each dependency is, as `ldd` prints it. */
static bool ask_loader(const char *path, struct buf *listing)
{
    Dl_info loader;
    struct process process;
    struct error unused;
    int ends[2];
    if (!dladdr((void *)getauxval(AT_BASE), &loader) || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    struct process_spec spec = {.argv = (char *[]){(char *)loader.dli_fname, (char *)path, NULL},
                                .output_fd = ends[1],
                                .channel_fd = -1};
    VEC_PUSH(spec.env, xstrdup("LD_TRACE_LOADED_OBJECTS=1"));
    bool started = process_start(&process, &spec, &unused) == 0;
    close(ends[1]);
    if (started) {
        buf_read_fd(listing, ends[0]);
        process_reap(&process);
    }
    close(ends[0]);
    strings_free(&spec.env);
    return started;
}

/* Lines are "\tname => path (0x...)", "\tpath (0x...)" or "\tname => not found". A name without a
 * path is the kernel's vDSO, or a file that an empty search path found in the working directory. */
static char *path_in(char *line)
{
    char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
    char *file = arrow ? arrow + 4 : line + strspn(line, "\t");
    if (!address || address <= file)
        return NULL;
    address[-1] = '\0';
    if (strchr(file, '/'))
        return xstrdup(file);
    return access(file, F_OK) == 0 ? xformat("./%s", file) : NULL;
}

static void add_file(struct linkage *linkage, const char *path, bool behind_libc)
{
    struct error unused; /* loading the library will tell */
    struct dependency file = {.path = xstrdup(path), .behind_libc = behind_libc};
    if (inspect_file(path, &file.elf, &unused) != 0)
        linkage->complete = false;
    file.is_runtime = is_runtime(basename(path));
    file.is_sanitizer = is_sanitizer(basename(path)) && file.elf.has_malloc;
    VEC_PUSH(linkage->files, file);
}

/* A library that calls nothing in libc need not list it, but every program has it. */
static void add_libc(struct linkage *linkage)
{
    Dl_info libc;
    void *handle = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    if (handle && dladdr(dlsym(handle, "gnu_get_libc_version"), &libc))
        add_file(linkage, libc.dli_fname, false);
}

struct linkage linkage_read(const char *path)
{
    struct buf listing = {0};
    struct linkage linkage = {.complete = ask_loader(path, &listing)};
    if (!linkage.complete)
        cli_warn("cannot run the dynamic loader to check %s; libc may stand in for an allocator or "
                 "a function of its own",
                 path);
    bool past_libc = false;
    for (char *rest = listing.data, *line; (line = strsep(&rest, "\n"));) {
        if (strstr(line, " => not found"))
            linkage.complete = false;
        char *file = path_in(line);
        if (file && strcmp(basename(file), LD_SO) != 0) {
            add_file(&linkage, file, past_libc);
            past_libc |= !strcmp(basename(file), LIBC_SO);
        }
        free(file);
    }
    if (!past_libc)
        add_libc(&linkage);
    buf_free(&listing);
    return linkage;
}

void linkage_free(struct linkage *linkage)
{
    for (size_t i = 0; i < linkage->files.len; i++) {
        free(linkage->files.at[i].path);
        inspection_free(&linkage->files.at[i].elf);
    }
    free(linkage->files.at);
}

const struct dependency *linkage_find(const struct linkage *linkage, const char *name)
{
    for (size_t i = 0; i < linkage->files.len; i++)
        if (inspection_exports(&linkage->files.at[i].elf, name))
            return &linkage->files.at[i];
    return NULL;
}
