#include "preload/usage.h"

#include "benchfmt/count.h"
#include "preload/dynamic.h"
#include "preload/tracker.h"
#include "util/clock.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static struct usage base;
static _Atomic uint32_t blind;

void usage_survey(void)
{
    blind |= (dynamic_defined_before_shim("malloc") ? LEDGER_OWN_MALLOC : 0) |
             (dynamic_program_has_note("Go") ? LEDGER_GO : 0);
}

uint32_t usage_flags(void)
{
    return blind;
}

void usage_note_bypass(void)
{
    blind |= LEDGER_BYPASSED;
}

bool usage_totals(struct control_counts *counts)
{
    return thread_totals(counts) && !load_relaxed(&blind);
}

/* CPU time is inherited across exec, so it needs a starting point too. */
static void read_clocks(struct usage *usage)
{
    struct rusage self;
    getrusage(RUSAGE_SELF, &self);
    usage->wall_ns = clock_now();
    usage->user_ns = clock_from_timeval(self.ru_utime);
    usage->system_ns = clock_from_timeval(self.ru_stime);
}

void usage_restart(void)
{
    base.heap = (struct control_counts){0};
    read_clocks(&base);
}

/* Not ru_maxrss, which includes the program that ran here before exec. */
static uint64_t read_peak_rss(void)
{
    static char status[8192];
    int fd = open("/proc/thread-self/status", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    ssize_t len = read(fd, status, sizeof status - 1);
    close(fd);
    status[len > 0 ? len : 0] = '\0';
    const char *line = strstr(status, "\nVmHWM:");
    return line ? strtoull(line + strlen("\nVmHWM:"), NULL, 10) << 10 : 0;
}

void usage_read(struct usage *usage)
{
    read_clocks(usage);
    usage->flags = blind | (thread_totals(&usage->heap) ? 0 : LEDGER_INEXACT) |
                   (tracker_lost_any() ? LEDGER_LOST_SAMPLES : 0);
    usage->wall_ns -= base.wall_ns;
    usage->user_ns -= base.user_ns;
    usage->system_ns -= base.system_ns;
    usage->heap.allocs -= base.heap.allocs;
    usage->heap.bytes -= base.heap.bytes;
    usage->heap.frees -= base.heap.frees;
    usage->peak_rss = read_peak_rss();
}

void usage_continue(const struct usage *read)
{
    base.heap.allocs += read->heap.allocs;
    base.heap.bytes += read->heap.bytes;
    base.heap.frees += read->heap.frees;
    read_clocks(&base);
}

static void add_value(struct text *line, double value, const char *unit)
{
    char space[BF_COUNT_SIZE];
    text_add(line, "\t");
    text_add(line, bf_format_count(space, value > 0 ? value : 0));
    text_add(line, " ");
    text_add(line, unit);
}

void usage_format(struct text *line, const struct usage *usage, const char *name, int64_t ops)
{
    double per = (double)ops;
    text_add(line, name);
    text_add(line, " ");
    text_add_number(line, (uint64_t)ops, 10);
    add_value(line, (double)usage->wall_ns / per, "ns/op");
    if (!(usage->flags & USAGE_BLIND)) {
        add_value(line, (double)usage->heap.bytes / per, "B/op");
        add_value(line, (double)usage->heap.allocs / per, "allocs/op");
        add_value(line, (double)usage->heap.frees / per, "frees/op");
    }
    add_value(line, (double)usage->user_ns / per, "user-ns/op");
    add_value(line, (double)usage->system_ns / per, "sys-ns/op");
    if (usage->peak_rss)
        add_value(line, (double)usage->peak_rss, "peak-rss-B");
    text_add(line, "\n");
}
