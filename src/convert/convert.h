/* Results in any format that cbench knows, Go's included, delivered as result records. */
#ifndef CONVERT_CONVERT_H
#define CONVERT_CONVERT_H

#include "benchfmt/sink.h"
#include "benchfmt/source.h"

enum convert_format {
    CONVERT_DETECT,
    CONVERT_GO,
    CONVERT_CRITERION,
    CONVERT_LIBTEST,
    CONVERT_GOOGLE,
    CONVERT_CATCH2,
    CONVERT_HYPERFINE,
};

struct convert_options {
    enum convert_format from;
    const char *baseline; /* which of Criterion's saved runs to read */
    int64_t epochs;       /* results for each Criterion benchmark; 0 for one per sample */
    int64_t cpu;          /* above 1, the suffix of foreign names */
};

#define CONVERT_DEFAULTS ((struct convert_options){.baseline = "new", .epochs = 6})

/* For callers to say of an input that delivered nothing. */
#define CONVERT_NO_RESULTS                                                                         \
    "no benchmark results; they are lines such as `BenchmarkName 100 12.3 ns/op`, "                \
    "or in a format that `cbench help convert` lists"

/* Reads a file, a Criterion folder or `-`. Go's format and libtest's stream. A bad row is a remark,
 * and reading goes on; a failure may follow good results. The error does not name `path`. */
int convert_path(const char *path, const struct convert_options *options,
                 const struct bf_sink *sink, struct error *err);
/* The same, from a source of which nothing has been taken. */
int convert_source(struct bf_source *source, const struct convert_options *options,
                   const struct bf_sink *sink, struct error *err);

#endif
