/* Words among the libraries that were plainly not meant as libraries. A file of that name always is
 * one. */
#ifndef RUNNER_SLIPS_H
#define RUNNER_SLIPS_H

#include "util/flags.h"

/* What to type in place of a command that other tools have, or NULL. */
const char *slips_advice(const char *word);
/* Fails for a misplaced or foreign command, or a boolean's value. `args` were parsed from `argv`.
 */
int slips_check(char **argv, const struct arguments *args, struct error *err);

#endif
