/* cbench.h: write benchmarks in C11 or C++11. There is nothing to link.
 *
 *     CBENCH(Parse, b)
 *     {
 *         const char *text = load_input();
 *         while (cbench_loop(b))
 *             cbench_keep(parse(text));
 *     }
 *
 *     cc -O2 -g -shared -fPIC -fno-semantic-interposition -Wl,-Bsymbolic-functions \
 *         parse_bench.c -o libparse_bench.so
 *     cbench libparse_bench.so -count 6
 *
 * A handle is valid until the function that received it returns, and belongs to that function's
 * thread; cbench_log and cbench_error may be called from any thread. Names that end in an
 * underscore are not part of the API.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef CBENCH_H
#define CBENCH_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__cplusplus) && defined(__EXCEPTIONS)
extern "C++" {
#include <exception>
}
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The binary interface. Structs only ever grow at the end, with a new version number. ---- */

#define CBENCH_ABI_VERSION 1

typedef struct cbench cbench_t;
typedef void (*cbench_fn)(cbench_t *b, void *arg);

enum { CBENCH_LOG_, CBENCH_ERROR_, CBENCH_SKIP_, CBENCH_FATAL_, CBENCH_FACT_, CBENCH_UNIT_ };

struct cbench_host_ {
    bool (*next_batch)(cbench_t *);
    void (*stop_timer)(cbench_t *);
    void (*start_timer)(cbench_t *);
    bool (*run)(cbench_t *, cbench_fn, void *, const char *, va_list);
    void (*run_parallel)(cbench_t *, cbench_fn, void *);
    void (*set_bytes)(cbench_t *, int64_t);
    void (*report_metric)(cbench_t *, double, const char *);
    void (*max_allocs)(cbench_t *, double);
    void (*cleanup)(cbench_t *, void (*)(void *), void *);
    void (*message)(cbench_t *, int, const char *, int, const char *, va_list);
    void (*leave)(cbench_t *);
    int64_t (*iterations)(const cbench_t *);
    int64_t (*elapsed_ns)(const cbench_t *);
    const char *(*name)(const cbench_t *);
    bool (*is_short)(const cbench_t *);
    int (*procs)(const cbench_t *);
    int (*thread_index)(const cbench_t *);
};

struct cbench {
    int64_t left_; /* iterations left in this batch */
    const struct cbench_host_ *host_;
};

struct cbench_entry_ {
    int abi_version;
    int optimized;
    struct cbench_entry_ *next;
    const char *name;
    const char *file;
    const char *compiler;
    int line;
    cbench_fn fn;
    /* The library's own unwinder, through which a skip runs destructors; null in plain C. */
    void (*forced_unwind)(void);
    void (*get_cfa)(void);
    /* The C++ runtime's record of exceptions under way, and a try block; null without them. */
    void (*exception_state)(void);
    void (*guard)(cbench_t *, cbench_fn, void *);
};

/* Weak, so that all files of a library share one list. */
extern __attribute__((visibility("default"))) struct cbench_entry_ *cbench_entries_;
__attribute__((weak, used)) struct cbench_entry_ *cbench_entries_; /* NOLINT(misc-*) */

#ifdef __cplusplus
#define CBENCH_NULL_ nullptr
#else
#define CBENCH_NULL_ NULL
#endif

#ifdef __EXCEPTIONS
void cbench_forced_unwind_(void) __asm__("_Unwind_ForcedUnwind");
void cbench_get_cfa_(void) __asm__("_Unwind_GetCFA");
#define CBENCH_UNWINDER_ cbench_forced_unwind_, cbench_get_cfa_
#else
#define CBENCH_UNWINDER_ CBENCH_NULL_, CBENCH_NULL_
#endif

#if defined(__cplusplus) && defined(__EXCEPTIONS)
void cbench_exception_state_(void) __asm__("__cxa_get_globals");
#define CBENCH_CXX_RUNTIME_ cbench_exception_state_, cbench_guard_
#else
#define CBENCH_CXX_RUNTIME_ CBENCH_NULL_, CBENCH_NULL_
#endif

#ifdef __OPTIMIZE__
#define CBENCH_OPTIMIZED_ 1
#else
#define CBENCH_OPTIMIZED_ 0
#endif

#ifdef __clang__
#define CBENCH_COMPILER_ "clang " __clang_version__
#else
#define CBENCH_COMPILER_ "gcc " __VERSION__
#endif

