#include "preload/memory.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, WORD = 8, LONGEST_GAP = 1 << 20 };

/* The kernel copies the signal set in before it finds the request invalid. */
static bool kernel_can_read(uintptr_t address)
{
    int saved = errno;
    bool readable = address >= PAGE && syscall(SYS_rt_sigprocmask, -1, address, NULL, WORD) != 0 &&
                    errno == EINVAL;
    errno = saved;
    return readable;
}

static bool all_readable(uintptr_t low, uintptr_t end)
{
    if (end - low > LONGEST_GAP)
        return false;
    while (low < end && kernel_can_read(low))
        low += PAGE;
    return low >= end;
}

/* A span's size stops a word short of its last page's end, so that any address in it has a word. */
bool memory_try(struct span *known, uintptr_t address)
{
    if (!kernel_can_read(address))
        return false;
    uintptr_t low = address & ~(uintptr_t)(PAGE - 1), end = low + PAGE;
    uintptr_t known_end = known->low + known->size + (WORD - 1);
    if (known->size && low >= known->low &&
        all_readable(known_end, low > known_end ? low : known_end)) {
        low = known->low;
        end = end > known_end ? end : known_end;
    } else if (known->size && end <= known->low && all_readable(end, known->low)) {
        end = known_end;
    }
    *known = (struct span){low, end - low - (WORD - 1)};
    return true;
}
