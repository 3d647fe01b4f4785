/* The hooks on loading and unloading libraries. */
#include "preload/cpu.h"
#include "preload/next.h"
#include "preload/operators.h"
#include "preload/stack.h"
#include "preload/thread.h"
#include "preload/usage.h"

/* The loader goes by the return address for the caller's rpath, $ORIGIN and namespace, so each of
 * these two must end in a jump. */
EXPORT void *dlopen(const char *path, int flags)
{
    if (path && (flags & RTLD_DEEPBIND))
        usage_note_bypass();
    return next()->dlopen(path, flags);
}

EXPORT void *dlmopen(Lmid_t space, const char *path, int flags)
{
    if (path && (space != LM_ID_BASE || (flags & RTLD_DEEPBIND)))
        usage_note_bypass();
    return next()->dlmopen(space, path, flags);
}

EXPORT int dlclose(void *handle)
{
    void *token = thread_mute();
    cpu_collect();
    thread_unmute(token);
    stack_before_unload();
    int status = next()->dlclose(handle);
    stack_after_unload();
    operators_forget();
    return status;
}
