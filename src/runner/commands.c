#include "runner/commands.h"

#include "runner/cli.h"

#include <string.h>

const struct command *const commands[] = {
    &command_ab,     &command_stat, &command_exec, &command_convert,
    &command_report, &command_help, NULL};

const struct command *commands_find(const char *name)
{
    size_t i = 0;
    while (commands[i] && strcmp(commands[i]->name, name) != 0)
        i++;
    return commands[i];
}

const char *commands_guess(const char *word)
{
    struct guess guess = {.word = word};
    for (size_t i = 0; commands[i]; i++)
        guess_offer(&guess, commands[i]->name);
    return guess.meant;
}

int commands_lack(const char *word)
{
    const char *meant = commands_guess(word);
    if (meant)
        cli_error("no command \"%s\"; did you mean `cbench %s`?", word, meant);
    else
        cli_error("no command \"%s\" (see `cbench help`)", word);
    return EXIT_USAGE;
}
