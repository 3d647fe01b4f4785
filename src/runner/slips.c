#include "runner/slips.h"

#include "runner/commands.h"
#include "runner/inspect.h"

#include <string.h>

#define TO_RUN "to run benchmarks, name only the library: `cbench LIBRARY.so`"
#define TO_COMPARE                                                                                 \
    "use `cbench ab OLD.so NEW.so` for builds, or `cbench stat OLD.txt NEW.txt` for results"

const char *slips_advice(const char *word)
{
    static const char *const advice[][2] = {
        {"run", TO_RUN},
        {"test", TO_RUN},
        {"bench", TO_RUN},
        {"compare", TO_COMPARE},
        {"diff", TO_COMPARE},
        {"list", "use `cbench LIBRARY.so -list .`"},
        {"version", "use `cbench -version`"},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (!strcmp(word, advice[i][0]))
            return advice[i][1];
    return NULL;
}

/* The boolean flag, without a value, that stands just before this very argument; or NULL. */
static const struct flag *boolean_before(char **argv, const char *argument)
{
    size_t at = 0;
    while (argv[at] != argument)
        at++;
    if (!at || !flags_is_flag(argv[at - 1]) || strchr(argv[at - 1], '='))
        return NULL;
    const struct flag *flag = flags_find(command_run.groups, argv[at - 1]);
    return flag && !flag->value_name ? flag : NULL;
}

int slips_check(char **argv, const struct arguments *args, struct error *err)
{
    for (size_t i = 0; i < args->plain.len; i++) {
        const char *word = args->plain.at[i];
        if (inspect_kind(word) != FILE_NONE)
            continue;
        if (commands_find(word))
            return error_set(err, "a command comes first, before any flag: `cbench %s ...`", word);
        if (i == 0 && slips_advice(word))
            return error_set(err, "no command \"%s\"; %s", word, slips_advice(word));
        const struct flag *flag = boolean_before(argv, word);
        bool truth;
        if (flag && flag_bool(word, &truth, err) == 0)
            return error_set(err, "a boolean flag takes its value after `=`, as in -%s=%s",
                             flag->name, word);
    }
    return 0;
}
