/* Checksums of decoded values, for comparing decoders. docs/workloads.md defines them. */
#ifndef DECODE_CHECKSUM_H
#define DECODE_CHECKSUM_H

#include "remote_write.h"

struct request_counts {
    size_t symbols, series, labels, samples, histograms, exemplars;
};

uint64_t checksum_varints(const uint64_t *values, size_t count);
uint64_t checksum_request(const rw_request *request);
struct request_counts count_request(const rw_request *request);

#endif
