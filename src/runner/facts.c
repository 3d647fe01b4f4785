#include "runner/facts.h"

#include <string.h>
#include <sys/utsname.h>

enum { MOST_COMPILERS = 4 };

static void write_fact(struct buf *out, const char *key, const char *value)
{
    buf_printf(out, "# %s: %.*s\n", key, (int)strcspn(value, "\r\n"), value);
}

void facts_write(const struct library *library, struct buf *out)
{
    struct utsname system;
    const struct intern *compilers = &library->producers.compilers;
    if (uname(&system) == 0)
        write_fact(out, "kernel", system.release);
    if (!compilers->keys.len && library->benchmarks.len)
        write_fact(out, "compiler", library->benchmarks.at[0].compiler);
    for (size_t i = 0; i < compilers->keys.len && i < MOST_COMPILERS; i++)
        write_fact(out, "compiler", compilers->keys.at[i].data);
    write_fact(out, "libraries", library->binding.versions);
}
