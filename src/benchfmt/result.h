/* The result record: one line of Go's benchmark format, with the configuration that it stands
 * under. It is what every part of cbench hands to the next, and owns nothing that it points to. */
#ifndef BENCHFMT_RESULT_H
#define BENCHFMT_RESULT_H

#include <stddef.h>
#include <stdint.h>

#define BF_PREFIX "Benchmark"
#define BF_PREFIX_LEN (sizeof BF_PREFIX - 1)

struct bf_value {
    double value;
    const char *unit;
};

struct bf_config {
    const char *key, *value;
};

struct bf_result {
    const char *name; /* without the prefix; with the CPU suffix, if any */
    int64_t iterations;
    const struct bf_value *values;
    size_t value_count;
    const struct bf_config *config;
    size_t config_count;
    uint64_t config_stamp; /* if not 0, results with equal stamps have equal configurations */
};

#endif
