/* The slow path of the hooks: a thread's first call, heap samples, and following blocks to their
 * free. */
#ifndef PRELOAD_TRACKER_H
#define PRELOAD_TRACKER_H

#include "preload/live.h"
#include "preload/thread.h"

/* Counts the allocation if it succeeded, records it if need be, and returns the block. */
void *tracker_alloc(void *block, size_t size, uintptr_t caller);
/* Replaces this thread's latest allocation, of `counted` bytes, with the one that it served. */
void tracker_recount(size_t counted, void *block, size_t size);
/* Drops the block's record, if it has one; `record`, which may be NULL, receives it. */
bool tracker_free(void *block, struct live_block *record);
/* Undoes tracker_free, for a realloc that failed. */
void tracker_restore(const struct live_block *record);

/* Sets a slot's thresholds to suit what is being tracked. */
void tracker_adopt(struct thread *thread);
void tracker_adopt_all(void);
void tracker_after_fork(void);

/* A thread that is allocating meanwhile may see the change late. */
void tracker_track_peak(void);
void tracker_sample(int64_t rate);

/* While it is on, other threads wait in their next allocation. Call it muted. */
void tracker_hold(bool on);

enum { RECORD_PEAK = 1, RECORD_SAMPLES = 2 };
/* Which of the two new allocations go into. Frees always count. */
void tracker_record(unsigned what);
/* Blocks that are live now will not count in the peak, or in the profile, when they are freed. */
void tracker_new_peak(void);
void tracker_new_profile(void);

uint64_t tracker_peak(void);
/* Whether any record was lost for want of memory. */
bool tracker_lost_any(void);

#endif
