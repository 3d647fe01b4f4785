#include "preload/gate.h"

#include "util/clock.h"

#define LONGEST_WAIT_NS (200 * NS_PER_MS)

static _Atomic int inside, forking;
static THREAD_LOCAL bool forking_here;

bool gate_try_enter(void)
{
    inside++;
    if (!forking || forking_here)
        return true;
    inside--;
    return false;
}

void gate_leave(void)
{
    inside--;
}

/* Waits are bounded, as the other side may need a lock that this thread's caller holds. */
static bool await_zero(_Atomic int *count)
{
    for (int64_t began = *count ? clock_now() : 0; *count; shim_nap())
        if (clock_now() - began > LONGEST_WAIT_NS)
            return false;
    return true;
}

bool gate_enter(void)
{
    while (!gate_try_enter())
        if (!await_zero(&forking))
            return false;
    return true;
}

void gate_before_fork(void)
{
    forking++;
    await_zero(&inside);
    forking_here = true;
}

void gate_after_fork(bool in_child)
{
    forking_here = false;
    if (in_child)
        inside = forking = 0;
    else
        forking--;
}
