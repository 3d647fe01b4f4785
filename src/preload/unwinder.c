#include "preload/unwinder.h"

#include "preload/dynamic.h"
#include "preload/memory.h"
#include "preload/modules.h"
#include "util/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <string.h>

#define UNW_LOCAL_ONLY
#include <libunwind.h>

#define QUOTE(name) #name
#define SYMBOL(macro) QUOTE(macro)

static struct {
    __typeof__(unw_init_local) *init;
    __typeof__(unw_step) *step;
    __typeof__(unw_get_reg) *get_reg;
    __typeof__(unw_get_proc_info) *get_proc_info;
    __typeof__(unw_is_signal_frame) *is_signal_frame;
#ifdef __x86_64__
    int (*get_context)(unw_context_t *);
#endif
} unw;

/* ---- The fork gate ---- */

#define LONGEST_WAIT_NS (200 * NS_PER_MS)

static _Atomic int inside, forking;
static THREAD_LOCAL bool forking_here;

bool unwinder_try_enter(void)
{
    inside++;
    if (!forking || forking_here)
        return true;
    inside--;
    return false;
}

void unwinder_leave(void)
{
    inside--;
}

/* Waits are bounded, as the other side may need a lock that this thread's caller holds. */
static bool await_zero(_Atomic int *count)
{
    for (int64_t began = *count ? clock_now() : 0; *count; sched_yield())
        if (clock_now() - began > LONGEST_WAIT_NS)
            return false;
    return true;
}

static bool enter(void)
{
    while (!unwinder_try_enter())
        if (!await_zero(&forking))
            return false;
    return true;
}

void unwinder_before_fork(void)
{
    forking++;
    await_zero(&inside);
    forking_here = true;
}

void unwinder_after_fork(bool in_child)
{
    forking_here = false;
    if (in_child)
        inside = forking = 0;
    else
        forking--;
}

/* ---- Memory, real and symbolic ---- */

/* A symbol stands for an unknown word. Each owns a range of impossible addresses, so that a symbol
 * plus an offset can be told from the result. */
enum { SYMBOL_SP, SYMBOL_BP, SYMBOL_OTHER, FIRST_LOADED, MOST_SYMBOLS = 40 };
#define SYMBOL_TAG UINT64_C(0x5a5a)

struct symbols {
    uint64_t loaded_from[MOST_SYMBOLS];
    uint64_t count;
};

static THREAD_LOCAL struct symbols *symbolic;
static THREAD_LOCAL struct span readable;

static uint64_t symbol_value(uint64_t symbol)
{
    return SYMBOL_TAG << 48 | symbol << 32 | UINT64_C(1) << 31;
}

static int access_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int writing,
                         void *arg)
{
    (void)space, (void)arg;
    if (writing) {
        memcpy((void *)address, value, sizeof *value);
    } else if (symbolic && address >> 48 == SYMBOL_TAG && symbolic->count < MOST_SYMBOLS) {
        symbolic->loaded_from[symbolic->count] = address;
        *value = symbol_value(symbolic->count++);
    } else {
        /* Only what adjoins this stack is remembered: other memory may be unmapped at any time. */
        struct span span = readable;
        uintptr_t here = (uintptr_t)&span;
        if (!memory_readable(&span, here) || !memory_readable(&span, address))
            return -UNW_EINVAL;
        if (here - span.low < span.size)
            readable = span;
        memcpy(value, (const void *)address, sizeof *value);
    }
    return 0;
}

/* ---- Loading ---- */

static int no_pipe(int ends[2], int flags)
{
    (void)flags;
    ends[0] = ends[1] = -1;
    return 0;
}

/* libunwind looks for the object that holds one address, which is the first word of its data. */
static int visit_object(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
    const struct module *module = modules_find(*(const unw_word_t *)data);
    if (!module)
        return 0;
    struct dl_phdr_info info = {.dlpi_addr = module->info.bias,
                                .dlpi_name = module->loaded_as,
                                .dlpi_phdr = module->segments,
                                .dlpi_phnum = module->segment_count};
    return visit(&info, sizeof info, data);
}

static bool bind(void *library)
{
#define FIND(field, macro) (*(void **)&unw.field = dlsym(library, SYMBOL(macro)))
    __typeof__(unw_get_accessors) *get_accessors = dlsym(library, SYMBOL(unw_get_accessors));
    __typeof__(unw_set_caching_policy) *set_caching =
        dlsym(library, SYMBOL(unw_set_caching_policy));
    unw_addr_space_t *space = dlsym(library, SYMBOL(unw_local_addr_space));
    const struct redirect redirects[] = {
        {"pipe2", no_pipe}, {"dl_iterate_phdr", visit_object}, {0}};
    if (!get_accessors || !set_caching || !space || !FIND(init, unw_init_local) ||
        !FIND(step, unw_step) || !FIND(get_reg, unw_get_reg) ||
        !FIND(get_proc_info, unw_get_proc_info) || !FIND(is_signal_frame, unw_is_signal_frame) ||
        !dynamic_redirect(library, redirects))
        return false;
#ifdef __x86_64__
    if (!FIND(get_context, unw_tdep_getcontext))
        return false;
#endif
    get_accessors(*space)->access_mem = access_memory;
    return set_caching(*space, UNW_CACHE_NONE) == 0;
}

