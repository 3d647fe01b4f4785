#include "runner/scratch.h"

#include "util/mem.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

char *scratch_make(struct error *err)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *real = realpath(parent, NULL);
    char *path = real ? xformat("%s/cbench-XXXXXX", real) : NULL;
    if (!path || !mkdtemp(path)) {
        error_format(err, "cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
        free(path);
        path = NULL;
    }
    free(real);
    return path;
}

static int remove_one(const char *path, const struct stat *info, int type, struct FTW *place)
{
    (void)info, (void)type, (void)place;
    remove(path);
    return 0;
}

void scratch_remove(const char *path)
{
    nftw(path, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}
