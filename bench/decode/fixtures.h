/* The files of testdata/decode, compiled in so that a benchmark runs from any directory. */
#ifndef DECODE_FIXTURES_H
#define DECODE_FIXTURES_H

#include <stddef.h>
#include <stdint.h>

struct fixture {
    const uint8_t *data;
    size_t size;
};

extern const struct fixture fixture_varints_2000;
extern const struct fixture fixture_remote_write_200;
extern const struct fixture fixture_remote_write_2000;

#endif