const char *unwinder_load(void)
{
    static bool loaded;
    if (loaded)
        return NULL;
    void *library = dynamic_open("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return "cannot load libunwind.so.8; install libunwind";
    uint64_t frame;
    if (!bind(library) || unwinder_walk(&frame, 1) != 1 || !DUMP_FRAME_MODULE(frame))
        return "this version of libunwind does not work with cbench";
    loaded = true;
    return NULL;
}

/* ---- Walking and learning ---- */

size_t unwinder_walk(uint64_t *frames, size_t most)
{
    unw_context_t context;
    unw_cursor_t cursor;
    size_t depth = 0;
    if (!enter())
        return 0;
#ifdef __x86_64__
    unw.get_context(&context);
#else
    unw_getcontext(&context);
#endif
    int status = unw.init(&cursor, &context);
    for (size_t steps = 0; status >= 0 && depth < most && steps < 2 * most + 32; steps++) {
        unw_word_t pc;
        if (unw.step(&cursor) <= 0 || unw.get_reg(&cursor, UNW_REG_IP, &pc) < 0 || !pc)
            break;
        /* Having stepped out of a signal's trampoline, the address is not a return address. */
        if (!shim_contains(pc))
            frames[depth++] = modules_frame(unw.is_signal_frame(&cursor) > 0 ? pc : pc - 1);
    }
    unwinder_leave();
    return depth;
}

#ifdef __x86_64__

/* Whether the value is the symbol plus an offset. */
static bool split(uint64_t value, uint64_t symbol, int32_t *offset)
{
    *offset = (int32_t)(value - symbol_value(symbol));
    return value >> 32 == symbol_value(symbol) >> 32;
}

/* The address that the value was loaded from, or 0. */
static uint64_t origin(const struct symbols *symbols, uint64_t value)
{
    for (uint64_t symbol = FIRST_LOADED; symbol < symbols->count; symbol++)
        if (value == symbol_value(symbol))
            return symbols->loaded_from[symbol];
    return 0;
}

static struct rule decode(const struct symbols *symbols, uint64_t cfa, uint64_t pc, uint64_t bp)
{
    struct rule rule = {0}, complex = {0};
    if (origin(symbols, pc) != cfa - 8)
        return complex;
    if (split(cfa, SYMBOL_SP, &rule.cfa_offset))
        rule.kind = RULE_SP;
    else if (split(cfa, SYMBOL_BP, &rule.cfa_offset))
        rule.kind = RULE_BP;
    else if (split(origin(symbols, cfa), SYMBOL_BP, &rule.cfa_offset))
        rule.kind = RULE_BP_SAVED;
    if (bp == symbol_value(SYMBOL_BP))
        return rule;
    uint64_t slot = origin(symbols, bp);
    rule.bp = slot >> 32 == cfa >> 32 ? BP_AT_CFA : BP_AT_BP;
    rule.bp_offset = (int32_t)(slot - cfa);
    return rule.bp == BP_AT_CFA || split(slot, SYMBOL_BP, &rule.bp_offset) ? rule : complex;
}

static struct rule step_symbolically(uintptr_t address, const struct symbols *symbols)
{
    unw_context_t context = {0};
    unw_cursor_t cursor;
    unw_proc_info_t function;
    unw_word_t cfa, pc, bp;
    for (int i = 0; i < NGREG; i++)
        context.uc_mcontext.gregs[i] = (greg_t)symbol_value(SYMBOL_OTHER);
    context.uc_mcontext.gregs[REG_RSP] = (greg_t)symbol_value(SYMBOL_SP);
    context.uc_mcontext.gregs[REG_RBP] = (greg_t)symbol_value(SYMBOL_BP);
    context.uc_mcontext.gregs[REG_RIP] = (greg_t)address + 1; /* it takes it for a return address */
    if (unw.init(&cursor, &context) < 0)
        return (struct rule){.kind = RULE_ASK_LIBUNWIND};
    /* Lacking information, libunwind makes up a function of one byte. */
    if (unw.get_proc_info(&cursor, &function) < 0 || function.end_ip - function.start_ip == 1)
        return (struct rule){.kind = RULE_GUESS};
    int status = unw.step(&cursor);
    if (status == 0)
        return (struct rule){.kind = RULE_OUTERMOST};
    if (status < 0 || unw.get_reg(&cursor, UNW_REG_SP, &cfa) < 0 ||
        unw.get_reg(&cursor, UNW_REG_IP, &pc) < 0 || unw.get_reg(&cursor, UNW_X86_64_RBP, &bp) < 0)
        return (struct rule){.kind = RULE_ASK_LIBUNWIND};
    return decode(symbols, cfa, pc, bp);
}

bool unwinder_learn(uintptr_t address, struct rule *rule)
{
    struct symbols symbols = {.count = FIRST_LOADED};
    if (!enter())
        return false;
    symbolic = &symbols;
    *rule = step_symbolically(address, &symbols);
    symbolic = NULL;
    unwinder_leave();
    return true;
}

#endif
