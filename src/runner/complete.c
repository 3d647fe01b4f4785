#include "runner/complete.h"

#include "runner/cli.h"
#include "runner/commands.h"

#include <string.h>

struct answer {
    const char *also;
    const char *rest; /* of the last word, after what is settled */
    struct buf offers;
};

static void offer(struct answer *answer, const char *word, const char *description)
{
    if (!strncmp(word, answer->rest, strlen(answer->rest)))
        buf_printf(&answer->offers, "%s\t%s\n", word, description);
}

static void offer_commands(struct answer *answer)
{
    for (size_t i = 0; commands[i]; i++)
        offer(answer, commands[i]->name, commands[i]->summary);
}

static void offer_flags(struct answer *answer, const struct command *command)
{
    static const struct flag help = {.name = "help", .help = "show the flags and an example"};
    const char *dashes = answer->rest[1] == '-' ? "--" : "-";
    flag_list shown = flags_shown(command->groups);
    VEC_PUSH(shown, &help);
    for (size_t i = 0; i < shown.len; i++) {
        char *word = xformat("%s%s", dashes, shown.at[i]->name);
        offer(answer, word, shown.at[i]->help);
        free(word);
    }
    free(shown.at);
}

static void offer_values(struct answer *answer, const struct flag *flag)
{
    if (!flag->value_name) {
        offer(answer, "true", "");
        offer(answer, "false", "");
    } else if (!strcmp(flag->value_name, "FILE")) {
        answer->also = "files";
    } else if (!strcmp(flag->value_name, "DIR")) {
        answer->also = "directories";
    } else if (!strcmp(flag->value_name, "LIST") && strchr(answer->rest, ',')) {
        answer->rest = strrchr(answer->rest, ',') + 1;
    }
    for (size_t i = 0; flag->choices && flag->choices[i]; i++)
        offer(answer, flag->choices[i], "");
}

/* What the words before the last one leave open. */
struct position {
    const struct flag *wants_value;
    bool flags_ended, has_plain;
};

static struct position follow(const struct command *command, char **words)
{
    struct position at = {0};
    for (; words[1]; words++) {
        if (at.wants_value) {
            at.wants_value = NULL;
        } else if (at.flags_ended || !flags_is_flag(*words)) {
            at.has_plain = true;
            at.flags_ended |= command->stop_at_plain;
        } else if (!strcmp(*words, "--")) {
            at.flags_ended = true;
        } else if (!strchr(*words, '=')) {
            const struct flag *flag = flags_find(command->groups, *words);
            at.wants_value = flag && flag->value_name ? flag : NULL;
        }
    }
    return at;
}

static void offer_arguments(struct answer *answer, const struct command *command, char **words)
{
    struct position at = follow(command, words);
    const char *word = answer->rest, *equals = strchr(word, '=');
    if (at.wants_value) {
        offer_values(answer, at.wants_value);
    } else if (at.flags_ended || *word != '-') {
        answer->also = command->stop_at_plain && !at.has_plain ? "programs" : "files";
        if (equals && command->takes_labels)
            answer->rest = equals + 1;
    } else if (equals) {
        const struct flag *flag = flags_find(command->groups, word);
        answer->rest = equals + 1;
        if (flag)
            offer_values(answer, flag);
    } else {
        offer_flags(answer, command);
    }
}

int complete(char **words)
{
    size_t count = 0;
    while (words[count])
        count++;
    if (!count)
        return command_misused(&command_run, "-complete needs the words to complete");

    const char *last = words[count - 1];
    const struct command *command = count > 1 ? commands_find(words[0]) : NULL;
    struct answer answer = {.also = "nothing", .rest = last};
    if (count == 1 || (count == 2 && command == &command_help))
        offer_commands(&answer);
    if (command != &command_help)
        offer_arguments(&answer, command ? command : &command_run, command ? words + 1 : words);
    else if (count == 2)
        offer(&answer, RUN_TOPIC, command_run.summary);
    cli_print("%s\n%.*s\n%s", answer.also, (int)(answer.rest - last), last,
              buf_str(&answer.offers));
    buf_free(&answer.offers);
    return EXIT_FINE;
}
