/* The allocator behind the shim. */
#ifndef PRELOAD_REAL_H
#define PRELOAD_REAL_H

#include "preload/shim.h"

/* Always callable: until the real functions are known these are stand-ins that look them up, and
 * that serve the lookup's own allocations from a small static pool. */
extern struct real {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void (*free)(void *);
    int (*posix_memalign)(void **, size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    void *(*memalign)(size_t, size_t);
    void *(*valloc)(size_t);
    void *(*pvalloc)(size_t);
    char *(*strdup)(const char *);
    char *(*strndup)(const char *, size_t);
    bool calls_no_hook; /* realloc is known to be glibc's */
} real HIDDEN;

/* For start-up: looks the functions up, if no allocation has. */
void real_start(void);

/* Whether the block came from that pool, and so is none of the program's. */
bool real_is_pooled(const void *block);

#endif
