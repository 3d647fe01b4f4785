/* The commands. Each takes the arguments after its name, answers -h, and returns an exit status. */
#ifndef RUNNER_COMMANDS_H
#define RUNNER_COMMANDS_H

/* The one without a name. Its help is cbench's own, and shows `command_list`. */
int command_run(char **argv, const char *command_list);

int command_ab(char **argv);
int command_stat(char **argv);
int command_convert(char **argv);
int command_report(char **argv);
int command_exec(char **argv);

#endif
