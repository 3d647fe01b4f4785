/* The heap profile. Samples fall at exponential gaps along each thread's stream of bytes, and each
 * is weighted by the inverse of its chance. Every thread has its own table of sites. */
#ifndef PRELOAD_HEAP_H
#define PRELOAD_HEAP_H

#include "preload/dumper.h"
#include "preload/thread.h"

/* Mean bytes per sample; 1 for every allocation, 0 when there is no profile. */
extern int64_t heap_rate;

/* Samples have no frames until stack_prepare. */
void heap_start(int64_t rate);

/* Sets where the thread's next sample falls. */
void heap_draw(struct thread *thread);

/* The site of the caller's stack, or NULL when out of memory. Call it muted. */
struct site *heap_site(struct thread *thread);
/* Adds an allocation to the calling thread's counts and to one of its sites. A signal handler that
 * needs the two to agree calls heap_finish_sample first. */
void heap_count_sample(struct thread *thread, struct site *site, size_t size);
void heap_finish_sample(void);
/* Takes an allocation back from one of the calling thread's sites. */
void heap_uncount(struct site *site, size_t size);
/* On any site; `thread` is the calling one. `sign` is 1, or -1 to take it back. */
void heap_count_free(const struct thread *thread, struct site *site, size_t size, int sign);

bool heap_has_samples(void);
void heap_clear(void);
void heap_after_fork(void);
void heap_dump(struct dumper *dumper);

#endif
