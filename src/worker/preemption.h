/* How much timed time the looping thread spent waiting for a CPU. */
#ifndef WORKER_PREEMPTION_H
#define WORKER_PREEMPTION_H

#include <stdbool.h>
#include <stdint.h>

void preemption_begin(void);
/* Call it at each start and stop of the timer, outside the timed stretch; `now` is a reading of
 * clock_now, and `timed` tells what kind of stretch ends there. */
void preemption_mark(int64_t now, bool timed);
int64_t preemption_lost_ns(void);

#endif
