#include "runner/producers.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* gcc records its flags there, and clang does with -grecord-command-line. Those of gcc's link-time
 * pass, "GNU GIMPLE", say nothing: each function keeps the level that it was compiled with. */
static bool shows_no_optimisation(const char *producer)
{
    bool known = !strncmp(producer, "GNU C", 5) || strstr(producer, "clang version");
    if (!known || !strstr(producer, " -"))
        return false;
    const char *last = NULL;
    for (const char *at = producer; (at = strstr(at, " -O")); at++)
        last = at;
    return !last || last[3] == '0';
}

static bool has_code(Dwarf_Die *unit)
{
    return dwarf_hasattr(unit, DW_AT_high_pc) || dwarf_hasattr(unit, DW_AT_ranges);
}

struct producers producers_read(const char *path)
{
    struct producers found = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    Dwarf *dwarf = fd < 0 ? NULL : dwarf_begin(fd, DWARF_C_READ);
    Dwarf_Die top;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &top, NULL) == 0;) {
        Dwarf_Attribute attribute;
        const char *producer = dwarf_formstring(dwarf_attr(&top, DW_AT_producer, &attribute));
        if (!producer)
            continue;
        intern_add_str(&found.compilers, producer);
        const char *source = dwarf_diename(&top);
        if (source && has_code(&top) && shows_no_optimisation(producer))
            intern_add_str(&found.unoptimised, basename(source));
    }
    dwarf_end(dwarf);
    if (fd >= 0)
        close(fd);
    return found;
}

void producers_free(struct producers *producers)
{
    intern_free(&producers->compilers);
    intern_free(&producers->unoptimised);
}