#define CBENCH_API_ static inline __attribute__((unused))
#define CBENCH_INLINE_ static inline __attribute__((unused, always_inline))
#define CBENCH_PRINTF_(at) __attribute__((format(printf, at, (at) + 1)))

/* ---- Iterating ---- */

/* A memory barrier: pending stores happen, and memory is read afresh afterwards. */
CBENCH_INLINE_ void cbench_clobber(void)
{
    __asm__ __volatile__("" : : : "memory");
}

/* True while another iteration is wanted. Only this loop is timed, counted and profiled. Run it
 * once per call of the benchmark function, to its end: `break` fails the benchmark. */
CBENCH_INLINE_ bool cbench_loop(cbench_t *b)
{
    cbench_clobber();
    if (__builtin_expect(--b->left_ >= 0, 1))
        return true;
    return b->host_->next_batch(b);
}

/* Pause and resume time, allocation counts and profiles. Not for parallel loops. */
CBENCH_INLINE_ void cbench_stop_timer(cbench_t *b)
{
    b->host_->stop_timer(b);
}

CBENCH_INLINE_ void cbench_start_timer(cbench_t *b)
{
    b->host_->start_timer(b);
}

/* ---- Reporting ---- */

/* Bytes that one iteration processes; adds MB/s. */
CBENCH_API_ void cbench_set_bytes(cbench_t *b, int64_t bytes)
{
    b->host_->set_bytes(b, bytes);
}

/* Adds a column. The value is printed as given: divide by cbench_iterations for a per-op unit. */
CBENCH_API_ void cbench_report_metric(cbench_t *b, double value, const char *unit)
{
    b->host_->report_metric(b, value, unit);
}

/* Fails the benchmark when its unrounded allocs/op exceeds the limit. */
CBENCH_API_ void cbench_max_allocs(cbench_t *b, double limit)
{
    b->host_->max_allocs(b, limit);
}

/* ---- Asking ---- */

/* The iterations and timed nanoseconds of the loop, all threads together; call them after it. */
CBENCH_API_ int64_t cbench_iterations(const cbench_t *b)
{
    return b->host_->iterations(b);
}

CBENCH_API_ int64_t cbench_elapsed_ns(const cbench_t *b)
{
    return b->host_->elapsed_ns(b);
}

/* The full name, such as "BenchmarkParse/size=64", without the CPU suffix. */
CBENCH_API_ const char *cbench_name(const cbench_t *b)
{
    return b->host_->name(b);
}

/* Whether -short was given. */
CBENCH_API_ bool cbench_short(const cbench_t *b)
{
    return b->host_->is_short(b);
}

/* The current -cpu entry, for sizing a thread pool of your own. */
CBENCH_API_ int cbench_procs(const cbench_t *b)
{
    return b->host_->procs(b);
}

/* Which thread of cbench_run_parallel this is, from 0; 0 elsewhere. */
CBENCH_API_ int cbench_thread_index(const cbench_t *b)
{
    return b->host_->thread_index(b);
}

/* ---- Logging, skipping, failing ---- */

CBENCH_API_ CBENCH_PRINTF_(5) void cbench_message_(cbench_t *b, int kind, const char *file,
                                                   int line, const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    b->host_->message(b, kind, file, line, fmt, args);
    va_end(args);
}

CBENCH_API_ __attribute__((noreturn))
CBENCH_PRINTF_(5) void cbench_leave_(cbench_t *b, int kind, const char *file, int line,
                                     const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    b->host_->message(b, kind, file, line, fmt, args);
    va_end(args);
    b->host_->leave(b);
    __builtin_unreachable();
}

/* Each takes (b, fmt, ...). Error marks the benchmark failed and goes on. Skip and fatal leave the
 * benchmark function at once, running C++ destructors on the way. */
#define cbench_log(b, ...) cbench_message_((b), CBENCH_LOG_, __FILE__, __LINE__, __VA_ARGS__)
#define cbench_error(b, ...) cbench_message_((b), CBENCH_ERROR_, __FILE__, __LINE__, __VA_ARGS__)
#define cbench_skip(b, ...) cbench_leave_((b), CBENCH_SKIP_, __FILE__, __LINE__, __VA_ARGS__)
#define cbench_fatal(b, ...) cbench_leave_((b), CBENCH_FATAL_, __FILE__, __LINE__, __VA_ARGS__)

/* Records "key: value", such as a library's version, in a comment that `cbench report` shows. */
#define cbench_fact(b, ...) cbench_message_((b), CBENCH_FACT_, CBENCH_NULL_, 0, __VA_ARGS__)

