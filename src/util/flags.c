#include "util/flags.h"

#include "util/number.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A swap of neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    enum { MOST = 32 };
    size_t rows = strnlen(a, MOST), columns = strnlen(b, MOST), cost[MOST + 1][MOST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j)
                best = smaller(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                               smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

void guess_offer(struct guess *guess, const char *name)
{
    size_t len = strlen(guess->word), distance = edit_distance(name, guess->word);
    if (distance < (guess->meant ? guess->distance : smaller(len / 3 + 2, len))) {
        guess->meant = name;
        guess->distance = distance;
    }
}

flag_list flags_shown(const struct flag_group *groups)
{
    flag_list shown = {0};
    for (; groups->flags; groups++)
        for (const struct flag *flag = groups->flags; flag->name; flag++)
            if (flag->help)
                VEC_PUSH(shown, flag);
    return shown;
}

bool flags_is_flag(const char *word)
{
    return word[0] == '-' && word[1];
}

static const char *after_dashes(const char *word)
{
    return word + (word[1] == '-' ? 2 : 1);
}

/* The caller frees it. */
static char *name_in(const char *word)
{
    word = after_dashes(word);
    if (!strncmp(word, "test.", 5))
        word += 5;
    return xstrndup(word, strcspn(word, "="));
}

/* Leaves *group at the one that holds the flag. */
static const struct flag *find(const struct flag_group **group, const char *word)
{
    char *name = name_in(word);
    for (; (*group)->flags; ++*group) {
        for (const struct flag *flag = (*group)->flags; flag->name; flag++) {
            if (!strcmp(flag->name, name)) {
                free(name);
                return flag;
            }
        }
    }
    free(name);
    return NULL;
}

const struct flag *flags_find(const struct flag_group *groups, const char *word)
{
    return find(&groups, word);
}

/* What does the job of another tool's or command's flag, or NULL. The first that exists wins. */
static const char *counterpart(const struct flag_group *groups, const char *name)
{
    static const char *const pairs[][2] = {
        {"benchmark_filter", "-bench"},
        {"benchmark_repetitions", "-count"},
        {"benchmark_min_time", "-benchtime"},
        {"benchmark_min_time", "-count"},
        {"benchtime", "-count"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (!strcmp(name, pairs[i][0]) && flags_find(groups, pairs[i][1]))
            return pairs[i][1];
    return NULL;
}

static int not_defined(const struct flag_group *groups, const char *word, struct error *err)
{
    char *name = name_in(word);
    struct guess guess = {.word = name};
    flag_list shown = flags_shown(groups);
    for (size_t i = 0; i < shown.len; i++)
        guess_offer(&guess, shown.at[i]->name);
    guess_offer(&guess, "help");
    error_format(err, "flag provided but not defined: -%s", name);
    const char *instead = counterpart(groups, name);
    if (instead)
        error_format(err, "%s; use %s", err->text, instead);
    else if (guess.meant)
        error_format(err, "%s; did you mean -%s?", err->text, guess.meant);
    free(shown.at);
    free(name);
    return -1;
}

static bool asks_for_help(const char *word)
{
    word = after_dashes(word);
    return !strcmp(word, "h") || !strcmp(word, "help");
}

static bool takes_path(const struct flag *flag)
{
    return flag->value_name &&
           (!strcmp(flag->value_name, "FILE") || !strcmp(flag->value_name, "DIR"));
}

/* Parses the flag at **argv, and moves past its value if that is the next argument. */
static int parse_one(const struct flag_group *groups, char *options, char ***argv,
                     struct error *err)
{
    const struct flag_group *group = groups;
    const struct flag *flag = find(&group, **argv);
    if (!flag)
        return not_defined(groups, **argv, err);
    const char *equals = strchr(**argv, '=');
    const char *value = equals ? equals + 1 : flag->value_name ? *++*argv : "true";
    if (!value)
        return error_set(err, "flag needs an argument: -%s %s", flag->name, flag->value_name);
    if (!equals && takes_path(flag) && flags_is_flag(value) &&
        (flags_find(groups, value) || asks_for_help(value)))
        return error_set(err,
                         "flag needs an argument: -%s %s, and %s is a flag; write ./%s for a "
                         "file of that name",
                         flag->name, flag->value_name, value, value);
    if (flag->parse(value, options + group->offset + flag->offset, err) != 0)
        return error_set(err, "invalid value \"%s\" for flag -%s: %s", value, flag->name,
                         err->text);
    return 0;
}

int flags_parse(const struct flag_group *groups, void *options, char **argv, bool stop_at_plain,
                struct arguments *out, struct error *err)
{
    for (; *argv && strcmp(*argv, "--") != 0; argv++) {
        bool plain = !flags_is_flag(*argv);
        if (plain && stop_at_plain)
            break;
        if (plain)
            VEC_PUSH(out->plain, *argv);
        else if (asks_for_help(*argv))
            out->help = true;
        else if (parse_one(groups, options, &argv, err) != 0)
            return -1;
    }
    if (*argv && !strcmp(*argv, "--"))
        argv++;
    for (; *argv; argv++)
        VEC_PUSH(out->plain, *argv);
    return 0;
}

int flag_bool(const char *text, void *field, struct error *err)
{
    static const char *const words[] = {"0",     "1",    "f",     "t",    "F",     "T",
                                        "false", "true", "False", "True", "FALSE", "TRUE"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!strcmp(text, words[i])) {
            *(bool *)field = i % 2;
            return 0;
        }
    }
    return error_set(err, "use true or false");
}

int flag_string(const char *text, void *field, struct error *err)
{
    (void)err;
    *(const char **)field = text;
    return 0;
}

int parse_choice(const char *text, const char *const *choices, size_t *index, struct error *err)
{
    for (*index = 0; choices[*index]; ++*index)
        if (!strcmp(text, choices[*index]))
            return 0;
    error_format(err, "use %s", choices[0]);
    for (size_t i = 1; choices[i]; i++)
        error_format(err, "%s%s%s", err->text, choices[i + 1] ? ", " : " or ", choices[i]);
    return -1;
}

int parse_int64(const char *text, int64_t *value, struct error *err)
{
    char *end;
    errno = 0;
    long long parsed = strtoll(text, &end, 10);
    if (end == text || *end || isspace((unsigned char)*text))
        return error_set(err, "use a whole number");
    if (errno)
        return error_set(err, "the number is out of range");
    *value = parsed;
    return 0;
}

static int parse_at_least(const char *text, int64_t least, int64_t *value, struct error *err)
{
    if (parse_int64(text, value, err) != 0)
        return -1;
    return *value >= least ? 0 : error_set(err, "use %lld or more", (long long)least);
}

int flag_natural(const char *text, void *field, struct error *err)
{
    return parse_at_least(text, 0, field, err);
}

int flag_positive(const char *text, void *field, struct error *err)
{
    return parse_at_least(text, 1, field, err);
}

int flag_probability(const char *text, void *field, struct error *err)
{
    double *value = field;
    if (number_parse(text, value) != NUMBER_OK || !(*value >= 0 && *value <= 1))
        return error_set(err, "use a number from 0 to 1");
    return 0;
}

/* Adds one term such as "1.5s" to the total. Returns the text after it, or NULL. */
static const char *add_term(const char *text, long double *total)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"ns", 1},   {"us", 1e3}, {"\u00b5s", 1e3}, {"\u03bcs", 1e3},
                 {"ms", 1e6}, {"s", 1e9},  {"m", 60e9},      {"h", 3600e9}};
    size_t len = strspn(text, "0123456789.");
    char *end;
    long double number = strtold(text, &end);
    for (size_t i = 0; len && end == text + len && i < COUNT_OF(units); i++) {
        if (!strncmp(end, units[i].name, strlen(units[i].name))) {
            *total += number * units[i].ns;
            return end + strlen(units[i].name);
        }
    }
    return NULL;
}

int flag_duration(const char *text, void *field, struct error *err)
{
    long double total = 0;
    text += *text == '+';
    if (strcmp(text, "0") != 0) {
        do
            text = add_term(text, &total);
        while (text && *text);
    }
    /* Half the range, so that adding a clock reading cannot overflow. */
    if (!text || total > 0x1p62L)
        return error_set(err, "invalid duration; use a number and a unit, as in 500ms or 1m30s");
    *(int64_t *)field = (int64_t)(total + 0.5L);
    return 0;
}

strings split_list(const char *text)
{
    strings items = {0};
    while (*(text += strspn(text, ", \t"))) {
        size_t span = strcspn(text, ","), len = span;
        while (isblank((unsigned char)text[len - 1]))
            len--;
        VEC_PUSH(items, xstrndup(text, len));
        text += span;
    }
    return items;
}
