#include "runner/debugger.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

/* With one library, the third child runs the benchmark: the loader and the listing come first. */
#define GDB                                                                                        \
    "gdb -ex 'tcatch fork' -ex 'ignore 1 2' -ex run -ex 'set follow-fork-mode child' -ex "         \
    "continue -ex bt --args"

static bool is_crash(int status)
{
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
           number == SIGABRT || number == SIGTRAP;
}

static void add_word(struct buf *command, const char *word)
{
    const char *quote = strpbrk(word, " \t\n|&;<>()$`\\\"'*?[#~{!") ? "'" : "";
    buf_printf(command, " %s", quote);
    for (; *word; word++) {
        if (*word == '\'')
            buf_puts(command, "'\\''");
        else
            buf_putc(command, *word);
    }
    buf_puts(command, quote);
}

void debugger_advise(struct outcome *outcome, int status, const struct library *library,
                     const struct benchmark *benchmark)
{
    if (!is_crash(status))
        return;
    struct buf command = {0};
    add_word(&command, program_invocation_name);
    add_word(&command, library->shown);
    outcome_fail(outcome, "to see where: " GDB "%s -bench '^%s$'", command.data, benchmark->name);
    buf_free(&command);
}
