/* Frees and allocates 16 to 256 bytes over 1,024 live blocks, twelve calls deep. Takes the number
 * of pairs, and prints one result. It is a program, so that any library can be preloaded. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BLOCKS = 1024, DEPTH = 12, WARM_UP = 20000 };

static void *blocks[BLOCKS];

static __attribute__((noinline)) void churn(long pairs)
{
    static uint32_t state = 1;
    for (long i = 0; i < pairs; i++) {
        state = state * 1664525 + 1013904223;
        void **block = &blocks[state >> 22];
        free(*block);
        *block = malloc(16 + (state >> 8 & 0x3fff) % 241);
    }
}

/* The depth is what a profiler pays for. The barrier keeps each frame on the stack. */
static __attribute__((noinline)) void descend(int depth, long pairs)
{
    if (depth > 1)
        descend(depth - 1, pairs);
    else
        churn(pairs);
    __asm__ __volatile__("" : : "r"(blocks) : "memory");
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    long pairs = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (pairs <= 0) {
        fputs("usage: churn PAIRS\n", stderr);
        return 2;
    }
    descend(DEPTH, WARM_UP);
    double began = now_ns();
    descend(DEPTH, pairs);
    printf("BenchmarkChurn %ld %.3f ns/op\n", pairs, (now_ns() - began) / (double)pairs);
    return 0;
}
