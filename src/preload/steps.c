#include "preload/steps.h"

#include "preload/modules.h"

enum { FIRST_BUCKETS = 1 << 10, MOST_BUCKETS = 1 << 18, GROWTH = 4, BUCKETS_PER_EVICTION = 8 };

struct steps_table *_Atomic steps_table;

void steps_renew(uint64_t generation)
{
    struct steps_table *table = steps_table;
    for (size_t i = 0; table && !steps_key(0, generation) && i <= table->mask; i++)
        for (int way = 0; way < STEPS_WAYS; way++) {
            store_relaxed(&table->buckets[i][way].check, 0);
            store_relaxed(&table->buckets[i][way].step, 0);
        }
}

#ifdef __x86_64__

static struct steps_table *new_table(size_t buckets)
{
    struct steps_table *table = pages_map_table(sizeof *table + buckets * sizeof *table->buckets);
    if (table)
        table->mask = buckets - 1;
    return table;
}

bool steps_prepare(void)
{
    steps_table = new_table(FIRST_BUCKETS);
    return steps_table != NULL && unwinder_prepare_learning();
}

static uint64_t key_of(struct steps_entry *entry, uint64_t word)
{
    return load_relaxed(&entry->check) ^ word;
}

/* Returns whether it took the place of an entry that is still good. */
static bool put(struct steps_table *table, uint64_t key, uint64_t word)
{
    static THREAD_LOCAL unsigned victim;
    struct steps_entry *bucket = steps_bucket(table, DUMP_FRAME_ADDRESS(key));
    unsigned way = 0;
    for (uint64_t old; way < STEPS_WAYS && (old = load_relaxed(&bucket[way].step)); way++)
        if ((key_of(&bucket[way], old) ^ key) >> DUMP_MODULE_SHIFT) /* of another generation */
            break;
    struct steps_entry *entry = &bucket[way < STEPS_WAYS ? way : victim++ % STEPS_WAYS];
    store_relaxed(&entry->step, word);
    store_relaxed(&entry->check, key ^ word);
    return way == STEPS_WAYS;
}

/* The old table stays, as other threads may be reading it. */
static void grow(struct steps_table *old)
{
    struct steps_table *table = new_table((old->mask + 1) * GROWTH);
    if (!table)
        return;
    for (size_t i = 0; i <= old->mask; i++) {
        for (int way = 0; way < STEPS_WAYS; way++) {
            uint64_t word = load_relaxed(&old->buckets[i][way].step);
            if (word)
                put(table, key_of(&old->buckets[i][way], word), word);
        }
    }
    steps_table = table;
}

COLD union step steps_learn(uintptr_t address, uint64_t generation)
{
    struct rule rule = {.kind = RULE_GUESS};
    uint64_t module = DUMP_FRAME_MODULE(modules_frame(address));
    if (module && !unwinder_learn(address, &rule))
        return (union step){.kind = RULE_OUTERMOST, .module = module};
    /* Code in no file has nothing to look up, and a library may come to its address later. */
    union step step = {.cfa_offset = rule.cfa_offset,
                       .kind = rule.kind,
                       .bp = rule.bp,
                       .lasting = module && generation,
                       .bp_offset = rule.bp_offset,
                       .module = module};
    if (step.cfa_offset != rule.cfa_offset || step.bp_offset != rule.bp_offset)
        step.kind = RULE_ASK_LIBUNWIND;
    struct steps_table *table = steps_table;
    size_t buckets = table->mask + 1;
    if (step.lasting && put(table, steps_key(address, generation), step.word) &&
        ++table->evictions == buckets / BUCKETS_PER_EVICTION && buckets < MOST_BUCKETS)
        grow(table);
    return step;
}

#endif
