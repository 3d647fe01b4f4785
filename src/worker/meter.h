/* The timer, and everything else that is measured while it runs. One per process. */
#ifndef WORKER_METER_H
#define WORKER_METER_H

#include "worker/protocol.h"

/* Call once, before any thread starts. */
void meter_open(const struct load *load);

void meter_reset(void);
/* Each does nothing if the meter is in that state already. */
void meter_start(void);
void meter_stop(void);
bool meter_running(void);
/* Timed nanoseconds up to `now`, a reading of clock_now. */
int64_t meter_elapsed(int64_t now);
/* Fills in what was measured since the reset. The meter must be stopped. */
void meter_read(struct epoch *epoch);

#endif
