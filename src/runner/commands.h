/* The commands. Each takes the arguments after its name and returns an exit status. */
#ifndef RUNNER_COMMANDS_H
#define RUNNER_COMMANDS_H

int command_run(char **argv);

#endif
