/* Building and encoding Remote Write requests. These functions abort when memory runs out. */
#ifndef DECODE_GENERATE_BATCH_H
#define DECODE_GENERATE_BATCH_H

#include "remote_write.h"

/* The workload's request of `series` series, a multiple of 20; remote_write_free releases it. */
rw_request *batch_build(unsigned series);

/* Each returns a buffer for the caller to free: a Snappy block, and a whole request body. */
uint8_t *batch_compress(const uint8_t *raw, size_t raw_size, size_t *size);
uint8_t *batch_encode(const rw_request *request, size_t *size);

#endif
