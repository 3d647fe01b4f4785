/* The checksum of docs/workloads.md, over the arena decoder's types. */
#ifndef DECODE_ARENA_CHECKSUM_H
#define DECODE_ARENA_CHECKSUM_H

#include "request.h"

uint64_t ar_request_checksum(const struct ar_request *request);

#endif
