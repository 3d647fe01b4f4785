#include "runner/command.h"

#include "runner/cli.h"

void command_describe_flag(const struct flag *flag, struct buf *out)
{
    char *left = xformat("-%s %s", flag->name, flag->value_name ? flag->value_name : "");
    buf_printf(out, "  %-18s  %s\n", left, flag->help);
    free(left);
}

int command_print_help(const struct command *command)
{
    struct buf text = {0};
    flag_list shown = flags_shown(command->groups);
    buf_puts(&text, command->intro);
    for (size_t i = 0; i < shown.len; i++)
        command_describe_flag(shown.at[i], &text);
    free(shown.at);
    cli_emit(&text);
    return EXIT_FINE;
}

bool command_parse(const struct command *command, void *options, char **argv,
                   struct arguments *args, int *status)
{
    struct error err;
    if (flags_parse(command->groups, options, argv, command->stop_at_plain, args, &err) != 0) {
        *status = command_misused(command, err.text);
        return false;
    }
    if (args->help)
        *status = command->help ? command->help() : command_print_help(command);
    return !args->help;
}

int command_misused(const struct command *command, const char *complaint)
{
    if (command->name)
        cli_error("%s (see `cbench %s -h`)", complaint, command->name);
    else
        cli_error("%s (see `cbench -h`)", complaint);
    return EXIT_USAGE;
}
