#include "worker/escape.h"

#include <dlfcn.h>
#include <unwind.h>

/* __cxa_eh_globals, as the Itanium C++ ABI lays it out. */
struct exception_state {
    void *caught;
    unsigned uncaught;
};

static __typeof__(_Unwind_ForcedUnwind) *forced_unwind;
static __typeof__(_Unwind_GetCFA) *get_cfa;
static struct exception_state *(*exception_state)(void);

static _Thread_local struct {
    /* A handler that has caught one escape may begin another. */
    struct _Unwind_Exception exceptions[2];
    int current;
    jmp_buf *target;
    uintptr_t frame;
    unsigned uncaught; /* C++ exceptions under way when the escape began */
} flight;

static void *loaded_symbol(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD);
    return handle ? dlsym(handle, name) : NULL;
}

void escape_configure(const struct cbench_entry_ *entries)
{
    for (; entries && !exception_state; entries = entries->next) {
        if (entries->forced_unwind) {
            forced_unwind = (__typeof__(forced_unwind))entries->forced_unwind;
            get_cfa = (__typeof__(get_cfa))entries->get_cfa;
            exception_state = (__typeof__(exception_state))entries->exception_state;
        }
    }
    /* Benchmarks written in C may still call C++. */
    if (!forced_unwind) {
        forced_unwind = loaded_symbol("libgcc_s.so.1", "_Unwind_ForcedUnwind");
        get_cfa = loaded_symbol("libgcc_s.so.1", "_Unwind_GetCFA");
    }
    if (!exception_state)
        exception_state = loaded_symbol("libstdc++.so.6", "__cxa_get_globals");
}

static _Unwind_Reason_Code at_frame(int version, _Unwind_Action actions,
                                    _Unwind_Exception_Class kind,
                                    struct _Unwind_Exception *exception,
                                    struct _Unwind_Context *context, void *arg)
{
    (void)version, (void)kind, (void)exception, (void)arg;
    /* A `throw;` counts the escape as a C++ exception, and nothing would count it off again. */
    if (exception_state)
        exception_state()->uncaught = flight.uncaught;
    if ((actions & _UA_END_OF_STACK) || get_cfa(context) >= flight.frame)
        longjmp(*flight.target, 1);
    return _URC_NO_REASON;
}

static _Noreturn void unwind(void);

/* A `catch (...)` has ended without `throw;`. Skip and fatal do not return, so go on from there,
 * unless the handler is being left by a newer escape or exception, which takes over. */
static void swallowed(_Unwind_Reason_Code reason, struct _Unwind_Exception *exception)
{
    (void)reason;
    if (exception != &flight.exceptions[flight.current])
        return;
    if (!exception_state)
        longjmp(*flight.target, 1);
    if (exception_state()->uncaught == flight.uncaught)
        unwind();
}

static void unwind(void)
{
    struct _Unwind_Exception *exception = &flight.exceptions[flight.current];
    *exception = (struct _Unwind_Exception){.exception_cleanup = swallowed};
    if (forced_unwind)
        forced_unwind(exception, at_frame, NULL);
    longjmp(*flight.target, 1);
}

void escape_to(jmp_buf target, uintptr_t frame)
{
    flight.current ^= 1;
    flight.target = (jmp_buf *)target;
    flight.frame = frame;
    flight.uncaught = exception_state ? exception_state()->uncaught : 0;
    unwind();
}
