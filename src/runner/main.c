/* Chooses the command. */
#include "runner/cli.h"
#include "runner/commands.h"
#include "runner/complete.h"
#include "runner/slips.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A library may have any name, but a missing one with no dot or slash was hardly meant as one. */
static bool is_mistyped_command(const char *word)
{
    return word[0] != '-' && !strpbrk(word, "./") && access(word, F_OK) != 0 &&
           !slips_advice(word) && commands_guess(word);
}

static int dispatch(char **argv)
{
    const char *first = argv[0] ? argv[0] : "";
    const struct command *command = commands_find(first);
    if (command)
        return command->main(argv + 1);
    if (!strcmp(first, "-complete"))
        return complete(argv + 1);
    return is_mistyped_command(first) ? commands_lack(first) : command_run.main(argv);
}

/* Else a socket or a profile would be opened as stdout or stderr. */
static void fill_standard_descriptors(void)
{
    int fd;
    do
        fd = open("/dev/null", O_RDONLY);
    while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0)
        close(fd);
}

int main(int argc, char **argv)
{
    fill_standard_descriptors();
    return cli_finish(dispatch(argv + (argc > 0)));
}
