#include "runner/catalog.h"

#include "benchfmt/name.h"
#include "util/flags.h"

#include <string.h>
#include <unistd.h>

/* Constructors register in an order that link-time optimisation changes, so go by the source. */
static int by_source(const void *left, const void *right)
{
    const struct benchmark *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    if (order == 0)
        order = (a->line > b->line) - (a->line < b->line);
    return order ? order : (a->index < b->index) - (a->index > b->index);
}

static void name_benchmarks(struct library *library)
{
    struct bf_names names = {0};
    for (size_t i = 0; i < library->benchmarks.len; i++) {
        struct benchmark *benchmark = &library->benchmarks.at[i];
        const char *distinct = bf_names_claim(&names, benchmark->name);
        free(benchmark->name);
        benchmark->name = xstrdup(distinct);
    }
    bf_names_free(&names);
}

/* Symbolic links stay as they are, because $ORIGIN goes by the name that was opened. */
static char *absolute(const char *path)
{
    char *dir = path[0] == '/' ? NULL : getcwd(NULL, 0);
    while (dir && !strncmp(path, "./", 2))
        path += 2;
    char *whole = dir ? xformat("%s/%s", dir, path) : xstrdup(path);
    free(dir);
    return whole;
}

static int list(struct library *library, const struct worker_options *options, struct error *err)
{
    struct worker worker;
    stat(library->path, &library->file); /* the next step explains a failure */
    if (binding_plan(library->path, library->shown, &library->binding, err) != 0 ||
        worker_start(&worker, library, options, &library->benchmarks, err) != 0)
        return -1;
    worker_kill(&worker);
    if (!library->benchmarks.len)
        return error_set(err, "no benchmarks; define one with CBENCH(Name, b), and keep the symbol "
                              "cbench_entries_ exported");
    qsort(library->benchmarks.at, library->benchmarks.len, sizeof(struct benchmark), by_source);
    name_benchmarks(library);
    library->producers = producers_read(library->path);
    return 0;
}

int catalog_read(struct library *library, const char *argument,
                 const struct worker_options *options, struct error *err)
{
    *library = (struct library){.shown = argument, .path = absolute(argument)};
    bool truth;
    if (access(argument, F_OK) != 0 && flag_bool(argument, &truth, err) == 0)
        return error_set(err,
                         "%s: no such file; a boolean flag takes its value after `=`, as in "
                         "-benchmem=%s",
                         argument, argument);
    return list(library, options, err) == 0 ? 0 : error_set(err, "%s: %s", argument, err->text);
}
