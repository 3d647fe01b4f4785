/* Child processes. Each leads a process group of its own and dies with cbench. */
#ifndef RUNNER_PROCESS_H
#define RUNNER_PROCESS_H

#include "util/error.h"
#include "util/mem.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/types.h>

struct process_spec {
    char *const *argv;       /* argv[0] is looked up in PATH */
    strings env;             /* NAME=value to set, or NAME to remove */
    int output_fd;           /* becomes stdout; stdin is /dev/null */
    int channel_fd;          /* becomes descriptor 3, unless it is -1 */
    bool fixed_addresses;    /* no address space randomization, where the system allows that */
    bool preloads_user_code; /* whose constructors may count the CPUs, or start threads */
};

struct process {
    pid_t pid; /* 0 once it is reaped */
    int status;
    struct rusage usage;
    struct orphans *orphans; /* if set, waiting collects them as they exit */
};

int process_start(struct process *process, const struct process_spec *spec, struct error *err);

/* Keeps cbench itself on one CPU, or with -1 frees it again. A child starts on that CPU, and is
 * free by the time that process_start returns; with `preloads_user_code`, before it runs at all. */
void process_confine(int cpu);

enum process_event { PROCESS_READABLE, PROCESS_EXITED, PROCESS_TIMED_OUT, PROCESS_INTERRUPTED };

/* `fd` may be -1. The deadline is a reading of clock_now, or 0 for none. */
enum process_event process_wait(struct process *process, int fd, int64_t deadline);
/* Whether cbench has been stopped, as by Ctrl-Z, since the last call. Its children ran on. */
bool process_was_suspended(void);
/* Kills what is left of the group, and collects the status. */
void process_reap(struct process *process);
/* Words PROCESS_INTERRUPTED or PROCESS_TIMED_OUT, and returns -1; for another event, 0. */
int process_check_wait(enum process_event event, int64_t timeout_ns, struct error *err);
/* "killed by SIGSEGV (Segmentation fault)" or "exit status 3". The caller frees it. */
char *process_describe(int status);

#endif
