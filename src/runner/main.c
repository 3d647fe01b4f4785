/* Chooses the command. */
#include "runner/cli.h"
#include "runner/commands.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static int command_help(char **argv);

static const struct command {
    const char *name, *summary;
    int (*run)(char **argv);
} commands[] = {
    {"ab", "compare two builds, taking turns: did my change help?", command_ab},
    {"stat", "summarize and compare result files; gate on regressions", command_stat},
    {"exec", "measure any program: time, allocations and peak RSS", command_exec},
    {"convert", "read Criterion, libtest, Google Benchmark, Catch2, hyperfine", command_convert},
    {"report", "make a page of tables, charts and flame graphs", command_report},
    {"help", "show a command's flags", command_help},
};

static const struct command *find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(commands[i].name, name))
            return &commands[i];
    return NULL;
}

static const struct command *nearest(const char *word)
{
    const struct command *found = NULL;
    size_t least = strlen(word) / 3 + 2;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        size_t distance = flags_distance(commands[i].name, word);
        if (distance < least && distance < strlen(word)) {
            least = distance;
            found = &commands[i];
        }
    }
    return found;
}

static int no_such_command(const char *word)
{
    const struct command *meant = nearest(word);
    if (meant)
        cli_error("no command \"%s\"; did you mean `cbench %s`?", word, meant->name);
    else
        cli_error("no command \"%s\" (see `cbench help`)", word);
    return EXIT_USAGE;
}

static int run_libraries(char **argv)
{
    struct buf list = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        buf_printf(&list, "  %-9s %s\n", commands[i].name, commands[i].summary);
    int status = command_run(argv, list.data);
    buf_free(&list);
    return status;
}

static int command_help(char **argv)
{
    char *ask[] = {"-h", NULL};
    if (!argv[0] || argv[0][0] == '-')
        return run_libraries(ask);
    const struct command *command = find(argv[0]);
    return command ? command->run(ask) : no_such_command(argv[0]);
}

/* A library may have any name, but a missing one with no dot or slash was hardly meant as a file.
 */
static bool is_mistyped_command(const char *word)
{
    return word[0] != '-' && !strpbrk(word, "./") && access(word, F_OK) != 0 && nearest(word);
}

static int dispatch(char **argv)
{
    const struct command *command = argv[0] ? find(argv[0]) : NULL;
    if (command)
        return command->run(argv + 1);
    if (argv[0] && is_mistyped_command(argv[0]))
        return no_such_command(argv[0]);
    return run_libraries(argv);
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
