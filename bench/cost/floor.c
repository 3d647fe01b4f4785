/* The least that a counting shim can do: add to thread-local counters and call the next malloc. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

/* Not static, or the compiler would drop counters that nobody reads. */
_Thread_local struct {
    uint64_t allocs, bytes, frees;
} floor_counts __attribute__((tls_model("initial-exec")));

static void *first_malloc(size_t size);
static void first_free(void *block);
static void *(*next_malloc)(size_t) = first_malloc;
static void (*next_free)(void *) = first_free;

static void *first_malloc(size_t size)
{
    next_malloc = (void *(*)(size_t))dlsym(RTLD_NEXT, "malloc");
    return next_malloc(size);
}

static void first_free(void *block)
{
    next_free = (void (*)(void *))dlsym(RTLD_NEXT, "free");
    next_free(block);
}

void *malloc(size_t size)
{
    floor_counts.allocs++;
    floor_counts.bytes += size;
    return next_malloc(size);
}

void free(void *block)
{
    floor_counts.frees++;
    next_free(block);
}
