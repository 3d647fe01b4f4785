/* Where readers and converters deliver what they find. Nothing passed outlives the call. */
#ifndef BENCHFMT_SINK_H
#define BENCHFMT_SINK_H

#include "benchfmt/result.h"

enum bf_remark {
    BF_ERROR,   /* something was lost */
    BF_WARNING, /* worth saying, and no more */
    BF_FAILED,  /* the input records a failure; the text is a benchmark's name, or "" for the run */
    BF_FACT,    /* "key: value", from a comment on how the run was made */
};

struct bf_sink {
    void *context;
    void (*result)(void *context, const struct bf_result *result, size_t line);
    /* From a `Unit` line. */
    void (*unit)(void *context, const char *unit, const char *key, const char *value, size_t line);
    /* `line` is 0 where there is none. */
    void (*remark)(void *context, enum bf_remark kind, const char *text, size_t line);
};

#endif
