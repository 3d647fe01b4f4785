/* The slow path of the hooks: a thread's first call, and blocks that are followed to their free. */
#ifndef PRELOAD_TRACKER_H
#define PRELOAD_TRACKER_H

#include "preload/live.h"
#include "preload/thread.h"

/* Counts the allocation if it succeeded, records it if need be, and returns the block. */
void *tracker_alloc(void *block, size_t size);
/* Corrects the size of this thread's latest allocation. */
void tracker_resize_last(size_t counted, size_t asked);
/* Drops the block's record, if it has one; `record`, which may be NULL, receives it. */
bool tracker_free(void *block, struct live_block *record);
/* Undoes tracker_free, for a realloc that failed. */
void tracker_restore(const struct live_block *record);

/* Sets a slot's thresholds to suit what is being tracked. */
void tracker_adopt(struct thread *thread);
void tracker_after_fork(void);

/* See struct control. */
void tracker_track_peak(void);
void tracker_reset(void);
void tracker_set_recording(bool on);
uint64_t tracker_peak(void);

#endif
