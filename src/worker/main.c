/* cbench-worker: the process that loads a benchmark library. It links libc alone, because whatever
 * it linked would win symbol lookup over the code to be measured. */
#include "worker/call.h"
#include "worker/link.h"
#include "worker/meter.h"
#include "worker/pages.h"
#include "worker/placement.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn __attribute__((format(printf, 1, 2))) void load_failed(const char *fmt, ...)
{
    char text[MAX_TEXT];
    va_list args;
    va_start(args, fmt);
    vsnprintf(text, sizeof text, fmt, args);
    va_end(args);
    link_send_text(MSG_LOAD_FAILED, NULL, text);
    _Exit(1);
}

static void restore_environment(void)
{
    const char *preload = getenv(USER_PRELOAD_VARIABLE);
    if (preload && *preload)
        setenv("LD_PRELOAD", preload, 1);
    else
        unsetenv("LD_PRELOAD");
    unsetenv(USER_PRELOAD_VARIABLE);
    unsetenv(CONTROL_VARIABLE);
}

static const struct cbench_entry_ *load_entries(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        load_failed("%s", dlerror());
    struct cbench_entry_ *const *list = dlsym(library, "cbench_entries_");
    for (const struct cbench_entry_ *entry = list ? *list : NULL; entry; entry = entry->next)
        if (entry->abi_version > CBENCH_ABI_VERSION)
            load_failed("it was built for ABI version %d, and this cbench knows up to %d; "
                        "upgrade cbench, or rebuild with its cbench.h",
                        entry->abi_version, CBENCH_ABI_VERSION);
    return list ? *list : NULL;
}

static void announce(const struct cbench_entry_ *entry)
{
    char text[MAX_TEXT];
    int len = snprintf(text, sizeof text, "%.4000s%c%.4000s%c%.4000s", entry->name, 0, entry->file,
                       0, entry->compiler);
    link_send(MSG_ENTRY, &(union body){.entry = {entry->line, entry->optimized}}, text,
              (size_t)len);
}

/* After the library, so that what the profilers bring displaces none of its dependencies. */
static void start_profilers(const struct load *load, const char *shim_path)
{
    const char *problem = NULL;
    if (load->cpu_hertz && !shim) {
        /* Loaded this way it hooks nothing. */
        setenv(CONTROL_VARIABLE, "1", 1);
        void *library = dlopen(shim_path, RTLD_NOW | RTLD_LOCAL);
        unsetenv(CONTROL_VARIABLE);
        if (!library || !(shim = dlsym(library, CONTROL_SYMBOL)))
            load_failed("%s", dlerror());
    }
    if (load->heap_rate && (problem = shim->profile_heap(load->heap_rate)))
        load_failed("-memprofile: %s", problem);
    if (load->cpu_hertz && (problem = shim->profile_cpu(load->cpu_hertz)))
        load_failed("-cpuprofile: %s", problem);
}

static __attribute__((noinline)) void serve(const struct cbench_entry_ *entry, size_t stack_gap)
{
    char gap[stack_gap];
    cbench_keep(&gap[0]);
    call_serve(entry->fn, NULL);
    cbench_keep(&gap[0]);
}

int main(void)
{
    /* By lines, so that what a benchmark printed survives its crash. */
    static char stdout_buffer[BUFSIZ];
    setvbuf(stdout, stdout_buffer, _IOLBF, sizeof stdout_buffer);
    link_open();
    const struct message *command = link_receive();
    struct load load = command->head.body.load;
    if (load.stamp != PROTOCOL_STAMP) {
        fputs("cbench-worker is from another version than cbench; reinstall both\n", stderr);
        return 1;
    }
    if (load.layout_seed)
        placement_shift_mappings(load.layout_seed, load.library_span);
    if (load.preloaded && !(shim = dlsym(RTLD_DEFAULT, CONTROL_SYMBOL)))
        load_failed("libbenchalloc.so was not preloaded; reinstall cbench, or use -benchmem=false");
    restore_environment();
    meter_open(&load);

    const struct cbench_entry_ *entries = load_entries(command->text);
    start_profilers(&load, command->text + strlen(command->text) + 1);
    call_configure(&load, entries);
    if (load.private_pages)
        pages_make_private(command->text, shim);
    if (load.layout_seed)
        placement_align_heap(load.layout_seed);
    for (const struct cbench_entry_ *entry = entries; entry; entry = entry->next)
        announce(entry);
    link_send_text(MSG_LOADED, NULL, "");

    command = link_receive();
    uint32_t index = 0;
    for (const struct cbench_entry_ *entry = entries; entry; entry = entry->next) {
        if (command->head.type == CMD_ENTER && index++ == command->head.body.index) {
            serve(entry, placement_stack_gap(load.layout_seed));
            break;
        }
    }
    return 0;
}
