/* C++'s new and delete. Each hook forwards to the next definition of its own name, so that a
 * replacement keeps its own pair, and new handlers and bad_alloc work as ever. */
#include "preload/operators.h"

#include "preload/count.h"
#include "preload/dynamic.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Static_assert(sizeof(size_t) == 8, "the mangled names below are those of 64-bit targets");

/* No form takes more than two words after the first, and they travel in registers. */
typedef void *new_fn(size_t, uintptr_t, uintptr_t);
typedef void delete_fn(void *, uintptr_t, uintptr_t);

/* `standard` is set for the C++ runtime's own, which end in malloc and free and need no help. */
struct next {
    void *_Atomic standard;
    void *_Atomic any;
};

/* clang-format off */
#define NEW_FORMS(X) \
    X(_Znwm) X(_Znam) \
    X(_ZnwmRKSt9nothrow_t) X(_ZnamRKSt9nothrow_t)
#define ALIGNED_NEW_FORMS(X) \
    X(_ZnwmSt11align_val_t) X(_ZnamSt11align_val_t) \
    X(_ZnwmSt11align_val_tRKSt9nothrow_t) X(_ZnamSt11align_val_tRKSt9nothrow_t)
#define DELETE_FORMS(X) \
    X(_ZdlPv) X(_ZdaPv) \
    X(_ZdlPvm) X(_ZdaPvm) \
    X(_ZdlPvRKSt9nothrow_t) X(_ZdaPvRKSt9nothrow_t) \
    X(_ZdlPvSt11align_val_t) X(_ZdaPvSt11align_val_t) \
    X(_ZdlPvmSt11align_val_t) X(_ZdaPvmSt11align_val_t) \
    X(_ZdlPvSt11align_val_tRKSt9nothrow_t) X(_ZdaPvSt11align_val_tRKSt9nothrow_t)
/* clang-format on */

#define INDEX(name) FORM##name,
enum { NEW_FORMS(INDEX) ALIGNED_NEW_FORMS(INDEX) DELETE_FORMS(INDEX) FORM_COUNT };
static struct next next[FORM_COUNT];

/* Without the shim, the caller would have failed to load. */
static COLD _Noreturn void die_undefined(void)
{
    static const char text[] = "libbenchalloc.so: operator new or delete is undefined; "
                               "link with c++, not cc\n";
    ssize_t written = write(STDERR_FILENO, text, sizeof text - 1);
    (void)written;
    abort();
}

static COLD void *resolve(struct next *form, const char *name)
{
    const char *file = "";
    void *fn = dynamic_find_next(name, &file);
    if (!fn)
        die_undefined();
    if (strstr(file, "/libstdc++.so") || strstr(file, "/libc++.so") ||
        strstr(file, "/libc++abi.so"))
        form->standard = fn;
    form->any = fn;
    return fn;
}

void operators_forget(void)
{
    for (int i = 0; i < FORM_COUNT; i++)
        next[i].any = next[i].standard = NULL;
}

static void *counted_new(size_t size, uintptr_t a, uintptr_t b, struct next *form, const char *name)
{
    void *fn = load_relaxed(&form->any);
    new_fn *real_new = likely(fn) ? fn : resolve(form, name);
    struct mark mark = count_mark();
    return count_alloc_once(mark, real_new(size, a, b), size);
}

static void counted_delete(void *block, uintptr_t a, uintptr_t b, struct next *form,
                           const char *name)
{
    void *fn = load_relaxed(&form->any);
    delete_fn *real_delete = likely(fn) ? fn : resolve(form, name);
    struct mark mark = count_mark();
    if (block && count_watches(mark.thread, block))
        tracker_free(block, NULL);
    real_delete(block, a, b);
    if (block)
        count_free_once(mark);
}

/* The standard new asks malloc for another size when it is given 0, or an alignment. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are definitions */
#define NEW(name)                                                                                  \
    EXPORT void *name(size_t size, uintptr_t a, uintptr_t b)                                       \
    {                                                                                              \
        new_fn *standard = load_relaxed(&next[FORM##name].standard);                               \
        if (likely(standard && size))                                                              \
            return standard(size, a, b);                                                           \
        return counted_new(size, a, b, &next[FORM##name], #name);                                  \
    }
#define ALIGNED_NEW(name)                                                                          \
    EXPORT void *name(size_t size, uintptr_t a, uintptr_t b)                                       \
    {                                                                                              \
        return counted_new(size, a, b, &next[FORM##name], #name);                                  \
    }
#define DELETE(name)                                                                               \
    EXPORT void name(void *block, uintptr_t a, uintptr_t b)                                        \
    {                                                                                              \
        delete_fn *standard = load_relaxed(&next[FORM##name].standard);                            \
        if (likely(standard))                                                                      \
            standard(block, a, b);                                                                 \
        else                                                                                       \
            counted_delete(block, a, b, &next[FORM##name], #name);                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

NEW_FORMS(NEW)
ALIGNED_NEW_FORMS(ALIGNED_NEW)
DELETE_FORMS(DELETE)
