#include "util/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(struct error *err, const char *fmt, ...)
{
    struct error fresh;
    va_list args;
    va_start(args, fmt);
    vsnprintf(fresh.text, sizeof fresh.text, fmt, args);
    va_end(args);
    *err = fresh;
}
