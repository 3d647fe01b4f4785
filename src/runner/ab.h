/* The two kinds of thing that `cbench ab` compares. Each plans and fills the scoreboard. */
#ifndef RUNNER_AB_H
#define RUNNER_AB_H

#include "runner/scoreboard.h"
#include "runner/selection.h"

/* Labels are distinct. `varying` is a key of the one library's names, or NULL. */
void ab_libraries(struct scoreboard *board, const struct selection *selection,
                  const struct library *libraries, const struct intern *labels,
                  const char *varying);

void ab_commands(struct scoreboard *board, const struct selection *selection, char *const *commands,
                 const struct intern *labels);

#endif
