/* How cbench's worker drives the shim. Private: the two are built and installed together. */
#ifndef PRELOAD_CONTROL_H
#define PRELOAD_CONTROL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CONTROL_SYMBOL "benchalloc_control_1"
/* Set in a worker's environment: the shim then takes its settings from here, and reports nothing.
 */
#define CONTROL_VARIABLE "BENCHALLOC_WORKER"

struct control_counts {
    uint64_t allocs, bytes, frees;
};

enum { CONTROL_DEFAULT_RATE = 512 << 10, CONTROL_LARGEST_RATE = 1 << 30 };

enum {
    CONTROL_LOST_SAMPLES = 1, /* for want of memory */
    CONTROL_NO_TICKS = 2,
};

typedef void control_sink(void *context, const void *bytes, size_t len);

struct control {
    /* Totals over all threads, dead ones included. False if some went uncounted. */
    bool (*read)(struct control_counts *counts);
    /* Hides the calling thread's allocations until unmute gets the token. Pairs nest. */
    void *(*mute)(void);
    void (*unmute)(void *token);

    /* These three come before any benchmark runs. Two return NULL, or what is wrong. */
    void (*track_peak)(void);
    const char *(*profile_heap)(int64_t bytes_per_sample);
    const char *(*profile_cpu)(int64_t hertz);

    /* Bracket a timed loop. It starts a new peak, and is added to the profiles if so asked. */
    void (*begin_loop)(bool profiled);
    void (*end_loop)(void);
    /* Within a loop: off while its timer is stopped. */
    void (*set_recording)(bool on);
    uint64_t (*peak)(void);

    void (*clear_profiles)(void);
    /* Writes a raw dump of each profile. Returns CONTROL_ flags. */
    unsigned (*dump)(control_sink *sink, void *context);
};

#endif
