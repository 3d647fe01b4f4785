/* The error convention: a function returns 0, or -1 with a message that names the cause.
 * Only the command layer prints it. */
#ifndef UTIL_ERROR_H
#define UTIL_ERROR_H

struct error {
    char text[2048];
};

void error_format(struct error *err, const char *fmt, ...) __attribute__((format(printf, 2, 3)));

/* Sets the message, which may quote the old one, and yields -1. */
#define error_set(err, ...) (error_format((err), __VA_ARGS__), error_status())

static inline int error_status(void)
{
    return -1;
}

#endif
