/* Writes raw dumps for the pprof tests, as the shim would. */
#ifndef CBENCH_TESTS_DUMP_BUILDER_H
#define CBENCH_TESTS_DUMP_BUILDER_H

#include "pprof/dump.h"
#include "util/buf.h"

#include <string.h>

#define FRAME(module, address) ((uint64_t)(module) << DUMP_MODULE_SHIFT | (address))

enum { CODE_START = 0x1000, CODE_LIMIT = 0x9000 };

static inline void put_record(struct buf *out, uint32_t type, const void *head, size_t head_len,
                              const void *tail, size_t tail_len)
{
    size_t padding = -tail_len % 8;
    struct dump_record record = {type, (uint32_t)(head_len + tail_len + padding)};
    buf_add(out, &record, sizeof record);
    buf_add(out, head, head_len);
    buf_add(out, tail, tail_len);
    buf_add(out, (char[8]){0}, padding);
}

static inline void put_begin(struct buf *out, struct dump_begin begin)
{
    put_record(out, DUMP_BEGIN, &begin, sizeof begin, NULL, 0);
}

/* Module 1 is the program. A `build` of 0 leaves out the build id. */
static inline void put_module(struct buf *out, uint64_t id, const char *path, uint64_t bias,
                              uint8_t build)
{
    struct dump_module module = {.id = id,
                                 .bias = bias,
                                 .start = bias + CODE_START,
                                 .limit = bias + CODE_LIMIT,
                                 .file_offset = CODE_START,
                                 .is_program = id == 1,
                                 .build_id_len = build ? 2 : 0,
                                 .build_id = {0xab, build}};
    put_record(out, DUMP_MODULE, &module, sizeof module, path, strlen(path) + 1);
}

/* All four values are `value`. */
static inline void put_stack(struct buf *out, double value, const uint64_t *frames, size_t depth)
{
    struct dump_stack stack = {{value, value, value, value}};
    put_record(out, DUMP_STACK, &stack, sizeof stack, frames, depth * sizeof *frames);
}

#define PUT_STACK(out, value, ...)                                                                 \
    put_stack(out, value, (uint64_t[]){__VA_ARGS__},                                               \
              sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static inline void put_end(struct buf *out)
{
    put_record(out, DUMP_END, NULL, 0, NULL, 0);
}

#endif
