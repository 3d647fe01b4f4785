#include "preload/stack.h"

#include "preload/memory.h"
#include "preload/sites.h"
#include "preload/steps.h"

#include <stdlib.h>
#include <string.h>

static _Atomic uint64_t generation = 1;
static _Atomic int unloading;
static THREAD_LOCAL int unloading_here;

static void next_generation(void)
{
    steps_renew(++generation);
}

void stack_before_unload(void)
{
    unloading++;
    unloading_here++;
}

void stack_after_unload(void)
{
    next_generation();
    unloading_here--;
    unloading--;
}

void stack_after_fork(void)
{
    next_generation();
    unloading = unloading_here;
}

/* The shim's own frames are levels too. */
enum { MOST_LEVELS = STACK_MOST_FRAMES + 32, MOST_CHECKS_PER_LEVEL = 3 };

struct registers {
    uintptr_t pc, sp, bp;
};

/* A frame of the stack being walked. */
struct visit {
    struct registers at;
    union step step;
};

/* A frame of the previous stack. The counts and the hash cover it and all that is further out. */
struct level {
    struct registers at;
    uintptr_t bp_mask; /* all ones if the walk from here on depends on bp */
    uint64_t hash;
    uint32_t depth, checks;
};

/* A word of the stack that the walk went by. */
struct check {
    uintptr_t address, value;
};

/* A walk is a function of its registers and of the words that it reads. So if it comes to a level's
 * registers, and the words that were read from there on are the same, its rest is known. Reading
 * them is several times as quick as walking, because no read has to wait for another. */
struct walker {
    struct stack stack;
    uint64_t generation;
    size_t level_count;
    uint64_t frames[MOST_LEVELS];     /* filled from the end */
    struct level levels[MOST_LEVELS]; /* outermost first, as are the checks */
    struct visit visits[MOST_LEVELS]; /* innermost first */
    struct check checks[MOST_LEVELS * MOST_CHECKS_PER_LEVEL];
};

struct walker *stack_new_walker(void)
{
    return arena_alloc(sizeof(struct walker));
}

static const struct stack *walk_by_libunwind(struct walker *walker)
{
    size_t depth = unwinder_walk(walker->frames, STACK_MOST_FRAMES);
    walker->level_count = 0;
    walker->stack = (struct stack){walker->frames, depth, sites_hash(walker->frames, depth), false};
    return &walker->stack;
}

#ifdef __x86_64__

enum { LARGEST_GUESSED_FRAME = 0x4000 };

static THREAD_LOCAL struct span readable;

INLINE bool load(uintptr_t address, uintptr_t *value)
{
    if (!memory_readable(&readable, address))
        return false;
    __builtin_memcpy(value, (const void *)address, sizeof *value);
    return true;
}

INLINE uintptr_t place_of_bp(union step step, uintptr_t bp, uintptr_t cfa)
{
    return (step.bp == BP_AT_CFA ? cfa : bp) + (uintptr_t)step.bp_offset;
}

/* A frame without unwind information is taken to have a frame pointer, if bp is near enough. That
 * may lead anywhere, such as to a neighbouring stack that has been unmapped since it was read; so
 * the walk asks the kernel afresh from here on, and is not remembered. */
static COLD union step guess(union step step, uintptr_t sp, uintptr_t bp, bool *doubting)
{
    if (bp - sp > LARGEST_GUESSED_FRAME)
        return step;
    if (!*doubting)
        readable = (struct span){0};
    *doubting = true;
    return (union step){.kind = RULE_BP, .bp = BP_AT_BP, .cfa_offset = 16, .module = step.module};
}

/* Moves to the caller's frame. Returns false at the end of the stack. */
INLINE bool step_out(union step step, struct registers *at)
{
    uintptr_t cfa = at->sp + (uintptr_t)step.cfa_offset;
    if (unlikely(step.kind != RULE_SP)) {
        cfa = at->bp + (uintptr_t)step.cfa_offset;
        if (step.kind != RULE_BP && (step.kind != RULE_BP_SAVED || !load(cfa, &cfa)))
            return false;
    }
    if (step.bp != BP_UNCHANGED && !load(place_of_bp(step, at->bp, cfa), &at->bp))
        return false;
    at->sp = cfa;
    return load(cfa - 8, &at->pc) && at->pc > 1;
}

/* Tries the first `count` checks in the order of the walk, so that it reads nothing that the walk
 * would not. Returns 0 if all hold, or else the number of the one that fails, from 1. */
INLINE size_t find_change(const struct walker *walker, size_t count)
{
    struct span span = readable;
    for (; count; count--) {
        const struct check *check = &walker->checks[count - 1];
        uintptr_t value;
        if (unlikely(check->address - span.low >= span.size))
            break;
        __builtin_memcpy(&value, (const void *)check->address, sizeof value);
        if (unlikely(value != check->value))
            break;
    }
    return count;
}

/* Whether the innermost of the `*kept` levels is this frame, and all beyond it as it was. Drops the
 * levels that cannot be part of this stack. */
