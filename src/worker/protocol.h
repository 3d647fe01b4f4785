/* What the supervisor and a worker say to each other, over a stream socket at WORKER_FD.
 *
 * A message is a header, a fixed body that depends on its type, and text. The worker obeys:
 *
 *   LOAD   -> ENTRY..., then LOADED; or LOAD_FAILED
 *   ENTER  a top-level benchmark; the worker then stands at that function
 *   CALL   the function that it stands at -> LOG, METRIC and SUB..., then DONE
 *   DUMP   the profiles -> PROFILE..., then DUMPED
 *   LEAVE  that function
 *
 * After SUB the worker stands at the sub-benchmark, inside its parent's call, until LEAVE. Names,
 * patterns and the order of epochs are all the supervisor's business.
 *
 * In a paced call the supervisor also sets each batch: the worker says TURN and waits for SLICE. */
#ifndef WORKER_PROTOCOL_H
#define WORKER_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

enum { WORKER_FD = 3, MAX_TEXT = 16384, MAX_PROCS = 4096 };

/* The worker's LD_PRELOAD as the user had it, for the programs that a benchmark starts. */
#define USER_PRELOAD_VARIABLE "CBENCH_USER_PRELOAD"

enum message_type {
    CMD_LOAD = 0x63620001, /* load; the library's path, NUL, the shim's */
    CMD_ENTER,             /* index, in the order of the ENTRY messages */
    CMD_CALL,              /* plan; the full name */
    CMD_SLICE,             /* slice */
    CMD_DUMP,
    CMD_LEAVE, /* ok, for cbench_run to return */
    MSG_ENTRY, /* entry; name, NUL, source file, NUL, compiler */
    MSG_LOADED,
    MSG_LOAD_FAILED, /* the cause */
    MSG_SUB,         /* its own name, as the user wrote it */
    MSG_LOG,         /* kind, a CBENCH_LOG_ or its kin; the text */
    MSG_METRIC,      /* value; the unit */
    MSG_PROFILE,     /* a piece of the raw dumps */
    MSG_DUMPED,      /* flags, the shim's CONTROL_ ones */
    MSG_TURN,        /* epoch, so far */
    MSG_DONE,        /* epoch */
};

enum metric {
    METRIC_CPU,
    METRIC_FAULTS,
    METRIC_INSTRUCTIONS,
    METRIC_CYCLES,
    METRIC_PEAK,
    METRIC_COUNT,
};
#define METRIC_BIT(metric) (1U << (metric))

/* Changes with nearly any change to this file, so that a half-replaced installation is noticed. */
#define PROTOCOL_STAMP ((uint64_t)MSG_DONE << 32 | sizeof(struct load) << 16 | sizeof(union body))

struct load {
    uint64_t stamp;
    int64_t heap_rate, cpu_hertz; /* 0 for no profile */
    uint64_t layout_seed;         /* see placement.h; 0 leaves addresses to the kernel */
    uint64_t library_span;        /* in memory */
    uint32_t metrics;             /* METRIC_BITs */
    bool preloaded;               /* the shim is */
    bool counting;
    bool is_short;
    bool private_pages; /* see pages.h */
};

struct entry {
    int32_t line;
    bool optimized;
};

struct plan {
    int64_t iterations; /* exactly this many, or 0 to go by goal_ns */
    int64_t goal_ns;
    double guess_ns; /* wall time of one iteration, from the warm-up; or 0 */
    int32_t procs;
    enum profiling { PROFILE_NOT, PROFILE_AFRESH, PROFILE_MORE } profiling;
    bool paced;
    int32_t cpu; /* in a paced call, where the loop is going to run; or -1 */
};

struct slice_order {
    int64_t iterations; /* 0 ends the loop */
    int32_t cpu;        /* to run on, or -1 for any */
};

struct epoch {
    int64_t iterations; /* 0 if the loop did not run to its end */
    int64_t elapsed_ns;
    int64_t wall_ns;        /* pauses included */
    int64_t preempted_ns;   /* of elapsed_ns; known in a paced call alone */
    int64_t tick_excess_ns; /* likewise: elapsed_ns by the coarse clock, less elapsed_ns */
    int64_t bytes;          /* cbench_set_bytes */
    uint64_t allocs, alloc_bytes;
    uint64_t metrics[METRIC_COUNT];
    double max_allocs;     /* negative if there is no limit */
    double empty_loop_ns;  /* per iteration; measured only beside a very quick benchmark */
    uint32_t measured;     /* METRIC_BITs */
    int32_t counter_errno; /* why a hardware counter is not among them */
    int32_t threads;       /* of cbench_run_parallel, or 0 */
    bool counted;
    bool bypassed;        /* it would have been, but some allocations cannot be seen */
    bool threaded;        /* other threads exist, or they or children ran */
    bool capped;          /* cut short by wall time */
    bool bytes_are_total; /* by the look of them; see totals.h */
    bool bytes_on_parent, limit_on_parent; /* set there, and lost to it */
};

union body {
    struct load load;
    struct entry entry;
    struct plan plan;
    struct slice_order slice;
    struct epoch epoch;
    uint32_t index, flags;
    int32_t kind;
    double value;
    bool ok;
};

struct header {
    uint32_t type;
    uint32_t text_len; /* below MAX_TEXT */
    union body body;
};

struct message {
    struct header head;
    char text[MAX_TEXT]; /* NUL-terminated once received */
};

#endif
