/* Writes a raw dump (see pprof/dump.h) to a sink. Async-signal-safe. */
#ifndef PRELOAD_DUMPER_H
#define PRELOAD_DUMPER_H

#include "pprof/dump.h"
#include "preload/control.h"
#include "preload/sites.h"

struct dumper {
    control_sink *sink;
    void *context;
    uint64_t last_module;
    size_t used;
    char buffer[8192];
};

void dumper_begin(struct dumper *dumper, const struct dump_begin *begin);
void dumper_stack(struct dumper *dumper, const struct site *site, const struct dump_stack *values);
void dumper_end(struct dumper *dumper);

#endif
