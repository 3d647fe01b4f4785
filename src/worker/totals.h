/* Tells when cbench_set_bytes was given the bytes of all iterations, as Google Benchmark's
 * SetBytesProcessed is. */
#ifndef WORKER_TOTALS_H
#define WORKER_TOTALS_H

#include "worker/protocol.h"

/* For bytes that were set after the loop. `before` is the function's previous call, or zeroed. */
bool totals_suspected(const struct epoch *now, const struct epoch *before);

#endif
