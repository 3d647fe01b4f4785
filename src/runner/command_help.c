/* `cbench help [COMMAND]` */
#include "runner/cli.h"
#include "runner/commands.h"

#include <string.h>

enum { SCREEN_COLUMNS = 80 };

static bool is_common(const struct flag *flag)
{
    static const char *const names[] = {"count", "benchtime",  "list",
                                        "bench", "cpuprofile", "memprofile"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(flag->name, names[i]))
            return true;
    return false;
}

/* There is room to explain the common flags, and only to name the others. */
static void list_flags(const flag_list *flags, struct buf *out)
{
    for (size_t i = 0; i < flags->len; i++)
        if (is_common(flags->at[i]))
            command_describe_flag(flags->at[i], out);
    size_t line_start = out->len;
    buf_puts(out, "  Also:");
    for (size_t i = 0; i < flags->len; i++) {
        const char *name = flags->at[i]->name;
        if (is_common(flags->at[i]))
            continue;
        if (out->len - line_start + strlen(" -") + strlen(name) >= SCREEN_COLUMNS) {
            line_start = out->len + 1;
            buf_puts(out, "\n       ");
        }
        buf_printf(out, " -%s", name);
    }
    buf_putc(out, '\n');
}

int command_help_overview(void)
{
    struct buf text = {0};
    flag_list flags = flags_shown(command_run.groups);
    buf_printf(&text, "%s\nFlags (`cbench help " RUN_TOPIC "` explains them all):\n",
               command_help.intro);
    list_flags(&flags, &text);
    buf_puts(&text, "\nCommands:\n");
    for (size_t i = 0; commands[i]; i++)
        buf_printf(&text, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    free(flags.at);
    cli_emit(&text);
    return EXIT_FINE;
}

static int help_main(char **argv)
{
    if (!argv[0] || argv[0][0] == '-' || !strcmp(argv[0], command_help.name))
        return command_help_overview();
    const struct command *command =
        strcmp(argv[0], RUN_TOPIC) == 0 ? &command_run : commands_find(argv[0]);
    return command ? command_print_help(command) : commands_lack(argv[0]);
}

const struct command command_help = {
    .name = "help",
    .summary = "show a command's flags and an example",
    .intro = "usage: cbench LIBRARY.so... [flags]\n"
             "       cbench COMMAND [arguments]\n"
             "Runs the benchmarks in shared libraries, and prints Go's benchmark format.\n"
             "Example: cbench libdecode_bench.so -bench Varints -count 6 | tee new.txt\n",
    .groups = (const struct flag_group[]){{0}},
    .main = help_main,
};
