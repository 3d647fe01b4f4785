/* Every file whose code has been seen in a stack. Records are never removed, so code keeps its name
 * after dlclose. Lock-free and async-signal-safe. */
#ifndef PRELOAD_MODULES_H
#define PRELOAD_MODULES_H

#include "pprof/dump.h"
#include "preload/shim.h"

#include <link.h>

struct module {
    struct module *next;
    struct dump_module info;
    const ElfW(Phdr) * segments; /* good only while it is loaded */
    ElfW(Half) segment_count;
    const char *loaded_as;
    char path[];
};

/* The module that holds the address now, or NULL. */
const struct module *modules_find(uintptr_t address);
const struct module *modules_first(void);

/* The address as a frame of a dump. */
uint64_t modules_frame(uintptr_t address);

#endif
