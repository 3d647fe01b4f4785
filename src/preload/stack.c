#include "preload/stack.h"

#include "preload/memory.h"
#include "preload/modules.h"
#include "preload/unwinder.h"

#include <stdlib.h>
#include <string.h>

static _Atomic uint64_t generation;
static _Atomic int unloading;
static THREAD_LOCAL int unloading_here;

void stack_before_unload(void)
{
    unloading++;
    unloading_here++;
}

void stack_after_unload(void)
{
    generation++;
    unloading_here--;
    unloading--;
}

void stack_after_fork(void)
{
    generation++;
    unloading = unloading_here;
}

#ifdef __x86_64__

enum { BUCKET_BITS = 14, WAYS = 4, LARGEST_GUESSED_FRAME = 0x4000 };

/* A rule and its address's module, in one word. */
union step {
    uint64_t word;
    struct {
        int64_t cfa_offset : 27;
        uint64_t kind : 3, bp : 2;
        int64_t bp_offset : 16;
        uint64_t module : 16;
    };
};

/* `check` is the key xor the step, so a pair that is half written matches no key. */
static struct entry {
    _Atomic uint64_t check, step;
} (*cache)[WAYS];

static THREAD_LOCAL struct span readable;

static COLD union step learn(uintptr_t address, uint64_t key, struct entry *bucket)
{
    struct rule rule = {.kind = RULE_GUESS};
    uint64_t module = DUMP_FRAME_MODULE(modules_frame(address));
    if (module && !unwinder_learn(address, &rule))
        return (union step){.kind = RULE_OUTERMOST, .module = module};
    union step step = {.cfa_offset = rule.cfa_offset,
                       .kind = rule.kind,
                       .bp = rule.bp,
                       .bp_offset = rule.bp_offset,
                       .module = module};
    if (step.cfa_offset != rule.cfa_offset || step.bp_offset != rule.bp_offset)
        step.kind = RULE_ASK_LIBUNWIND;
    /* Code in no file has nothing to look up, and a library may come to its address later. */
    if (module && bucket) {
        static THREAD_LOCAL unsigned victim;
        unsigned way = 0;
        while (way < WAYS && load_relaxed(&bucket[way].step))
            way++;
        way = way < WAYS ? way : victim++ % WAYS;
        store_relaxed(&bucket[way].step, step.word);
        store_relaxed(&bucket[way].check, key ^ step.word);
    }
    return step;
}

INLINE union step step_at(uintptr_t address, uint64_t salt, bool cached)
{
    uint64_t key = address ^ salt;
    struct entry *bucket = cache[(address ^ address >> BUCKET_BITS) % (1 << BUCKET_BITS)];
    for (int way = 0; cached && way < WAYS; way++) {
        uint64_t word = load_relaxed(&bucket[way].step);
        if (likely((load_relaxed(&bucket[way].check) ^ word) == key))
            return (union step){word};
    }
    return learn(address, key, cached ? bucket : NULL);
}

struct registers {
    uintptr_t pc, sp, bp;
};

INLINE bool load(uintptr_t address, uintptr_t *value)
{
    if (!memory_readable(&readable, address))
        return false;
    __builtin_memcpy(value, (const void *)address, sizeof *value);
    return true;
}

/* Moves to the caller's frame. Returns false at the end of the stack. */
INLINE bool apply(union step step, struct registers *at)
{
    uintptr_t cfa = at->sp + (uintptr_t)step.cfa_offset;
    if (unlikely(step.kind != RULE_SP)) {
        if (step.kind == RULE_GUESS && at->bp - at->sp <= LARGEST_GUESSED_FRAME)
            step = (union step){.kind = RULE_BP, .cfa_offset = 16, .bp = BP_AT_BP};
        cfa = at->bp + (uintptr_t)step.cfa_offset;
        if (step.kind != RULE_BP && (step.kind != RULE_BP_SAVED || !load(cfa, &cfa)))
            return false;
    }
    if (step.bp != BP_UNCHANGED &&
        !load((step.bp == BP_AT_CFA ? cfa : at->bp) + (uintptr_t)step.bp_offset, &at->bp))
        return false;
    at->sp = cfa;
    return load(cfa - 8, &at->pc) && at->pc > 1;
}

static size_t walk_by_rules(uint64_t frames[STACK_MOST_FRAMES])
{
    struct registers at;
    __asm__ volatile("mov %%rbp, %2\n\tmov %%rsp, %1\n\tlea 0(%%rip), %0"
                     : "=r"(at.pc), "=r"(at.sp), "=r"(at.bp));
    bool cached = !unloading;
    uint64_t salt = generation << DUMP_MODULE_SHIFT;
    size_t depth = 0;
    for (size_t steps = 0; depth < STACK_MOST_FRAMES && steps < 2 * (size_t)STACK_MOST_FRAMES;
         steps++) {
        uintptr_t address = at.pc - 1;
        union step step = step_at(address, salt, cached);
        if (unlikely(step.kind == RULE_ASK_LIBUNWIND))
            return unwinder_walk(frames, STACK_MOST_FRAMES);
        if (!shim_contains(address))
            frames[depth++] = DUMP_FRAME_ADDRESS(address) | (uint64_t)step.module
                                                                << DUMP_MODULE_SHIFT;
        if (!apply(step, &at))
            break;
    }
    return depth;
}

#endif

static size_t walk_by_libunwind(uint64_t frames[STACK_MOST_FRAMES])
{
    return unwinder_walk(frames, STACK_MOST_FRAMES);
}

static size_t (*walk)(uint64_t frames[STACK_MOST_FRAMES]);

const char *stack_prepare(void)
{
    const char *problem = unwinder_load();
    if (problem || walk)
        return problem;
    walk = walk_by_libunwind;
#ifdef __x86_64__
    const char *choice = secure_getenv("BENCHALLOC_UNWIND");
    if ((!choice || strcmp(choice, "libunwind") != 0) && unwinder_prepare_learning() &&
        (cache = pages_map(sizeof *cache << BUCKET_BITS)))
        walk = walk_by_rules;
#endif
    return NULL;
}

size_t stack_capture(uint64_t frames[STACK_MOST_FRAMES])
{
    return walk ? walk(frames) : 0;
}
