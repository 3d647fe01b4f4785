/* How cbench's worker drives the shim. Private: the two are built and installed together. */
#ifndef PRELOAD_CONTROL_H
#define PRELOAD_CONTROL_H

#include <stdbool.h>
#include <stdint.h>

#define CONTROL_SYMBOL "benchalloc_control_1"
/* Set in a worker's environment: the shim then reads no other variable and reports nothing. */
#define CONTROL_VARIABLE "BENCHALLOC_WORKER"

struct control_counts {
    uint64_t allocs, bytes, frees;
};

struct control {
    /* Totals over all threads, dead ones included. False if some went uncounted. */
    bool (*read)(struct control_counts *counts);
    /* Hides the calling thread's allocations until unmute gets the token. Pairs nest. */
    void *(*mute)(void);
    void (*unmute)(void *token);

    /* Follows each block to its free. Call it before any other thread starts. */
    void (*track_peak)(void);
    /* Forgets all blocks and samples, and starts a new peak. */
    void (*reset)(void);
    /* Only blocks that are allocated while recording are followed or sampled. */
    void (*set_recording)(bool on);
    uint64_t (*peak)(void);
};

#endif
