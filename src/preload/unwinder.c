#include "preload/unwinder.h"

#include "preload/dynamic.h"
#include "preload/gate.h"
#include "preload/memory.h"
#include "preload/modules.h"
#include "preload/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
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

/* ---- Memory, real and symbolic ---- */

/* During a symbolic step, a word of memory reads as its own address with this tag. */
#define LOADED_TAG (UINT64_C(0x5a5a) << 48)

struct symbolic {
    unw_context_t context;
    unw_cursor_t cursor;
};

static THREAD_LOCAL struct symbolic *symbolic;
static THREAD_LOCAL struct span readable;
static THREAD_LOCAL bool masked;

static int access_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int writing,
                         void *arg)
{
    (void)space, (void)arg;
    if (writing) {
        memcpy((void *)address, value, sizeof *value);
    } else if (symbolic && address - (uintptr_t)symbolic >= sizeof *symbolic) {
        *value = address | LOADED_TAG;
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

/* It blocks signals around each of its locks. For our calls that is done once, for all. */
static int mask_unless_masked(int how, const sigset_t *set, sigset_t *old)
{
    return masked ? 0 : sigprocmask(how, set, old);
}

/* Some builds search each object's file for .debug_frame at every step. The program may be using
 * this libunwind too, and only it has any business reading files. */
static int open_unless_muted(const char *path, int flags)
{
    if (!thread_self->muted)
        return open(path, flags, 0);
    errno = ENOENT;
    return -1;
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
    const struct redirect redirects[] = {{"pipe2", no_pipe},
                                         {"open", open_unless_muted},
                                         {"open64", open_unless_muted},
                                         {"sigprocmask", mask_unless_masked},
                                         {"dl_iterate_phdr", visit_object},
                                         {0}};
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

static bool begin_use(sigset_t *old)
{
    sigset_t all;
    if (!gate_enter())
        return false;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, old);
    masked = true;
    return true;
}

static void end_use(const sigset_t *old)
{
    masked = false;
    sigprocmask(SIG_SETMASK, old, NULL);
    gate_leave();
}

size_t unwinder_walk(uint64_t *frames, size_t most)
{
    unw_context_t context;
    unw_cursor_t cursor;
    sigset_t old;
    size_t depth = 0;
    if (!begin_use(&old))
        return 0;
    readable = (struct span){0}; /* libunwind may guess its way to memory that is gone */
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
    end_use(&old);
    return depth;
}

#ifdef __x86_64__

/* A symbol stands for an unknown register, and is the middle of a zone of its own, so that a symbol
 * plus an offset can be told from the result. The zones are real memory, because libunwind follows
 * pointers in a DWARF expression without asking us. SYMBOL_SP is last: its offsets can be huge. */
enum symbol { SYMBOL_OTHER, SYMBOL_SAVED, SYMBOL_BP, SYMBOL_SP, SYMBOLS };
enum { ZONE = 1 << 20, NEAR_WORDS = 256, SAVED_WORDS = 32, SAVED_STRIDE = 4096 };

static char *zones;

static uint64_t symbol_value(enum symbol symbol)
{
    return (uintptr_t)zones + (uintptr_t)symbol * ZONE + ZONE / 2;
}

/* Words near a symbol point to SYMBOL_OTHER, so a chain of pointers stays in the zones. Those just
 * below bp, where a frame that realigns the stack saves its CFA, say which word they are. */
bool unwinder_prepare_learning(void)
{
    if (!(zones = pages_map((size_t)SYMBOLS * ZONE)))
        return false;
    for (enum symbol symbol = 0; symbol < SYMBOLS; symbol++)
        for (int i = -NEAR_WORDS; i < NEAR_WORDS && symbol != SYMBOL_SAVED; i++)
            ((uint64_t *)symbol_value(symbol))[i] = symbol_value(SYMBOL_OTHER);
    for (int i = 1; i <= SAVED_WORDS; i++)
        ((uint64_t *)symbol_value(SYMBOL_BP))[-i] = symbol_value(SYMBOL_SAVED) + i * SAVED_STRIDE;
    return true;
}

/* Whether the value is the symbol plus an offset. */
static bool split(uint64_t value, enum symbol symbol, int32_t *offset)
{
    int64_t distance = (int64_t)(value - symbol_value(symbol));
    *offset = (int32_t)distance;
    return distance >= -ZONE / 2 && distance < (symbol == SYMBOL_SP ? INT32_MAX : ZONE / 2);
}

/* The address that the value was loaded from, or 0. */
static uint64_t origin(uint64_t value)
{
    return value >> 48 == LOADED_TAG >> 48 ? value ^ LOADED_TAG : 0;
}

static struct rule decode(uint64_t cfa, uint64_t pc, uint64_t bp)
{
    struct rule rule = {0}, complex = {0};
    int32_t saved;
    if (origin(pc) != cfa - 8)
        return complex;
    if (split(cfa, SYMBOL_SP, &rule.cfa_offset))
        rule.kind = RULE_SP;
    else if (split(cfa, SYMBOL_BP, &rule.cfa_offset))
        rule.kind = RULE_BP;
    else if (split(cfa, SYMBOL_SAVED, &saved) && saved % SAVED_STRIDE == 0)
        rule = (struct rule){.kind = RULE_BP_SAVED, .cfa_offset = -8 * (saved / SAVED_STRIDE)};
    else
        return complex;
    if (bp == symbol_value(SYMBOL_BP))
        return rule;
    rule.bp = split(origin(bp), SYMBOL_BP, &rule.bp_offset) ? BP_AT_BP : BP_AT_CFA;
    if (rule.bp == BP_AT_BP)
        return rule;
    rule.bp_offset = (int32_t)(origin(bp) - cfa);
    return rule.kind == RULE_SP && split(origin(bp), SYMBOL_SP, &saved) ? rule : complex;
}

static struct rule step_symbolically(uintptr_t address, unw_context_t *context,
                                     unw_cursor_t *cursor)
{
    unw_proc_info_t function;
    unw_word_t cfa, pc, bp;
    greg_t *registers = context->uc_mcontext.gregs;
    for (int i = 0; i < NGREG; i++)
        registers[i] = (greg_t)symbol_value(SYMBOL_OTHER);
    registers[REG_RSP] = (greg_t)symbol_value(SYMBOL_SP);
    registers[REG_RBP] = (greg_t)symbol_value(SYMBOL_BP);
    registers[REG_RIP] = (greg_t)address + 1; /* it takes it for a return address */
    if (unw.init(cursor, context) < 0)
        return (struct rule){.kind = RULE_ASK_LIBUNWIND};
    /* Lacking information, libunwind makes up a function of one byte. */
    if (unw.get_proc_info(cursor, &function) < 0 || function.end_ip - function.start_ip == 1)
        return (struct rule){.kind = RULE_GUESS};
    int status = unw.step(cursor);
    if (status == 0)
        return (struct rule){.kind = RULE_OUTERMOST};
    if (status < 0 || unw.get_reg(cursor, UNW_REG_SP, &cfa) < 0 ||
        unw.get_reg(cursor, UNW_REG_IP, &pc) < 0 || unw.get_reg(cursor, UNW_X86_64_RBP, &bp) < 0)
        return (struct rule){.kind = RULE_ASK_LIBUNWIND};
    return decode(cfa, pc, bp);
}

bool unwinder_learn(uintptr_t address, struct rule *rule)
{
    struct symbolic state = {0};
    sigset_t old;
    if (!begin_use(&old))
        return false;
    symbolic = &state;
    *rule = step_symbolically(address, &state.context, &state.cursor);
    symbolic = NULL;
    end_use(&old);
    return true;
}

#endif
