#include "worker/pages.h"

#include "util/system_folder.h"

#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Bounds the time that each epoch spends on a huge library. */
enum { MOST_BYTES = 32 << 20 };

struct copying {
    const char *library;
    uintptr_t spared;
    int memory; /* /proc/self/mem */
    size_t pages_left;
};

/* A write through /proc copies even a read-only page, as a debugger's breakpoint does. It could
 * undo another thread's write, so a writable page is copied by advice instead. */
static void copy_page(const struct copying *copying, uintptr_t page, bool writable)
{
    char byte;
    if (writable)
        madvise((void *)page, 1, MADV_POPULATE_WRITE);
    else if (pread(copying->memory, &byte, 1, (off_t)page) == 1)
        (void)!pwrite(copying->memory, &byte, 1, (off_t)page);
}

static bool holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

/* The worker itself and the kernel's library have no path. */
static bool is_wanted(const struct copying *copying, const struct dl_phdr_info *object)
{
    const char *path = object->dlpi_name;
    return !strcmp(path, copying->library) ||
           (strchr(path, '/') && !is_in_system_folder(path) && !holds(object, copying->spared));
}

static int copy_object(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    struct copying *copying = context;
    if (!is_wanted(copying, object))
        return 0;
    uintptr_t page_size = (uintptr_t)getpagesize();
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        uintptr_t start = object->dlpi_addr + segment->p_vaddr, end = start + segment->p_filesz;
        for (uintptr_t page = start - start % page_size; page < end && copying->pages_left;
             page += page_size, copying->pages_left--)
            copy_page(copying, page, segment->p_flags & PF_W);
    }
    return 0;
}

void pages_make_private(const char *library, const void *spared)
{
    struct copying copying = {library, (uintptr_t)spared,
                              open("/proc/self/mem", O_RDWR | O_CLOEXEC),
                              MOST_BYTES / (size_t)getpagesize()};
    dl_iterate_phdr(copy_object, &copying);
    if (copying.memory >= 0)
        close(copying.memory);
}
