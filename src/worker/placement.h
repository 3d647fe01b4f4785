/* Where a worker runs, and where its memory lies. Both change its speed by a percent or more, so
 * `cbench ab` makes them differ between epochs, but not between the sides of one. */
#ifndef WORKER_PLACEMENT_H
#define WORKER_PLACEMENT_H

#include <stddef.h>
#include <stdint.h>

/* Confines the calling thread to one CPU, or with -1 frees it again. */
void placement_pin(int cpu);
/* Moves it to that CPU, unless that is -1, and leaves it free. */
void placement_visit(int cpu);

/* The supervisor has turned the kernel's random addresses off, if it could; these draw them from
 * a seed instead. The first comes before the library is loaded, the second after. */
void placement_shift_mappings(uint64_t seed, size_t library_span);
void placement_align_heap(uint64_t seed);
/* How many bytes of stack to leave unused; at least 1. */
size_t placement_stack_gap(uint64_t seed);

#endif
