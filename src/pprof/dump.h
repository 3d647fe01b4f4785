/* The raw dump: what the shim writes with async-signal-safe calls, for another process to turn into
 * a profile. It never outlives a run, so it is in native byte order and has no versions.
 *
 * A dump is a DUMP_BEGIN record, then modules, then stacks, then DUMP_END. Dumps may follow one
 * another in a file. Each record is a dump_record and `size` more bytes, a multiple of 8. */
#ifndef PPROF_DUMP_H
#define PPROF_DUMP_H

#include <stdint.h>

enum dump_type { DUMP_BEGIN = 0x64620001, DUMP_MODULE, DUMP_STACK, DUMP_END };
enum dump_kind { DUMP_HEAP, DUMP_CPU };

struct dump_record {
    uint32_t type, size;
};

struct dump_begin {
    int64_t kind;
    int64_t period;      /* mean bytes per sample, or the nanoseconds that one tick stands for */
    int64_t time_ns;     /* when recording began, since 1970 */
    int64_t duration_ns; /* of a CPU profile */
};

/* The file's path follows, NUL-terminated; "[vdso]" for the kernel's. Modules that were unloaded
 * are listed too, so two may overlap. */
struct dump_module {
    uint64_t id;   /* from 1; holds within this dump alone */
    uint64_t bias; /* run-time address less the address in the file */
    /* The first executable segment, as /proc/PID/maps would show it. */
    uint64_t start, limit, file_offset;
    uint32_t is_program;
    uint32_t build_id_len;
    uint8_t build_id[32];
};

/* Frames follow, one word each, innermost first. The same stack may come more than once.
 *
 * Heap: objects and bytes allocated, then objects and bytes in use, all unbiased already.
 * CPU: ticks and nanoseconds. */
struct dump_stack {
    double values[4];
};

/* A frame is an address inside the instruction (return addresses are stepped back already), with
 * its module's id in the top bits; id 0 is code in no file, such as a JIT's. */
#define DUMP_MODULE_SHIFT 48
#define DUMP_FRAME_ADDRESS(frame) ((frame) & ((UINT64_C(1) << DUMP_MODULE_SHIFT) - 1))
#define DUMP_FRAME_MODULE(frame) ((frame) >> DUMP_MODULE_SHIFT)

#endif