/* Describes a custom unit to benchstat, the gate and reports: "better=higher assume=exact". */
CBENCH_API_ void cbench_unit(cbench_t *b, const char *unit, const char *metadata)
{
    cbench_message_(b, CBENCH_UNIT_, CBENCH_NULL_, 0, "%s %s", unit, metadata);
}

/* Calls fn(arg), untimed, once this call of the benchmark function has ended, however it ends;
 * newest first. The function's local variables are gone by then. */
CBENCH_API_ void cbench_cleanup(cbench_t *b, void (*fn)(void *), void *arg)
{
    b->host_->cleanup(b, fn, arg);
}

/* ---- Sub-benchmarks and threads ---- */

/* Runs fn(child, arg) as a sub-benchmark named by the format. False if it failed. */
CBENCH_API_ CBENCH_PRINTF_(4) bool cbench_run(cbench_t *b, cbench_fn fn, void *arg, const char *fmt,
                                              ...)
{
    va_list args;
    va_start(args, fmt);
    bool ok = b->host_->run(b, fn, arg, fmt, args);
    va_end(args);
    return ok;
}

/* Runs fn(handle, arg) on cbench_procs threads, which share the iterations. Each loops on its own
 * handle. ns/op is wall time over all iterations. */
CBENCH_API_ void cbench_run_parallel(cbench_t *b, cbench_fn fn, void *arg)
{
    b->host_->run_parallel(b, fn, arg);
}

#ifndef __cplusplus

/* ---- The optimiser, in C ---- */

/* The comma drops qualifiers and turns an array into a pointer. */
#define CBENCH_TYPE_(...) __typeof__((void)0, (__VA_ARGS__))
/* Classes 1 to 5 are the integers, enumerations and pointers, in gcc and clang alike. */
#define CBENCH_IS_WORD_(v)                                                                         \
    (__builtin_classify_type(v) >= 1 && __builtin_classify_type(v) <= 5 &&                         \
     sizeof(v) <= sizeof(void *))
#define CBENCH_WORD_(v, spare) __builtin_choose_expr(CBENCH_IS_WORD_(v), v, spare)

/* One cbench_opaque inside another declares the same name again. */
#define CBENCH_MAY_SHADOW_                                                                         \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")
#define CBENCH_END_SHADOW_ _Pragma("GCC diagnostic pop")

/* Makes the compiler compute x, and all that x points to. Integers and pointers stay in a
 * register; other types go through memory. */
#define cbench_keep(...)                                                                           \
    __extension__({                                                                                \
        CBENCH_TYPE_(__VA_ARGS__) cbench_kept_ = (__VA_ARGS__);                                    \
        __asm__ __volatile__("" : : "r"(CBENCH_WORD_(cbench_kept_, &cbench_kept_)) : "memory");    \
    })

/* Yields x, with its type, as a value that the compiler knows nothing about. */
#define cbench_opaque(...)                                                                         \
    __extension__({                                                                                \
        CBENCH_MAY_SHADOW_                                                                         \
        CBENCH_TYPE_(__VA_ARGS__) cbench_hidden_ = (__VA_ARGS__);                                  \
        __typeof__(cbench_hidden_) *cbench_where_ = &cbench_hidden_;                               \
        CBENCH_END_SHADOW_                                                                         \
        if (CBENCH_IS_WORD_(cbench_hidden_))                                                       \
            __asm__ __volatile__("" : "+r"(CBENCH_WORD_(cbench_hidden_, cbench_where_)));          \
        else                                                                                       \
            __asm__ __volatile__("" : "+r"(cbench_where_) : : "memory");                           \
        *cbench_where_;                                                                            \
    })

#else
} /* extern "C" */

