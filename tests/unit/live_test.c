/* The table of live blocks against a plain array. The shim is not a library to link, so its sources
 * are included. */
#include "unit.h"

#include "preload/live.c" /* NOLINT(bugprone-suspicious-include) */
#include "util/rng.h"

#include <pthread.h>
#include <stdlib.h>

enum { KEYS = 3000, STEPS = 60000, THREADS = 4 };

static bool out_of_memory;
static _Atomic size_t mapped;

void *pages_map_table(size_t size)
{
    if (out_of_memory)
        return NULL;
    mapped += size;
    return calloc(1, size);
}

void pages_unmap(void *pages, size_t size)
{
    mapped -= size;
    free(pages);
}

/* Key k is the address base + k * stride. A size of 0 means that it is absent. */
struct model {
    uintptr_t base, stride;
    size_t sizes[KEYS];
};

static void *address_of(const struct model *model, size_t key)
{
    return (void *)(model->base + key * model->stride);
}

/* These return whether the table agrees, since cmocka cannot fail a test from another thread. */
static bool add_agrees(struct model *model, size_t key, size_t size)
{
    struct live_block block = {.address = address_of(model, key), .size = size}, stale;
    size_t old = model->sizes[key];
    model->sizes[key] = size;
    return live_add(&block, &stale) &&
           (old ? stale.address == block.address && stale.size == old : !stale.address);
}

static bool remove_agrees(struct model *model, size_t key)
{
    struct live_block removed;
    void *address = address_of(model, key);
    size_t old = model->sizes[key];
    model->sizes[key] = 0;
    if (!old)
        return !live_remove(address, &removed);
    return live_filtered(address) && live_remove(address, &removed) && removed.address == address &&
           removed.size == old;
}

/* Fills and drains by turns, and leaves the table without any of the model's keys. */
static bool walk_agrees(struct model *model, uint64_t seed)
{
    bool agrees = true;
    for (size_t step = 1; step <= STEPS && agrees; step++) {
        size_t key = rng_below(&seed, KEYS);
        bool adds = rng_below(&seed, 10) < (step / 10000 % 2 ? 2 : 8);
        agrees = adds ? add_agrees(model, key, step) : remove_agrees(model, key);
    }
    for (size_t key = 0; key < KEYS && agrees; key++)
        agrees = remove_agrees(model, key);
    return agrees;
}

static bool filter_is_empty(void)
{
    for (size_t i = 0; i < LIVE_FILTER_SIZE; i++)
        if (live_filter[i])
            return false;
    return true;
}

static int start_empty(__attribute__((unused)) void **state)
{
    out_of_memory = false;
    for (size_t i = 0; i < sizeof shards / sizeof *shards; i++)
        if (shards[i].slots != shards[i].own_slots)
            pages_unmap(shards[i].slots, shards[i].size * sizeof *shards[i].slots);
    live_after_fork();
    return 0;
}

TEST(random_steps_agree_with_the_model)
{
    static const uintptr_t strides[] = {8, 16, 48, 4096, 1 << 16, 1 << 22, UINT64_C(1) << 32};
    for (uint64_t seed = 0; seed < 3 * sizeof strides / sizeof *strides; seed++) {
        uint64_t random = seed;
        struct model model = {
            16 + 16 * rng_below(&random, UINT64_C(1) << 42), strides[seed / 3], {0}};
        if (!walk_agrees(&model, random) || !filter_is_empty())
            fail_msg("seed %d", (int)seed);
    }
}

/* All of these addresses share one counter, which cannot count that high. */
TEST(a_full_filter_counter_hides_no_block)
{
    struct model model = {64, UINT64_C(1) << 38, {0}};
    assert_ptr_equal(live_filter_entry(address_of(&model, 0)),
                     live_filter_entry(address_of(&model, KEYS - 1)));
    assert_true(walk_agrees(&model, 1));
}

TEST(running_out_of_memory_loses_no_earlier_block)
{
    struct model model = {1 << 16, 16, {0}};
    size_t key = 1;
    assert_true(add_agrees(&model, 0, 1));
    out_of_memory = true;
    while (key < KEYS && add_agrees(&model, key, 1))
        key++;
    assert_true(key < KEYS);
    model.sizes[key] = 0;
    for (key = 0; key < KEYS; key++)
        assert_true(remove_agrees(&model, key));
    assert_true(filter_is_empty());
}

static void *walk_in_thread(void *arg)
{
    struct model *model = arg;
    return walk_agrees(model, model->base) ? model : NULL;
}

/* Their addresses interleave, so they share shards and filter counters. */
TEST(threads_do_not_disturb_each_other)
{
    static struct model models[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        models[i] = (struct model){4096 + 16 * i, 16 * THREADS, {0}};
        assert_int_equal(pthread_create(&threads[i], NULL, walk_in_thread, &models[i]), 0);
    }
    int agreed = 0;
    for (int i = 0; i < THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        agreed += result != NULL;
    }
    assert_int_equal(agreed, THREADS);
    assert_true(filter_is_empty());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(random_steps_agree_with_the_model, start_empty),
        cmocka_unit_test_setup(a_full_filter_counter_hides_no_block, start_empty),
        cmocka_unit_test_setup(running_out_of_memory_loses_no_earlier_block, start_empty),
        cmocka_unit_test_setup(threads_do_not_disturb_each_other, start_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
