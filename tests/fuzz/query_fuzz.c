/* Any text as -filter, -table, -row, -col, -ignore and -threshold, a line for each. */
#include "pipeline.h"

#include <string.h>

static const char results[] = "goos: linux\npkg: a\n"
                              "BenchmarkA/n=1k/k=x-8 1 5 ns/op 0 allocs/op\n"
                              "BenchmarkA/n=2/é 1 6 ns/op 3 MB/s\n"
                              "pkg: b\n"
                              "BenchmarkB-2 1 7 ns/op 1 allocs/op\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct query query = QUERY_DEFAULTS;
    const char *threshold = "5%";
    const char **flags[] = {&query.filter, &query.table,  &query.row,
                            &query.column, &query.ignore, &threshold};
    char *text = xstrndup((const char *)data, size), *rest = text;
    for (size_t i = 0; i < COUNT_OF(flags) && rest; i++)
        *flags[i] = strsep(&rest, "\n");
    struct error err = {""};
    struct collection *collection = collection_new(&query, &err);
    if (collection) {
        pipeline_read(collection, "old", results, sizeof results - 1);
        pipeline_read(collection, "new", results, sizeof results - 1);
        pipeline_finish(collection, threshold);
    } else if (!*err.text) {
        abort();
    }
    free(text);
    return 0;
}
