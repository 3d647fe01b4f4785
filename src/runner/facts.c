#include "runner/facts.h"

#include "util/intern.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { MOST_COMPILERS = 4 };

static void write_fact(struct buf *out, const char *key, const char *value)
{
    buf_printf(out, "# %s: %.*s\n", key, (int)strcspn(value, "\r\n"), value);
}

/* gcc records its flags there, and clang does with -grecord-command-line. */
static void read_producers(const char *path, struct intern *producers)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    Dwarf *dwarf = fd < 0 ? NULL : dwarf_begin(fd, DWARF_C_READ);
    Dwarf_Die top;
    for (Dwarf_CU *unit = NULL; dwarf && producers->keys.len < MOST_COMPILERS &&
                                dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &top, NULL) == 0;) {
        Dwarf_Attribute attribute;
        const char *producer = dwarf_formstring(dwarf_attr(&top, DW_AT_producer, &attribute));
        if (producer)
            intern_add_str(producers, producer);
    }
    dwarf_end(dwarf);
    if (fd >= 0)
        close(fd);
}

void facts_write(const struct library *library, struct buf *out)
{
    struct utsname system;
    struct intern compilers = {0};
    if (uname(&system) == 0)
        write_fact(out, "kernel", system.release);
    read_producers(library->path, &compilers);
    if (!compilers.keys.len && library->benchmarks.len)
        intern_add_str(&compilers, library->benchmarks.at[0].compiler);
    for (size_t i = 0; i < compilers.keys.len; i++)
        write_fact(out, "compiler", compilers.keys.at[i].data);
    write_fact(out, "libraries", library->binding.versions);
    intern_free(&compilers);
}