extern "C++" {

/* ---- Exceptions and callables, in C++ ---- */

#ifdef __EXCEPTIONS
/* Turns an exception that escapes a benchmark into its failure. */
CBENCH_API_ void cbench_guard_(cbench_t *b, cbench_fn fn, void *arg)
{
    try {
        fn(b, arg);
    } catch (const std::exception &e) {
        cbench_message_(b, CBENCH_FATAL_, nullptr, 0, "uncaught exception: %s", e.what());
    } catch (...) {
        if (!std::current_exception())
            throw; /* not C++'s: pthread_exit on its way out */
        cbench_message_(b, CBENCH_FATAL_, nullptr, 0, "uncaught exception, not a std::exception");
    }
}
#endif

template <class F> static void cbench_thunk_(cbench_t *b, void *fn)
{
    (*static_cast<F *>(fn))(b);
}

/* As in C, with any callable that takes the handle in place of fn and arg. */
template <class F, class = decltype((*static_cast<F *>(nullptr))(static_cast<cbench_t *>(nullptr)))>
static inline CBENCH_PRINTF_(3) bool cbench_run(cbench_t *b, F fn, const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    bool ok = b->host_->run(b, cbench_thunk_<F>, &fn, fmt, args);
    va_end(args);
    return ok;
}

template <class F> static inline void cbench_run_parallel(cbench_t *b, F fn)
{
    b->host_->run_parallel(b, cbench_thunk_<F>, &fn);
}

/* ---- The optimiser, in C++ ---- */

template <class T> struct cbench_is_object_ {
    static constexpr bool value = __is_class(T) || __is_union(T);
};

template <class T> struct cbench_is_object_<T &> : cbench_is_object_<T> {
};

template <bool, class T> struct cbench_if_ {
};

template <class T> struct cbench_if_<true, T> {
    typedef T type;
};

/* Not an object, not an array, and not a complex number, which is aligned as its halves. */
template <class T> struct cbench_is_word_ {
    static constexpr size_t size = sizeof(T);
    static constexpr bool value =
        !cbench_is_object_<T>::value && size <= sizeof(void *) && size == alignof(T);
};

/* Newer versions of clang put no pointer to a member in a register. */
template <class T, class C> struct cbench_is_word_<T C::*> {
    static constexpr bool value = false;
};

/* A word stays in a register, unless it has no truth value, as a vector has not. Other types go
 * through memory. */
template <class T, class = bool> struct cbench_value_ {
    __attribute__((always_inline)) static void keep(const T &x)
    {
        __asm__ __volatile__("" : : "r"(__builtin_addressof(x)) : "memory");
    }
    __attribute__((always_inline)) static void hide(T &x)
    {
        keep(x);
    }
};

template <class T>
struct cbench_value_<
    T, typename cbench_if_<cbench_is_word_<T>::value, decltype(static_cast<bool>(T()))>::type> {
    __attribute__((always_inline)) static void keep(const T &x)
    {
        __asm__ __volatile__("" : : "r"(x) : "memory");
    }
    __attribute__((always_inline)) static void hide(T &x)
    {
        __asm__ __volatile__("" : "+r"(x));
    }
};

template <class T> CBENCH_INLINE_ void cbench_keep(const T &x)
{
    cbench_value_<T>::keep(x);
}

template <class R, class... A> CBENCH_INLINE_ void cbench_keep(R (&fn)(A...))
{
    cbench_keep(&fn);
}

template <class T>
CBENCH_INLINE_ typename cbench_if_<!cbench_is_object_<T>::value, T>::type cbench_opaque(T x)
{
    cbench_value_<T>::hide(x);
    return x;
}

/* A copy of an object would be timed and counted: an lvalue comes back as a reference, and an
 * rvalue is moved. */
template <class T>
CBENCH_INLINE_ typename cbench_if_<cbench_is_object_<T>::value, T>::type cbench_opaque(T &&x)
{
    auto *hidden = __builtin_addressof(x);
    __asm__ __volatile__("" : "+r"(hidden) : : "memory");
    return static_cast<T &&>(*hidden);
}

} /* extern "C++" */

#endif

/* ---- Defining ---- */

/* Defines and registers BenchmarkName; the body follows, with `b` as its handle. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `b` is a parameter's name */
#define CBENCH(Name, b)                                                                            \
    static __attribute__((noinline)) void Benchmark##Name(cbench_t *);                             \
    static void cbench_call_##Name(cbench_t *cbench_b_, void *cbench_arg_)                         \
    {                                                                                              \
        (void)cbench_arg_;                                                                         \
        Benchmark##Name(cbench_b_);                                                                \
    }                                                                                              \
    static __attribute__((constructor)) void cbench_register_##Name(void)                          \
    {                                                                                              \
        static struct cbench_entry_ entry = {                                                      \
            CBENCH_ABI_VERSION, CBENCH_OPTIMIZED_,  CBENCH_NULL_, "Benchmark" #Name,               \
            __FILE__,           CBENCH_COMPILER_,   __LINE__,     cbench_call_##Name,              \
            CBENCH_UNWINDER_,   CBENCH_CXX_RUNTIME_};                                              \
        entry.next = cbench_entries_;                                                              \
        cbench_entries_ = &entry;                                                                  \
    }                                                                                              \
    static void Benchmark##Name(__attribute__((unused)) cbench_t *b)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
