/* libunwind, loaded on demand and made safe to run inside malloc.
 *
 * It is loaded privately, so that its _Unwind_* functions displace nobody's. Five of its habits
 * are changed: it checks addresses through a pipe, whose numbers the program may close and reuse;
 * it takes the loader's lock, which the thread that is allocating may hold or wait for; it
 * holds a lock on its cache meanwhile; it blocks signals many times over for one step; and it
 * may open files. */
#ifndef PRELOAD_UNWINDER_H
#define PRELOAD_UNWINDER_H

#include "preload/shim.h"

/* Call it muted. Returns NULL, or what is wrong. */
const char *unwinder_load(void);

/* The caller's stack as frames of a dump, by libunwind alone, less the shim's frames. */
size_t unwinder_walk(uint64_t *frames, size_t most);

/* How to get from a frame to its caller's on x86-64, where the return address is the word below the
 * canonical frame address (CFA). */
struct rule {
    enum rule_kind {
        RULE_ASK_LIBUNWIND, /* nothing simple describes it */
        RULE_OUTERMOST,
        RULE_GUESS,    /* there is no unwind information: try the frame pointer */
        RULE_SP,       /* CFA = sp + offset */
        RULE_BP,       /* CFA = bp + offset */
        RULE_BP_SAVED, /* CFA = the word at bp + offset, in a frame that realigns the stack */
    } kind;
    enum rule_bp { BP_UNCHANGED, BP_AT_CFA, BP_AT_BP } bp;
    int32_t cfa_offset, bp_offset;
};

/* Once, before unwinder_learn. Returns false when out of memory. */
bool unwinder_prepare_learning(void);
/* Finds the rule at an address by letting libunwind take a step on symbolic registers.
 * Returns false if it cannot be asked just now. */
bool unwinder_learn(uintptr_t address, struct rule *rule);

#endif
