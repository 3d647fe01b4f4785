/* What every file of the shim uses. The shim runs inside malloc, so it has memory of its own. */
#ifndef PRELOAD_SHIM_H
#define PRELOAD_SHIM_H

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
/* On a declaration, it saves the fast path a trip through the GOT. */
#define HIDDEN __attribute__((visibility("hidden")))
#define COLD __attribute__((cold, noinline))
#define INLINE static inline __attribute__((always_inline))
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)

#define load_relaxed(p) atomic_load_explicit((p), memory_order_relaxed)
#define store_relaxed(p, v) atomic_store_explicit((p), (v), memory_order_relaxed)

/* The linker's names for the shim's own bounds. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

INLINE bool shim_contains(uintptr_t code)
{
    return code - (uintptr_t)__ehdr_start < (uintptr_t)__etext - (uintptr_t)__ehdr_start;
}

/* Sleeps for 0.1 ms. Not by nanosleep, which would make malloc a point of cancellation. */
static inline void shim_nap(void)
{
    int saved = errno;
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &(struct timespec){0, 100000}, NULL);
    errno = saved;
}

/* Zeroed pages from the kernel, or NULL. */
void *pages_map(size_t size);
/* The same for a hash table, whose pages would each fault twice: on a read, and on a write. */
void *pages_map_table(size_t size);
void pages_unmap(void *pages, size_t size);

/* Zeroed memory that is never freed and shares no cache line, or NULL. Lock-free. */
void *arena_alloc(size_t size);

#endif
