/* Warnings for selection flags that do not do what the user expects. */
#ifndef RUNNER_HINTS_H
#define RUNNER_HINTS_H

#include "runner/selection.h"

/* Nothing ran. `tops_matched`: the pattern did match a top-level name. */
void hints_for_no_match(const struct selection *selection, bool tops_matched);
/* Warns if -run seems to stand for -bench. */
void hints_for_run_flag(const struct selection *selection, const struct library *libraries,
                        size_t count);
/* Warns of each flag that means nothing to `ab -exec`. Call it before selection_prepare. */
void hints_for_commands(const struct selection *selection);

#endif
