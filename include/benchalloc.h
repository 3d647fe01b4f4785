/* benchalloc.h: read libbenchalloc.so's counters from the program that it is preloaded into.
 * There is nothing to link, and without the shim each call just returns false.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef BENCHALLOC_H
#define BENCHALLOC_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#define BENCHALLOC_NULL_ nullptr
#define BENCHALLOC_CAST_(type, value) static_cast<type>(value)
#else
#define BENCHALLOC_NULL_ NULL
#define BENCHALLOC_CAST_(type, value) (value)
#endif

/* Totals over all threads since the process began or was forked. They only grow. */
struct benchalloc_counts {
    uint64_t allocs;
    uint64_t bytes;
    uint64_t frees;
};

/* The shim exports this as benchalloc_api_1. It never changes; a new one would get a new name. */
struct benchalloc_api_ {
    bool (*read)(struct benchalloc_counts *);
    bool (*snapshot)(const char *);
};

/* By name, since a weak reference is settled at link time in a program that is not PIE. */
static inline const struct benchalloc_api_ *benchalloc_find_(void)
{
    static const struct benchalloc_api_ absent = {BENCHALLOC_NULL_, BENCHALLOC_NULL_};
    static const struct benchalloc_api_ *known;
    const struct benchalloc_api_ *api = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!api) {
        api = BENCHALLOC_CAST_(const struct benchalloc_api_ *,
                               dlsym(BENCHALLOC_NULL_, "benchalloc_api_1"));
        if (!api) {
            dlerror(); /* the program must not find our failure there */
            api = &absent;
        }
        __atomic_store_n(&known, api, __ATOMIC_RELAXED);
    }
    return api;
}

/* False, with zeros, if the shim is absent or cannot see this program's allocations. */
static inline bool benchalloc_read(struct benchalloc_counts *counts)
{
    const struct benchalloc_api_ *api = benchalloc_find_();
    if (api->read && api->read(counts))
        return true;
    counts->allocs = counts->bytes = counts->frees = 0;
    return false;
}

/* Writes the heap profile as it stands to `path`, or to the next numbered snapshot if that is NULL,
 * and waits for the file. False if it could not, or nothing is being sampled: that takes
 * BENCHALLOC_MEMPROFILE or BENCHALLOC_SIGNAL. */
static inline bool benchalloc_snapshot(const char *path)
{
    const struct benchalloc_api_ *api = benchalloc_find_();
    return api->snapshot && api->snapshot(path);
}

#ifdef __cplusplus
}
#endif

#endif
