#include "runner/paths.h"

#include "util/mem.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char *find(char **cache, const char *installed_dir, const char *name,
                        struct error *err)
{
    if (*cache)
        return *cache;
    char *home = realpath("/proc/self/exe", NULL);
    if (!home) {
        error_format(err, "cannot find %s: /proc is not mounted", name);
        return NULL;
    }
    *strrchr(home, '/') = '\0';
    const char *dirs[] = {".", installed_dir};
    for (size_t i = 0; i < COUNT_OF(dirs) && !*cache; i++) {
        char *path = xformat("%s/%s/%s", home, dirs[i], name);
        *cache = realpath(path, NULL);
        free(path);
    }
    if (!*cache)
        error_format(err, "cannot find %s in %s or %s/%s; reinstall cbench", name, home, home,
                     installed_dir);
    free(home);
    return *cache;
}

const char *paths_worker(struct error *err)
{
    static char *path;
    return find(&path, BIN_TO_LIBEXEC, "cbench-worker", err);
}

const char *paths_shim(struct error *err)
{
    static char *path;
    return find(&path, BIN_TO_LIB, "libbenchalloc.so", err);
}

char *paths_preloadable(const char *path)
{
    int fd = strpbrk(path, " :$") ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return fd < 0 ? xstrdup(path) : xformat("/proc/%d/fd/%d", (int)getpid(), fd);
}

const char *paths_preloadable_shim(struct error *err)
{
    static char *name;
    const char *path = paths_shim(err);
    if (path && !name)
        name = paths_preloadable(path);
    return name;
}
