/* -format and -threshold: prints tables and the gate's findings, for `stat` and `ab`. */
#ifndef RUNNER_PRESENT_H
#define RUNNER_PRESENT_H

#include "stat/gate.h"
#include "util/flags.h"

/* Zero it before parsing the flags; gate_free frees the limits. */
struct presentation {
    enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_MARKDOWN, FORMAT_JSON } format;
    limits limits;
};

extern const struct flag presentation_flags[];

/* `failures` fail the gate, if there is one; `warnings` never do. `notes` follow the tables. The
 * last two may be NULL. Returns the exit status that the gate calls for. */
int present(const struct presentation *how, const struct tables *tables, const strings *failures,
            const strings *warnings, const strings *notes);

#endif
