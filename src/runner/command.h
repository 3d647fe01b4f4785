/* What a command is. Parsing, help and completion all read this one description. */
#ifndef RUNNER_COMMAND_H
#define RUNNER_COMMAND_H

#include "util/flags.h"

struct command {
    const char *name;    /* NULL for the one that runs libraries */
    const char *summary; /* for the list of commands */
    const char *intro;   /* usage, purpose and an example; with the flags it must fit a screen */
    const struct flag_group *groups;
    bool stop_at_plain; /* the first plain argument begins a command line to run */
    bool takes_labels;  /* an argument may be LABEL=FILE */
    /* Takes the arguments after the name, and returns an exit status. */
    int (*main)(char **argv);
    int (*help)(void); /* answers -h in place of command_print_help; optional */
};

/* Appends the flag's line of help. */
void command_describe_flag(const struct flag *flag, struct buf *out);
/* Prints the intro and every flag. Returns EXIT_FINE. */
int command_print_help(const struct command *command);

/* Returns true to go on; false with the exit status, after help or a bad flag. */
bool command_parse(const struct command *command, void *options, char **argv,
                   struct arguments *args, int *status);
/* Prints the complaint and where to find help. Returns EXIT_USAGE. */
int command_misused(const struct command *command, const char *complaint);

#endif