INLINE bool rejoins(const struct walker *walker, size_t *kept, const struct registers *at)
{
    while (*kept && walker->levels[*kept - 1].at.sp < at->sp)
        --*kept;
    if (!*kept)
        return false;
    const struct level *level = &walker->levels[*kept - 1];
    if (((level->at.sp ^ at->sp) | (level->at.pc ^ at->pc) |
         ((level->at.bp ^ at->bp) & level->bp_mask)) != 0)
        return false;
    size_t changed = find_change(walker, level->checks);
    while (changed && *kept && walker->levels[*kept - 1].checks >= changed)
        --*kept;
    return !changed;
}

/* Returns the new number of checks, with those of the step from `visit` to `caller`. */
INLINE uint32_t add_checks(struct walker *walker, const struct visit *visit,
                           const struct level *caller)
{
    uint32_t count = caller->checks;
    uintptr_t cfa = caller->at.sp;
    walker->checks[count++] = (struct check){cfa - 8, caller->at.pc};
    if (unlikely(caller->bp_mask) && visit->step.bp != BP_UNCHANGED)
        walker->checks[count++] =
            (struct check){place_of_bp(visit->step, visit->at.bp, cfa), caller->at.bp};
    if (unlikely(visit->step.kind == RULE_BP_SAVED))
        walker->checks[count++] =
            (struct check){visit->at.bp + (uintptr_t)visit->step.cfa_offset, cfa};
    return count;
}

/* Whether the step goes by bp, or hands it on to a caller that does. */
INLINE bool depends_on_bp(union step step, const struct level *caller)
{
    return step.kind != RULE_SP || step.bp == BP_AT_BP ||
           (caller->bp_mask && step.bp == BP_UNCHANGED);
}

/* Puts the visited frames on top of the levels that are kept. */
INLINE void remember(struct walker *walker, size_t kept, size_t visited)
{
    for (struct level *level = &walker->levels[kept]; visited--; level++) {
        const struct visit *visit = &walker->visits[visited];
        struct level next = {.at = visit->at};
        if (level != walker->levels) {
            const struct level *caller = level - 1;
            next.bp_mask = depends_on_bp(visit->step, caller) ? UINTPTR_MAX : 0;
            next.hash = caller->hash;
            next.depth = caller->depth;
            next.checks = add_checks(walker, visit, caller);
        }
        uintptr_t address = visit->at.pc - 1;
        if (!shim_contains(address)) {
            uint64_t frame = DUMP_FRAME_ADDRESS(address) | (uint64_t)visit->step.module
                                                               << DUMP_MODULE_SHIFT;
            walker->frames[MOST_LEVELS - ++next.depth] = frame;
            next.hash = sites_hash_callee(next.hash, frame);
        }
        *level = next;
    }
}

static const struct stack *conclude(struct walker *walker, size_t kept, size_t visited,
                                    bool reusable)
{
    remember(walker, kept, visited);
    const struct level *top = &walker->levels[kept + visited - 1];
    struct stack *stack = &walker->stack;
    *stack =
        (struct stack){&walker->frames[MOST_LEVELS - top->depth], top->depth, top->hash, false};
    if (unlikely(stack->depth > STACK_MOST_FRAMES)) {
        stack->depth = STACK_MOST_FRAMES;
        stack->hash = sites_hash(stack->frames, stack->depth);
    }
    walker->level_count = reusable ? kept + visited : 0;
    return stack;
}

INLINE const struct stack *walk_by_rules(struct walker *walker)
{
    struct registers at;
    __asm__ volatile("mov %%rbp, %2\n\tmov %%rsp, %1\n\tlea 0(%%rip), %0"
                     : "=r"(at.pc), "=r"(at.sp), "=r"(at.bp));
    uint64_t now = unloading ? 0 : generation;
    size_t kept = likely(walker->generation == now) ? walker->level_count : 0, visited = 0;
    bool lasting = true, doubting = false;
    walker->generation = now;
    while (!rejoins(walker, &kept, &at) || kept + visited > MOST_LEVELS) {
        union step step = steps_at(at.pc - 1, now);
        if (unlikely(step.kind == RULE_ASK_LIBUNWIND))
            return walk_by_libunwind(walker);
        if (unlikely(step.kind == RULE_GUESS))
            step = guess(step, at.sp, at.bp, &doubting);
        walker->visits[visited++] = (struct visit){at, step};
        lasting &= step.lasting;
        /* Any other end depends on more than the checks would hold. */
        if (unlikely(!step_out(step, &at) || visited == MOST_LEVELS))
            return conclude(walker, 0, visited, lasting && step.kind == RULE_OUTERMOST);
    }
    if (visited || kept != walker->level_count)
        return conclude(walker, kept, visited, lasting);
    walker->stack.unchanged = true;
    return &walker->stack;
}

#endif

static enum { BY_NOTHING, BY_LIBUNWIND, BY_RULES } method;

const char *stack_prepare(void)
{
    const char *problem = unwinder_load();
    if (problem || method)
        return problem;
    method = BY_LIBUNWIND;
#ifdef __x86_64__
    const char *choice = secure_getenv("BENCHALLOC_UNWIND");
    if ((!choice || strcmp(choice, "libunwind") != 0) && steps_prepare())
        method = BY_RULES;
#endif
    return NULL;
}

const struct stack *stack_capture(struct walker *walker)
{
#ifdef __x86_64__
    if (likely(method == BY_RULES))
        return walk_by_rules(walker);
#endif
    walker->stack.frames = walker->frames;
    return method == BY_LIBUNWIND ? walk_by_libunwind(walker) : &walker->stack;
}
