/* The public interface, behind benchalloc.h. */
#include "preload/report.h"
#include "preload/shim.h"
#include "preload/usage.h"

#include <benchalloc.h>

static bool read_counts(struct benchalloc_counts *counts)
{
    struct control_counts totals;
    bool exact = usage_totals(&totals);
    *counts = (struct benchalloc_counts){totals.allocs, totals.bytes, totals.frees};
    return exact;
}

static bool snapshot(const char *path)
{
    return report_snapshot(path, true);
}

EXPORT const struct benchalloc_api_ benchalloc_api_1 = {read_counts, snapshot};
