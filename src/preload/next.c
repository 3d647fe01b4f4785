#include "preload/next.h"

#include "preload/thread.h"

const struct next_functions *next(void)
{
    static struct next_functions functions;
    static _Atomic bool known;
    if (!known) {
        void *token = thread_mute();
#define FIND(name) *(void **)&functions.name = dlsym(RTLD_NEXT, #name);
        NEXT_FUNCTIONS(FIND)
        thread_unmute(token);
        known = true;
    }
    return &functions;
}
