#include "worker/escape.h"

#include <dlfcn.h>
#include <unwind.h>

static __typeof__(_Unwind_ForcedUnwind) *forced_unwind;
static __typeof__(_Unwind_GetCFA) *get_cfa;

static _Thread_local struct {
    struct _Unwind_Exception exception;
    jmp_buf *target;
    uintptr_t frame;
} flight;

void escape_configure(const struct cbench_entry_ *entries)
{
    for (; entries; entries = entries->next) {
        if (entries->forced_unwind) {
            forced_unwind = (__typeof__(forced_unwind))entries->forced_unwind;
            get_cfa = (__typeof__(get_cfa))entries->get_cfa;
            return;
        }
    }
    /* Benchmarks written in C may still call C++. */
    void *libgcc = dlopen("libgcc_s.so.1", RTLD_NOW | RTLD_NOLOAD);
    if (libgcc) {
        forced_unwind = (__typeof__(forced_unwind))dlsym(libgcc, "_Unwind_ForcedUnwind");
        get_cfa = (__typeof__(get_cfa))dlsym(libgcc, "_Unwind_GetCFA");
    }
}

static _Unwind_Reason_Code at_frame(int version, _Unwind_Action actions,
                                    _Unwind_Exception_Class kind,
                                    struct _Unwind_Exception *exception,
                                    struct _Unwind_Context *context, void *arg)
{
    (void)version, (void)kind, (void)exception, (void)arg;
    if ((actions & _UA_END_OF_STACK) || get_cfa(context) >= flight.frame)
        longjmp(*flight.target, 1);
    return _URC_NO_REASON;
}

/* A `catch (...)` ended without throwing again. Skip and fatal do not return, so jump: unwinding
 * cannot start again from inside the end of a handler. */
static void swallowed(_Unwind_Reason_Code reason, struct _Unwind_Exception *exception)
{
    (void)reason, (void)exception;
    longjmp(*flight.target, 1);
}

void escape_to(jmp_buf target, uintptr_t frame)
{
    flight.target = (jmp_buf *)target;
    flight.frame = frame;
    flight.exception = (struct _Unwind_Exception){.exception_cleanup = swallowed};
    if (forced_unwind)
        forced_unwind(&flight.exception, at_frame, NULL);
    longjmp(target, 1);
}
