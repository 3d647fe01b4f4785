#include "preload/thread.h"

#include "preload/tracker.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum {
    /* Asking after this many owners per new thread keeps the slots about as few as threads. */
    PROBES = 4,
    FOREVER = -1,
};

struct thread thread_unborn = {.watching = WATCH_ALL};
struct thread thread_muted = {.watching = WATCH_ALL, .muted = true};
THREAD_LOCAL struct thread *thread_self = &thread_unborn;

static struct thread *_Atomic slots;
static struct thread *_Atomic next_probe;
static _Atomic pid_t process;
static _Atomic bool incomplete;

static struct thread *take_over(pid_t owner)
{
    struct thread *slot = next_probe;
    for (int i = 0; i < PROBES && (slot || (slot = slots)); i++, slot = slot->next) {
        next_probe = slot->next;
        pid_t old = slot->owner;
        if (old != FOREVER && (old == owner || (tgkill(process, old, 0) != 0 && errno == ESRCH)) &&
            atomic_compare_exchange_strong(&slot->owner, &old, owner))
            return slot;
    }
    return NULL;
}

static struct thread *add_slot(pid_t owner)
{
    struct thread *slot = arena_alloc(sizeof *slot);
    if (!slot)
        return NULL;
    slot->owner = owner;
    tracker_adopt(slot);
    slot->next = slots;
    while (!atomic_compare_exchange_weak(&slots, &slot->next, slot))
        continue;
    return slot;
}

COLD struct thread *thread_claim(void)
{
    int saved = errno;
    pid_t pid = getpid();
    if (!process)
        process = pid;
    /* A vfork child runs on its parent thread's storage, so its own death means nothing. */
    pid_t owner = pid == process ? gettid() : FOREVER;
    struct thread *slot = take_over(owner);
    if (!slot)
        slot = add_slot(owner);
    if (!slot) {
        incomplete = true;
        slot = &thread_muted;
    }
    errno = saved;
    return thread_self = slot;
}

struct thread *thread_first(void)
{
    return slots;
}

bool thread_totals(struct control_counts *counts)
{
    struct control_counts sum = {0};
    for (const struct thread *slot = slots; slot; slot = slot->next) {
        sum.allocs += __atomic_load_n(&slot->allocs, __ATOMIC_RELAXED);
        sum.bytes += __atomic_load_n(&slot->bytes, __ATOMIC_RELAXED);
        sum.frees += __atomic_load_n(&slot->frees, __ATOMIC_RELAXED);
    }
    *counts = sum;
    return !incomplete;
}

void thread_after_fork(void)
{
    process = getpid();
    slots = next_probe = NULL;
    if (thread_self != &thread_muted)
        thread_self = &thread_unborn;
}
