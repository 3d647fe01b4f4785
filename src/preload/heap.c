#include "preload/heap.h"

#include "preload/maths.h"
#include "preload/stack.h"
#include "util/clock.h"
#include "util/rng.h"

#include <stdlib.h>

/* Frees by other threads are counted apart, so that the owner's need no atomic instruction. */
enum { ALLOC_OBJECTS, ALLOC_BYTES, FREED_OBJECTS, FREED_BYTES, TAKEN_OBJECTS, TAKEN_BYTES };

/* Weights are fixed-point, so that a free takes away exactly what its allocation added. */
enum { ONE_OBJECT = 65536, ONE_BYTE = 64 };

struct sampler {
    struct sites sites;
    struct walker *walker;
    struct site *latest; /* of the walker's previous stack */
};

int64_t heap_rate;
static int64_t began;
static _Atomic uint64_t seed;

void heap_start(int64_t rate)
{
    const char *fixed = secure_getenv("BENCHALLOC_SEED");
    began = clock_read(CLOCK_REALTIME);
    seed = fixed ? strtoull(fixed, NULL, 10) : (uint64_t)began;
    heap_rate = rate;
}

void heap_draw(struct thread *thread)
{
    if (heap_rate <= 1) {
        thread->sample_at = heap_rate ? 0 : UINT64_MAX;
        return;
    }
    if (!thread->rng) {
        uint64_t state = seed++;
        thread->rng = rng_next(&state);
    }
    double gap = (double)heap_rate * maths_exponential(rng_next(&thread->rng));
    thread->sample_at = thread->bytes + (gap > 0 ? (uint64_t)gap : 0) + 1;
}

static COLD struct sampler *add_sampler(struct thread *thread)
{
    struct sampler *sampler = arena_alloc(sizeof *sampler);
    if (!sampler || !(sampler->walker = stack_new_walker()))
        return NULL;
    thread->sampler = sampler;
    return sampler;
}

struct site *heap_site(struct thread *thread)
{
    struct sampler *sampler = load_relaxed(&thread->sampler);
    if (unlikely(!sampler) && !(sampler = add_sampler(thread)))
        return NULL;
    const struct stack *stack = stack_capture(sampler->walker);
    if (!stack->unchanged || !sampler->latest)
        sampler->latest =
            sites_find_or_add(&sampler->sites, stack->frames, stack->depth, stack->hash);
    return sampler->latest;
}

struct weight {
    uint64_t objects, bytes;
};

INLINE struct weight weigh(size_t size, int sign)
{
    if (heap_rate == 1)
        return (struct weight){(uint64_t)sign * ONE_OBJECT, (uint64_t)sign * size * ONE_BYTE};
    double objects = 1 / maths_hit_chance((double)size / (double)heap_rate);
    return (struct weight){(uint64_t)(sign * (int64_t)(objects * ONE_OBJECT + 0.5)),
                           (uint64_t)(sign * (int64_t)(objects * (double)size * ONE_BYTE + 0.5))};
}

void heap_uncount(struct site *site, size_t size)
{
    struct weight weight = weigh(size, -1);
    site_add(site, ALLOC_OBJECTS, weight.objects);
    site_add(site, ALLOC_BYTES, weight.bytes);
}

/* Totals, not additions, so that storing them twice does no harm. */
struct totals {
    struct thread *thread;
    struct site *site;
    uint64_t allocs, bytes;
    struct weight weight;
};

static THREAD_LOCAL const struct totals *volatile unfinished;

INLINE void store_totals(const struct totals *totals)
{
    totals->thread->allocs = totals->allocs;
    totals->thread->bytes = totals->bytes;
    store_relaxed(&totals->site->counters[ALLOC_OBJECTS], totals->weight.objects);
    store_relaxed(&totals->site->counters[ALLOC_BYTES], totals->weight.bytes);
}

void heap_count_sample(struct thread *thread, struct site *site, size_t size)
{
    struct totals totals = {thread, site, thread->allocs + 1, thread->bytes + size, weigh(size, 1)};
    totals.weight.objects += load_relaxed(&site->counters[ALLOC_OBJECTS]);
    totals.weight.bytes += load_relaxed(&site->counters[ALLOC_BYTES]);
    atomic_signal_fence(memory_order_seq_cst);
    unfinished = &totals;
    atomic_signal_fence(memory_order_seq_cst);
    store_totals(&totals);
    atomic_signal_fence(memory_order_seq_cst);
    unfinished = NULL;
}

void heap_finish_sample(void)
{
    if (unfinished)
        store_totals(unfinished);
}

void heap_count_free(const struct thread *thread, struct site *site, size_t size, int sign)
{
    struct weight weight = weigh(size, sign);
    const struct sampler *sampler = load_relaxed(&thread->sampler);
    if (sampler && site->table == &sampler->sites) {
        site_add(site, FREED_OBJECTS, weight.objects);
        site_add(site, FREED_BYTES, weight.bytes);
    } else {
        site->counters[TAKEN_OBJECTS] += weight.objects;
        site->counters[TAKEN_BYTES] += weight.bytes;
    }
}

bool heap_has_samples(void)
{
    for (struct thread *thread = thread_first(); thread; thread = thread->next)
        if (thread->sampler)
            return true;
    return false;
}

/* The owner may be freeing just now, and would write its old total back; so that is offset. */
static void clear_site(struct site *site)
{
    site->counters[ALLOC_OBJECTS] = 0;
    site->counters[ALLOC_BYTES] = 0;
    site->counters[TAKEN_OBJECTS] = -site->counters[FREED_OBJECTS];
    site->counters[TAKEN_BYTES] = -site->counters[FREED_BYTES];
}

void heap_clear(void)
{
    began = clock_read(CLOCK_REALTIME);
    for (struct thread *thread = thread_first(); thread; thread = thread->next)
        for (struct site *site = thread->sampler ? thread->sampler->sites.first : NULL; site;
             site = site->next)
            clear_site(site);
}

void heap_after_fork(void)
{
    /* Else every child would sample the same allocations. */
    began = clock_read(CLOCK_REALTIME);
    seed += (uint64_t)began;
}

static void dump_site(struct dumper *dumper, const struct site *site)
{
    /* Frees first: read in this order, while threads run, they never exceed the allocations. */
    uint64_t freed_objects = site->counters[FREED_OBJECTS] + site->counters[TAKEN_OBJECTS];
    uint64_t freed_bytes = site->counters[FREED_BYTES] + site->counters[TAKEN_BYTES];
    uint64_t objects = site->counters[ALLOC_OBJECTS], bytes = site->counters[ALLOC_BYTES];
    struct dump_stack stack = {{
        (double)objects / ONE_OBJECT,
        (double)bytes / ONE_BYTE,
        objects > freed_objects ? (double)(objects - freed_objects) / ONE_OBJECT : 0,
        bytes > freed_bytes ? (double)(bytes - freed_bytes) / ONE_BYTE : 0,
    }};
    if (objects)
        dumper_stack(dumper, site, &stack);
}

void heap_dump(struct dumper *dumper)
{
    dumper_begin(dumper, &(struct dump_begin){DUMP_HEAP, heap_rate, began, 0});
    for (struct thread *thread = thread_first(); thread; thread = thread->next) {
        const struct sampler *sampler = thread->sampler;
        for (const struct site *site = sampler ? sampler->sites.first : NULL; site;
             site = site->next)
            dump_site(dumper, site);
    }
    dumper_end(dumper);
}
