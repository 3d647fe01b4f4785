#include "runner/doubts.h"

#include <string.h>

static struct intern raised;
static size_t written;

void doubts_raise(const char *fmt, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, fmt);
    buf_vprintf(&text, fmt, args);
    va_end(args);
    /* The rest of a file's name must not pass for a line of results. */
    for (char *c = text.data; (c = strpbrk(c, "\r\n"));)
        *c = ' ';
    cli_warn("%s", text.data);
    intern_add_str(&raised, text.data);
    buf_free(&text);
}

void doubts_write(struct buf *out)
{
    for (; written < raised.keys.len; written++)
        buf_printf(out, "# warning: %s\n", raised.keys.at[written].data);
}

const struct intern *doubts_raised(void)
{
    return &raised;
}
