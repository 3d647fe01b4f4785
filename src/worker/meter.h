/* The timer, and everything else that is measured while it runs. One per process. */
#ifndef WORKER_METER_H
#define WORKER_METER_H

#include "worker/protocol.h"

/* Call once, before any thread starts. */
void meter_open(const struct load *load);

/* Bracket one loop. The meter begins stopped, at zero. */
void meter_begin(const struct plan *plan);
void meter_end(void);
/* Each does nothing if the meter is in that state already. */
void meter_start(void);
void meter_stop(void);
bool meter_running(void);
/* Timed nanoseconds up to `now`, a reading of clock_now. */
int64_t meter_elapsed(int64_t now);
/* Fills in what was measured in the latest loop. The meter must be stopped. */
void meter_read(struct epoch *epoch);
/* Answers CMD_DUMP. */
void meter_send_profiles(void);

#endif
