/* Frees and allocates 16 to 256 bytes over 1,024 live blocks, twelve calls deep. Takes the number
 * of pairs, and prints one result. It is a program, so that any library can be preloaded. Given a
 * number of threads, each does all of that, and the result is their mean. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BLOCKS = 1024, DEPTH = 12, WARM_UP = 20000, MOST_THREADS = 64 };

struct heap {
    _Alignas(128) void *blocks[BLOCKS];
    uint32_t state;
    double ns_per_pair;
};

static long pairs;
static pthread_barrier_t ready;

static __attribute__((noinline)) void churn(struct heap *heap, long count)
{
    uint32_t state = heap->state;
    for (long i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        void **block = &heap->blocks[state >> 22];
        free(*block);
        *block = malloc(16 + (state >> 8 & 0x3fff) % 241);
    }
    heap->state = state;
}

/* The depth is what a profiler pays for. The barrier keeps each frame on the stack. */
static __attribute__((noinline)) void descend(int depth, struct heap *heap, long count)
{
    if (depth > 1)
        descend(depth - 1, heap, count);
    else
        churn(heap, count);
    __asm__ __volatile__("" : : "r"(heap) : "memory");
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void *measure(void *arg)
{
    struct heap *heap = arg;
    heap->state = 1;
    descend(DEPTH, heap, pairs < WARM_UP ? pairs : WARM_UP);
    pthread_barrier_wait(&ready);
    double began = now_ns();
    descend(DEPTH, heap, pairs);
    heap->ns_per_pair = (now_ns() - began) / (double)pairs;
    return NULL;
}

int main(int argc, char **argv)
{
    static struct heap heaps[MOST_THREADS];
    pthread_t ids[MOST_THREADS];
    long threads = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    pairs = argc == 2 || argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    if (pairs <= 0 || threads < 0 || threads > MOST_THREADS) {
        fputs("usage: churn PAIRS [THREADS]\n", stderr);
        return 2;
    }
    pthread_barrier_init(&ready, NULL, threads ? (unsigned)threads : 1);
    double mean = 0;
    if (!threads) {
        measure(&heaps[0]);
        mean = heaps[0].ns_per_pair;
    }
    for (long i = 0; i < threads; i++)
        if (pthread_create(&ids[i], NULL, measure, &heaps[i]) != 0)
            return 1;
    for (long i = 0; i < threads; i++) {
        pthread_join(ids[i], NULL);
        mean += heaps[i].ns_per_pair / (double)threads;
    }
    printf("BenchmarkChurn %ld %.3f ns/op\n", pairs, mean);
    return 0;
}
