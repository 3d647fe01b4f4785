/* The libc functions, other than the allocator's, that the shim stands in front of. */
#ifndef PRELOAD_NEXT_H
#define PRELOAD_NEXT_H

#include <dlfcn.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* What pthread_atfork calls. */
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                      void *object);

/* clang-format off */
#define NEXT_FUNCTIONS(X) \
    X(_exit) X(daemon) X(dlopen) X(dlmopen) X(dlclose) X(fclose) X(__register_atfork) \
    X(sigaction) X(signal) X(sysv_signal) X(system) X(popen) \
    X(execve) X(execvpe) X(fexecve) X(execveat) X(posix_spawn) X(posix_spawnp)
/* clang-format on */

#define NEXT_FIELD(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
struct next_functions {
    NEXT_FUNCTIONS(NEXT_FIELD)
};

/* Start-up calls it, so that afterwards it is safe in a signal handler or a vfork child. */
const struct next_functions *next(void);

#endif
