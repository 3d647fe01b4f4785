/* Go's flag syntax, from tables that also give the help. Flags may stand anywhere among the other
 * arguments; `--` ends them, and a `-test.` prefix is accepted. */
#ifndef UTIL_FLAGS_H
#define UTIL_FLAGS_H

#include "util/buf.h"
#include "util/error.h"
#include "util/mem.h"

#include <stdbool.h>
#include <stdint.h>

/* Stores the value, or says what is wrong with it. The text outlives the program's use of it. */
typedef int flag_parser(const char *text, void *field, struct error *err);

/* A table ends with a zeroed flag. */
struct flag {
    const char *name;
    const char *value_name; /* NULL for a boolean, which takes a value only after `=` */
    flag_parser *parse;
    size_t offset;    /* of the field, in the group's options */
    const char *help; /* NULL hides it */
};

/* A command's flags are a list of groups, which ends with a zeroed one. */
struct flag_group {
    const struct flag *flags;
    void *options;
};

struct arguments {
    VEC(char *) plain;    /* the strings are argv's */
    size_t before_dashes; /* how many came before `--`: all, if there is none */
    bool help;
};

/* With `stop_at_plain`, the first plain argument ends the flags, as for a command to run. */
int flags_parse(const struct flag_group *groups, char **argv, bool stop_at_plain,
                struct arguments *out, struct error *err);
void flags_help(const struct flag_group *groups, struct buf *out);

/* Edit distance, with a swap of neighbours as one edit. */
size_t flags_distance(const char *a, const char *b);

flag_parser flag_bool;     /* bool */
flag_parser flag_string;   /* const char * */
flag_parser flag_natural;  /* int64_t, 0 or more */
flag_parser flag_positive; /* int64_t, 1 or more */
flag_parser flag_duration; /* int64_t nanoseconds, 0 or more */

int parse_int64(const char *text, int64_t *value, struct error *err);
/* Splits at commas, trims blanks and drops empty items. */
strings split_list(const char *text);

#endif
