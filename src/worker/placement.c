#include "worker/placement.h"

#include "util/affinity.h"
#include "util/aslr.h"
#include "util/rng.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };
enum part { MAPPINGS, BREAK, HEAP, STACK };

void placement_pin(int cpu)
{
    static struct affinity affinity;
    affinity_pin(&affinity, cpu);
}

void placement_visit(int cpu)
{
    placement_pin(cpu);
    placement_pin(-1);
}

static size_t draw(uint64_t seed, enum part part, size_t below)
{
    uint64_t state = seed + part;
    return rng_below(&state, below);
}

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

static char *reserve(char *where, size_t size)
{
    return mmap(where, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* Each new mapping takes the first hole that fits, where a small library would always land. */
static void fill_holes(const char *edge, bool downwards, size_t page)
{
    for (size_t size = MIB; size >= page;) {
        char *filler = reserve(NULL, size);
        if (filler == MAP_FAILED)
            return;
        if ((filler < edge) == downwards) {
            munmap(filler, size);
            size /= 2;
        }
    }
}

void placement_shift_mappings(uint64_t seed, size_t library_span)
{
    /* The programs that a benchmark starts get the kernel's addresses as ever. */
    aslr_set(true);
    /* The gaps are never touched, but they count against a limit on address space, which a
     * benchmark may also set for itself. */
    bool limited = is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
    size_t page = (size_t)getpagesize(), most = limited ? MIB : 32 * MIB;
    size_t gap = most + page * draw(seed, MAPPINGS, most / page);
    char *first = reserve(NULL, MIB), *edge = reserve(NULL, MIB);
    if (first == MAP_FAILED || edge == MAP_FAILED)
        return;
    bool downwards = edge < first;
    /* So that libraries of different sizes begin at the same address. */
    if (downwards && library_span < most)
        gap -= (library_span + page - 1) / page * page;
    fill_holes(edge, downwards, page);
    reserve(downwards ? edge - gap : NULL, gap);
    sbrk((intptr_t)(page * draw(seed, BREAK, most / 4 / page + 1)));
}

/* The loader's own allocations depend on the library's path. Left alone, they would give two
 * builds' data different alignments, in every epoch alike. */
void placement_align_heap(uint64_t seed)
{
    enum { PAGE = 4 * KIB, TOO_BIG_FOR_GAPS = 4 * PAGE };
    static void *volatile padding[2];
    padding[0] = malloc(TOO_BIG_FOR_GAPS);
    padding[1] = malloc(TOO_BIG_FOR_GAPS + (draw(seed, HEAP, PAGE) - (uintptr_t)padding[0]) % PAGE);
}

size_t placement_stack_gap(uint64_t seed)
{
    return 1 + (seed ? draw(seed, STACK, (size_t)64 * KIB) : 0);
}
