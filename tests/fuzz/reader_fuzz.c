/* Any bytes as result files. A byte 1 ends the first of two. */
#include "pipeline.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct query queries[] = {QUERY_DEFAULTS,
                                           {"pkg", ".name,/n@num", ".file /k", "goos", "*"}};
    const uint8_t *cut = size ? memchr(data, 1, size) : NULL;
    size_t first = cut ? (size_t)(cut - data) : size;
    struct error err;
    struct collection *collection = collection_new(&queries[size % COUNT_OF(queries)], &err);
    pipeline_read(collection, "old", data, first);
    if (cut)
        pipeline_read(collection, "new", cut + 1, size - first - 1);
    pipeline_finish(collection, "5%,allocs/op=0");
    return 0;
}
