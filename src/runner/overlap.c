#include "runner/overlap.h"

#include "runner/doubts.h"

#include <string.h>

static bool loads(const struct library *library, const char *file)
{
    for (size_t i = 0; i < library->binding.private_files.len; i++)
        if (!strcmp(library->binding.private_files.at[i], file))
            return true;
    return false;
}

static bool have_same_bytes(const struct library *base, const struct library *other)
{
    struct buf one = {0}, two = {0};
    bool same = base->file.st_size == other->file.st_size && buf_read_file(&one, base->path) == 0 &&
                buf_read_file(&two, other->path) == 0 && one.len == two.len &&
                !memcmp(buf_str(&one), buf_str(&two), one.len);
    buf_free(&one);
    buf_free(&two);
    return same;
}

void overlap_check(const struct library *base, const struct library *other, strings *notes)
{
    if (!strcmp(base->path, other->path))
        return;
    const strings *files = &base->binding.private_files;
    struct buf shared = {0};
    for (size_t i = 0; i < files->len; i++)
        if (loads(other, files->at[i]))
            buf_printf(&shared, "%s%s", shared.len ? ", " : "", files->at[i]);
    if (shared.len)
        doubts_raise("%s and %s both load %s, so a change there is not measured; if each should "
                     "have its own, put it beside each, link with -Wl,-rpath,'$ORIGIN' and unset "
                     "LD_LIBRARY_PATH",
                     base->shown, other->shown, shared.data);
    else if (!files->len && !other->binding.private_files.len &&
             !strcmp(base->binding.versions, other->binding.versions) &&
             have_same_bytes(base, other))
        VEC_PUSH(*notes, xformat("%s and %s are identical files.", base->shown, other->shown));
    buf_free(&shared);
}
