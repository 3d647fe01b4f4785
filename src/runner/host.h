/* This machine, as Go describes it. */
#ifndef RUNNER_HOST_H
#define RUNNER_HOST_H

#include "benchfmt/result.h"

/* The CPUs that this process may use, less what its cgroup forbids: Go's default GOMAXPROCS. */
int host_cpus(void);

enum { HOST_CONFIG_COUNT = 4 };

/* goos, goarch, pkg and cpu. What is unknown is empty. */
void host_config(struct bf_config config[HOST_CONFIG_COUNT], const char *pkg);

#endif
