/* The commands, and the list of them. */
#ifndef RUNNER_COMMANDS_H
#define RUNNER_COMMANDS_H

#include "runner/command.h"

extern const struct command command_run, command_ab, command_stat, command_exec, command_convert,
    command_report, command_help;

/* Those that have a name, up to a NULL. */
extern const struct command *const commands[];
const struct command *commands_find(const char *name);
/* The name that a word is a slip for, or NULL. */
const char *commands_guess(const char *word);
/* Says that there is no such command. Returns EXIT_USAGE. */
int commands_lack(const char *word);

/* Prints cbench's own help: the commands, and the flags of command_run in brief. */
int command_help_overview(void);
/* What `cbench help` takes to explain all the flags of command_run, which has no name. */
#define RUN_TOPIC "flags"

#endif
