/* `cbench exec -- COMMAND` */
#include "runner/cli.h"
#include "runner/commands.h"
#include "runner/process.h"
#include "util/clock.h"

#include <unistd.h>

static const struct command_help help = {
    .name = "cbench exec",
    .intro = "usage: cbench exec -- COMMAND [ARGUMENT...]\nTimes one run of a command.\n",
    .stop_at_plain = true,
};

static int run(char **argv)
{
    struct process process;
    struct error err;
    struct process_spec spec = {.argv = argv, .output_fd = STDERR_FILENO, .channel_fd = -1};
    cli_catch_interrupts();
    int64_t began = clock_now();
    if (process_start(&process, &spec, &err) != 0) {
        cli_error("%s", err.text);
        return EXIT_FAILED;
    }
    process_wait(&process, -1, 0);
    process_reap(&process);
    if (process.status == 0)
        cli_print("BenchmarkProcess 1 %lld ns/op\n", (long long)(clock_now() - began));
    cli_print(process.status == 0 ? "PASS\n" : "FAIL\n");
    return process.status == 0 ? EXIT_FINE : EXIT_FAILED;
}

int command_exec(char **argv)
{
    struct arguments args = {0};
    int status;
    if (cli_parse(&help, (struct flag_group[]){{0}}, argv, &args, &status)) {
        VEC_PUSH(args.plain, NULL);
        status = args.plain.at[0] ? run(args.plain.at) : cli_usage_error(&help, "no command");
    }
    free(args.plain.at);
    return status;
}
