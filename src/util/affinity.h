/* Pins a thread to one CPU, and frees it again. Header-only, so that the worker can use it. */
#ifndef UTIL_AFFINITY_H
#define UTIL_AFFINITY_H

#include <sched.h>
#include <stdbool.h>

/* Zero it. */
struct affinity {
    bool pinned;
    int cpu;
    cpu_set_t usual; /* the CPUs that the thread had before it was pinned */
};

/* Gives a process or thread the usual CPUs; 0 is the caller. For a child that inherited the pin. */
static inline void affinity_release(const struct affinity *affinity, pid_t pid)
{
    if (affinity->pinned)
        sched_setaffinity(pid, sizeof affinity->usual, &affinity->usual);
}

/* Confines the calling thread to `cpu`, or with -1 frees it. If the system refuses, it is free. */
static inline void affinity_pin(struct affinity *affinity, int cpu)
{
    if (affinity->pinned && cpu == affinity->cpu)
        return;
    affinity_release(affinity, 0);
    affinity->pinned = false;
    if (cpu < 0 || cpu >= CPU_SETSIZE ||
        sched_getaffinity(0, sizeof affinity->usual, &affinity->usual) != 0)
        return;
    cpu_set_t one = {0};
    CPU_SET(cpu, &one);
    affinity->pinned = sched_setaffinity(0, sizeof one, &one) == 0;
    affinity->cpu = cpu;
}

#endif
