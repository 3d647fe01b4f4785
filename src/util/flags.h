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
    /* NULL for a boolean, which takes a value only after `=`. Completion knows FILE, DIR, and LIST
     * for items between commas. */
    const char *value_name;
    flag_parser *parse;
    size_t offset;              /* of the field, in the group's options */
    const char *help;           /* NULL hides it */
    const char *const *choices; /* values for a shell to offer, up to a NULL; optional */
};

/* A command's flags are a list of groups, which ends with a zeroed one. */
struct flag_group {
    const struct flag *flags;
    size_t offset; /* of the group's options, in the command's */
};

struct arguments {
    VEC(char *) plain; /* the strings are argv's */
    bool help;
};

/* With `stop_at_plain`, the first plain argument ends the flags, as for a command to run. */
int flags_parse(const struct flag_group *groups, void *options, char **argv, bool stop_at_plain,
                struct arguments *out, struct error *err);

/* Whether the word has the form of a flag, or is `--`. */
bool flags_is_flag(const char *word);
/* The flag that a word such as `--count=6` names, or NULL. */
const struct flag *flags_find(const struct flag_group *groups, const char *word);

typedef VEC(const struct flag *) flag_list;
/* Those that are not hidden, in order. The caller frees `at`. */
flag_list flags_shown(const struct flag_group *groups);

/* What a mistyped word was meant to be. Set `word`, then offer each name that it could be. */
struct guess {
    const char *word;
    const char *meant; /* NULL while no name is near enough */
    size_t distance;
};
void guess_offer(struct guess *guess, const char *name);

flag_parser flag_bool;        /* bool */
flag_parser flag_string;      /* const char * */
flag_parser flag_natural;     /* int64_t, 0 or more */
flag_parser flag_positive;    /* int64_t, 1 or more */
flag_parser flag_probability; /* double, from 0 to 1 */
flag_parser flag_duration;    /* int64_t nanoseconds, 0 or more */

/* Finds the text among choices that end with NULL, or lists them in the error. */
int parse_choice(const char *text, const char *const *choices, size_t *index, struct error *err);
int parse_int64(const char *text, int64_t *value, struct error *err);
/* Splits at commas, trims blanks and drops empty items. */
strings split_list(const char *text);

#endif
