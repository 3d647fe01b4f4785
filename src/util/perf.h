/* Hardware counters. Header-only, so that the worker can use it. */
#ifndef UTIL_PERF_H
#define UTIL_PERF_H

#include <errno.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Counts a PERF_COUNT_HW_ event in user space, for this process and all that it starts from now on:
 * at once, or in each only from its exec, which leaves out the caller. Returns a descriptor, or -1
 * with errno. */
static inline int perf_open(uint64_t event, bool from_exec)
{
    struct perf_event_attr attr = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof attr,
        .config = event,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = from_exec,
        .enable_on_exec = from_exec,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* Fails with EBUSY if the counter had to share the hardware, which would make it a guess. */
static inline int perf_read(int fd, uint64_t *count)
{
    struct {
        uint64_t count, enabled, running;
    } reading;
    if (read(fd, &reading, sizeof reading) != sizeof reading)
        return -1;
    *count = reading.count;
    if (reading.running >= reading.enabled - reading.enabled / 1000)
        return 0;
    errno = EBUSY;
    return -1;
}

#endif
