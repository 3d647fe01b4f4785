#include "runner/countable.h"

#include "runner/cli.h"

#include <string.h>

static const char *const hooked[] = {"malloc",         "calloc",        "realloc",  "reallocarray",
                                     "posix_memalign", "aligned_alloc", "memalign", "valloc"};

/* Allocators' own entry points. */
static const char *const unhooked[] = {
    "mallocx",       "rallocx",       "je_malloc",       "je_calloc",       "je_mallocx",
    "mi_malloc",     "mi_calloc",     "mi_zalloc",       "mi_realloc",      "mi_malloc_aligned",
    "mi_new",        "mi_new_n",      "mi_malloc_small", "mi_heap_malloc",  "tc_malloc",
    "tc_calloc",     "tc_realloc",    "tc_memalign",     "tc_new",          "tc_newarray",
    "__libc_malloc", "__libc_calloc", "__libc_realloc",  "__libc_memalign",
};

static bool calls_a_hook(const struct inspection *file)
{
    for (size_t i = 0; i < COUNT_OF(hooked); i++)
        if (inspection_imports(file, hooked[i]))
            return true;
    return false;
}

/* An import that nothing defines is a weak one, by which code asks which allocator it has. */
static const char *unhooked_call(const struct inspection *file, const struct linkage *linkage)
{
    for (size_t i = 0; i < COUNT_OF(unhooked); i++)
        if (inspection_imports(file, unhooked[i]) && linkage_find(linkage, unhooked[i]))
            return unhooked[i];
    return NULL;
}

/* A file's calls to its own allocator never pass through symbol lookup, where the shim stands. */
static bool check_file(const char *shown, const struct inspection *file,
                       const struct linkage *linkage)
{
    if (file->has_malloc) {
        cli_warn("%s has its own malloc, so allocations cannot be counted; link the allocator as a "
                 "shared library to count them",
                 shown);
        return false;
    }
    const char *call = unhooked_call(file, linkage);
    if (call) {
        cli_warn("%s calls %s, so allocations cannot be counted; use malloc or new to count them",
                 shown, call);
        return false;
    }
    if (!file->has_new || file->has_cxx_runtime)
        return true;
    if (!calls_a_hook(file)) {
        cli_warn("%s has its own operator new, which does not use malloc, so allocations cannot be "
                 "counted",
                 shown);
        return false;
    }
    cli_warn("%s has its own operator new; only what that takes from malloc is counted", shown);
    return true;
}

static bool check_dependency(const char *shown, const struct dependency *file,
                             const struct linkage *linkage)
{
    if (file->is_sanitizer) {
        cli_warn("%s runs under a sanitizer: its times mean little, and its allocations cannot be "
                 "counted",
                 shown);
        return false;
    }
    if (file->is_runtime)
        return true;
    if (!inspection_exports(&file->elf, "malloc"))
        return check_file(basename(file->path), &file->elf, linkage);
    if (file->behind_libc)
        cli_warn("%s: the malloc of %s is not used, because libc comes before it, as it would in a "
                 "program; link it directly, with -Wl,--no-as-needed",
                 shown, basename(file->path));
    return true;
}

bool countable_check(const char *shown, const struct inspection *library,
                     const struct linkage *linkage)
{
    bool countable = check_file(shown, library, linkage);
    for (size_t i = 0; i < linkage->files.len; i++)
        countable &= check_dependency(shown, &linkage->files.at[i], linkage);
    return countable;
}
