#include "runner/ab.h"
#include "runner/cli.h"
#include "runner/program.h"
#include "runner/trial.h"
#include "util/clock.h"
#include "util/rng.h"

#include <string.h>

#define NAME BF_PREFIX "Exec"

struct side {
    strings argv;
    struct trial trial;
    struct trial_result sum; /* over one epoch's runs */
};

struct contest {
    struct scoreboard *board;
    const struct intern *labels;
    struct side *sides;
    size_t *order, count;
    uint64_t rng;
};

/* A shell's own time and allocations would dilute the change, so it is used only if some command
 * needs it; and then for all. */
static bool needs_shell(const char *command)
{
    command += strspn(command, " \t");
    return !*command || strpbrk(command, "|&;<>()$`\\\"'*?[#~{!\n") ||
           command[strcspn(command, "= \t")] == '=';
}

static strings words_of(const char *command, bool shell)
{
    strings argv = {0};
    if (shell) {
        VEC_PUSH(argv, xstrdup("/bin/sh"));
        VEC_PUSH(argv, xstrdup("-c"));
        VEC_PUSH(argv, xstrdup(command));
    }
    while (!shell && *(command += strspn(command, " \t"))) {
        VEC_PUSH(argv, xstrndup(command, strcspn(command, " \t")));
        command += strcspn(command, " \t");
    }
    VEC_PUSH(argv, NULL);
    return argv;
}

/* A program that is missing is for trial_open to report. */
static bool is_countable(const char *program)
{
    struct error unused;
    char *path = program_find(program, &unused);
    bool countable = !path || program_countable(path);
    free(path);
    return countable;
}

static bool fail(struct contest *contest, size_t side, const struct error *err)
{
    struct outcome outcome = {0};
    outcome_fail(&outcome, "%s", err->text);
    scoreboard_fail(contest->board, contest->labels->keys.at[side].data, NAME, &outcome);
    outcome_free(&outcome);
    return false;
}

static void accumulate(struct trial_result *sum, const struct trial_result *run)
{
    sum->wall_ns += run->wall_ns;
    sum->user_ns += run->user_ns;
    sum->system_ns += run->system_ns;
    sum->peak_rss = run->peak_rss > sum->peak_rss ? run->peak_rss : sum->peak_rss;
    sum->counted &= run->counted;
    sum->allocs += run->allocs;
    sum->bytes += run->bytes;
    sum->frees += run->frees;
}

/* Each command once, in a random order. */
static bool run_round(struct contest *contest, enum trial_purpose purpose)
{
    rng_permutation(&contest->rng, contest->order, contest->count);
    for (size_t i = 0; i < contest->count; i++) {
        struct side *side = &contest->sides[contest->order[i]];
        struct trial_result run;
        struct error err;
        if (trial_run(&side->trial, purpose, &run, &err) != 0)
            return fail(contest, contest->order[i], &err);
        accumulate(&side->sum, &run);
    }
    return true;
}

static bool run_epoch(struct contest *contest, const struct benchtime *benchtime)
{
    int64_t runs = 0, longest = 0;
    for (size_t i = 0; i < contest->count; i++)
        contest->sides[i].sum = (struct trial_result){.counted = true};
    for (; benchtime->iterations ? runs < benchtime->iterations : longest < benchtime->ns; runs++) {
        if (!run_round(contest, TRIAL_MEASURE))
            return false;
        for (size_t i = 0; i < contest->count; i++)
            if (contest->sides[i].sum.wall_ns > longest)
                longest = contest->sides[i].sum.wall_ns;
    }
    for (size_t i = 0; i < contest->count; i++)
        scoreboard_add(contest->board, (struct score){contest->labels->keys.at[i].data, runs,
                                                      trial_values(&contest->sides[i].sum, runs),
                                                      .steadying = {0, 0}});
    return true;
}

void ab_commands(struct scoreboard *board, const struct selection *selection, char *const *commands,
                 const struct intern *labels)
{
    size_t count = labels->keys.len, opened = 0;
    struct contest contest = {board,
                              labels,
                              xcalloc(count, sizeof *contest.sides),
                              xcalloc(count, sizeof *contest.order),
                              count,
                              (uint64_t)clock_read(CLOCK_REALTIME)};
    struct trial_options options = {.timeout_ns = selection->worker.timeout_ns,
                                    .benchmem = selection->worker.benchmem};
    bool shell = false, ok = true;
    for (size_t i = 0; i < count; i++)
        shell |= needs_shell(commands[i]);
    for (size_t i = 0; i < count; i++) {
        contest.sides[i].argv = words_of(commands[i], shell);
        /* Counting takes time, which must not fall on some sides only. */
        options.benchmem = options.benchmem && is_countable(contest.sides[i].argv.at[0]);
    }
    scoreboard_plan(board, 1, count - 1, labels);
    for (; opened < count && ok; opened++) {
        struct side *side = &contest.sides[opened];
        struct error err;
        if (trial_open(&side->trial, side->argv.at, &options, &err) != 0)
            ok = fail(&contest, opened, &err);
    }
    ok = ok && run_round(&contest, TRIAL_WARM_UP);
    for (int64_t epoch = 0; ok && epoch < board->count; epoch++) {
        scoreboard_progress(board, NAME, epoch);
        ok = run_epoch(&contest, &selection->benchtime);
    }
    if (ok)
        scoreboard_keep(board, NAME, count, NULL);
    while (opened--)
        trial_close(&contest.sides[opened].trial);
    for (size_t i = 0; i < count; i++)
        strings_free(&contest.sides[i].argv);
    free(contest.sides);
    free(contest.order);
}
