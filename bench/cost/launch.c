/* launch RUNS [NAME=value]... PROGRAM [ARGUMENT]...
 * Runs a program, with those variables, and prints one result: its mean duration. If it has the
 * stopwatch preloaded, the time until it began to exit, the time after that, and its peak RSS. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "stopwatch.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int ends[2], first = 2;
    long runs = argc > first ? strtol(argv[1], NULL, 10) : 0;
    for (; first < argc && strchr(argv[first], '='); first++)
        putenv(argv[first]);
    if (runs <= 0 || first >= argc || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) {
        fputs("usage: launch RUNS [NAME=value]... PROGRAM [ARGUMENT]...\n", stderr);
        return 2;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STOPWATCH_FD);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    int64_t running = 0, exiting = 0;
    struct stopwatch reading = {0};
    for (long i = 0; i < runs; i++) {
        pid_t pid;
        int status;
        int64_t began = stopwatch_now();
        if (posix_spawnp(&pid, argv[first], &actions, NULL, argv + first, environ) != 0 ||
            waitpid(pid, &status, 0) < 0 || status != 0) {
            fprintf(stderr, "launch: %s failed\n", argv[first]);
            return 1;
        }
        int64_t ended = stopwatch_now();
        if (read(ends[0], &reading, sizeof reading) != sizeof reading)
            reading = (struct stopwatch){ended, 0};
        running += reading.stopped_ns - began;
        exiting += ended - reading.stopped_ns;
    }
    printf("BenchmarkLaunch %ld %lld ns/op", runs, (long long)(running / runs));
    if (reading.peak_rss)
        printf(" %lld exit-ns/op %lld peak-rss-B", (long long)(exiting / runs),
               (long long)reading.peak_rss);
    putchar('\n');
    return 0;
}
