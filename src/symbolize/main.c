/* cbench-symbolize FILE: turns the raw heap dump on stdin into a profile. The shim starts it, so
 * that libdw never runs in the measured program. */
#include "pprof/profile.h"
#include "util/buf.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int convert(const char *path, strings *warnings, struct error *err)
{
    struct buf dump = {0};
    struct profile *profile = profile_new(DUMP_HEAP, 1);
    int status = buf_read_fd(&dump, STDIN_FILENO);
    if (status != 0)
        error_format(err, "cannot read the dump for %s: %s", path, strerror(errno));
    else if ((status = profile_add_dumps(profile, dump.data, dump.len, NULL, NULL, err)) != 0)
        error_format(err, "cannot write %s: %s", path, err->text);
    buf_free(&dump);
    if (status == 0)
        status = profile_write(profile, path, warnings, err);
    profile_free(profile);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("cbench-symbolize is started by libbenchalloc.so, and is of no use by itself\n",
              stderr);
        return 2;
    }
    strings warnings = {0};
    struct error err;
    int status = convert(argv[1], &warnings, &err);
    if (status != 0)
        fprintf(stderr, "benchalloc: warning: %s\n", err.text);
    for (size_t i = 0; i < warnings.len && status == 0; i++)
        fprintf(stderr, "benchalloc: warning: %s\n", warnings.at[i]);
    strings_free(&warnings);
    return status != 0;
}
