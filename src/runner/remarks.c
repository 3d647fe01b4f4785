#include "runner/remarks.h"

#include "runner/cli.h"

enum { MOST_SHOWN = 100 };

void remarks_add(struct remarks *remarks, enum bf_remark kind, const char *text, size_t line)
{
    void (*say)(const char *, ...) = kind == BF_ERROR ? cli_error : cli_warn;
    remarks->lost |= kind == BF_ERROR;
    if (++remarks->count > MOST_SHOWN)
        return;
    if (line)
        say("%s:%zu: %s", remarks->path, line, text);
    else
        say("%s: %s", remarks->path, text);
}

void remarks_finish(const struct remarks *remarks)
{
    if (remarks->count > MOST_SHOWN)
        cli_error("%s: and %zu more such lines", remarks->path, remarks->count - MOST_SHOWN);
}
