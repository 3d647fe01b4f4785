/* How the processes of a command report to `cbench exec`. Private, like the worker's interface.
 *
 * With LEDGER_VARIABLE set to an absolute directory the shim ignores the public variables and
 * prints no line. Each process appends ledger_entry records to the file LEDGER_FILE there, and raw
 * dumps to a file whose name is its pid. The totals are whole only if every start has its end, and
 * every program that was launched has started: else a process was killed, or ran without the shim.
 */
#ifndef PRELOAD_LEDGER_H
#define PRELOAD_LEDGER_H

#include <stdint.h>

#define LEDGER_VARIABLE "BENCHALLOC_EXEC"
#define LEDGER_HEAP_VARIABLE "BENCHALLOC_EXEC_HEAP" /* bytes per sample */
#define LEDGER_CPU_VARIABLE "BENCHALLOC_EXEC_CPU"   /* hertz */
#define LEDGER_PEAK_VARIABLE "BENCHALLOC_EXEC_PEAK" /* 1 */
#define LEDGER_FILE "ledger"
/* The absolute path of each program that is launched or starts, NUL-terminated, with repeats. Only
 * its file shows an allocator under another name, or a static program that goes on to exec. */
#define LEDGER_PROGRAMS_FILE "programs"

enum ledger_event {
    LEDGER_STARTED = 1,   /* a program began in this process */
    LEDGER_FORKED,        /* this process began by fork; a vfork has no entry */
    LEDGER_RESUMED,       /* it counts again from zero, after ending for an exec that failed */
    LEDGER_ENDED,         /* the counts since the latest of those three */
    LEDGER_LAUNCHED,      /* `name` is about to be run in this process by exec, or was by
                           * posix_spawn, whose entry may come after that program's own */
    LEDGER_LAUNCH_FAILED, /* takes back one launch */
};

enum ledger_flag {
    LEDGER_OWN_MALLOC = 1, /* the program, or a library ahead of the shim, has its own allocator */
    LEDGER_GO = 2,
    LEDGER_INEXACT = 4,      /* memory ran out for counters */
    LEDGER_LOST_SAMPLES = 8, /* a profile or the peak is incomplete or missing */
    LEDGER_BYPASSED = 16,    /* a library was loaded by RTLD_DEEPBIND or dlmopen */
};

struct ledger_entry {
    uint32_t event;
    int32_t pid;
    /* In LEDGER_ENDED alone. */
    uint64_t allocs, bytes, frees;
    uint64_t peak_rss, peak_heap; /* bytes; peak_rss is 0 if unknown */
    uint32_t flags;
    char name[76]; /* the program's base name, NUL-terminated; in every entry */
};

#endif
