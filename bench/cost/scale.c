/* scale ALLOCATIONS THREADS STACKS
 * Each thread makes that many allocations, from that many distinct stacks of one depth, and keeps
 * one in eight until it ends. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEVELS = 9, MOST_STACKS = 1 << 2 * LEVELS, MOST_THREADS = 1000, KEPT_ONE_IN = 8 };

static long allocations, stacks;
static pthread_barrier_t finished;

static void *descend(int levels, long path);

/* Four ways down from each level. The barriers keep their frames, and keep them from merging. */
#define WAY(number)                                                                                \
    static __attribute__((noinline)) void *way_##number(int levels, long path)                     \
    {                                                                                              \
        void *block = descend(levels, path);                                                       \
        __asm__ __volatile__("" : : "r"(number) : "memory");                                       \
        return block;                                                                              \
    }
WAY(0)
WAY(1)
WAY(2)
WAY(3)

static void *descend(int levels, long path)
{
    static void *(*const ways[])(int, long) = {way_0, way_1, way_2, way_3};
    return levels ? ways[path % 4](levels - 1, path / 4) : malloc(64);
}

static void *work(void *unused)
{
    void **kept = NULL;
    for (long i = 0; i < allocations; i++) {
        void **block = descend(LEVELS, i % stacks);
        if (!block)
            abort();
        if (i % KEPT_ONE_IN) {
            free(block);
            continue;
        }
        *block = kept;
        kept = block;
    }
    pthread_barrier_wait(&finished);
    for (void **next; kept; kept = next) {
        next = *kept;
        free(kept);
    }
    return unused;
}

int main(int argc, char **argv)
{
    static pthread_t ids[MOST_THREADS];
    long threads = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    if (threads < 1 || threads > MOST_THREADS || (allocations = strtol(argv[1], NULL, 10)) < 1 ||
        (stacks = strtol(argv[3], NULL, 10)) < 1 || stacks > MOST_STACKS) {
        fputs("usage: scale ALLOCATIONS THREADS STACKS\n", stderr);
        return 2;
    }
    pthread_barrier_init(&finished, NULL, (unsigned)threads);
    for (long i = 0; i < threads; i++)
        if (pthread_create(&ids[i], NULL, work, NULL) != 0)
            return 1;
    for (long i = 0; i < threads; i++)
        pthread_join(ids[i], NULL);
    return 0;
}
