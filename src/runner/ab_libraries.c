#include "runner/ab.h"
#include "runner/cli.h"
#include "runner/duel.h"
#include "runner/hints.h"
#include "runner/overlap.h"
#include "util/clock.h"
#include "util/rng.h"

struct tournament {
    struct scoreboard *board;
    const struct selection *selection;
    struct roster roster;
    bool varying;
    uint64_t rng;
};

static const char *label_of(const struct tournament *t, const struct contender *contender)
{
    return t->roster.labels.keys.at[contender->side].data;
}

static void report_failure(void *board, const char *side, const char *name,
                           const struct outcome *outcome)
{
    scoreboard_fail(board, side, name, outcome);
}

static bool is_playable(const struct tournament *t, const struct bout *bout)
{
    return !bout->failed && bout->contenders.len > 1 &&
           (t->varying || bout->contenders.at[0].side == 0);
}

/* A benchmark that the first library has and another lacks fails a gate; a new one does not. */
static void name_absences(struct tournament *t, const struct bout *bout)
{
    struct scoreboard *board = t->board;
    size_t present = bout->contenders.len;
    if (bout->failed || present >= (t->varying ? 2 : t->roster.labels.keys.len))
        return;
    struct buf text = {0};
    buf_printf(&text, "%s is only in ", bout->name + BF_PREFIX_LEN);
    for (size_t i = 0; i < present; i++)
        buf_printf(&text, "%s%s", i ? ", " : "", label_of(t, &bout->contenders.at[i]));
    bool vanished = bout->contenders.at[0].side == 0 && board->options->presentation.limits.len;
    VEC_PUSH(*(vanished ? &board->failures : &board->notes), buf_take(&text));
}

/* Returns false if the bout cannot go on. */
static bool judge_epoch(struct tournament *t, const struct bout *bout, struct outcome *outcomes,
                        bool whole)
{
    for (size_t i = 0; i < bout->contenders.len && whole; i++) {
        const strings *trail = &bout->contenders.at[i].trail;
        whole = measure_judge(&outcomes[i], trail->at[trail->len - 1], 0);
    }
    for (size_t i = 0; i < bout->contenders.len && !whole; i++) {
        const char *side = label_of(t, &bout->contenders.at[i]);
        if (outcomes[i].failed)
            scoreboard_fail(t->board, side, bout->name, &outcomes[i]);
        else if (outcomes[i].skipped)
            VEC_PUSH(t->board->failures, xformat("%s skipped itself in %s in the middle of the run",
                                                 bout->name + BF_PREFIX_LEN, side));
    }
    return whole;
}

/* The outcomes are epoch by epoch, and in each side by side. */
static void score_bout(struct tournament *t, const struct series *series,
                       const struct outcome *outcomes)
{
    const struct bout *bout = series->bout;
    size_t sides = bout->contenders.len;
    /* Threads hold one another up at random, which is their own cost and not a burst. */
    struct steadying *factors = series->threaded ? NULL : rounds_weigh(&series->rounds);
    for (size_t i = 0; i < (size_t)t->board->count * sides; i++) {
        struct steadying steadying =
            factors && measure_is_timed(&outcomes[i]) ? factors[i] : (struct steadying){0};
        scoreboard_add(t->board, (struct score){label_of(t, &bout->contenders.at[i % sides]),
                                                outcomes[i].epoch.iterations,
                                                measure_values(&outcomes[i]), steadying});
    }
    free(factors);
    scoreboard_keep(t->board, bout->name, sides,
                    t->varying ? label_of(t, &bout->contenders.at[0]) : NULL);
}

static void forget_epochs(struct series *series, struct outcome *outcomes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        outcome_free(&outcomes[i]);
    rounds_clear(&series->rounds);
}

static void play_bout(struct tournament *t, const struct bout *bout)
{
    size_t sides = bout->contenders.len, count = (size_t)t->board->count;
    struct outcome *outcomes = xcalloc(count * sides, sizeof *outcomes);
    struct series series = {bout, t->selection, &t->rng, .rounds = {.sides = sides}};
    bool sound = true;
    for (size_t i = 0; i < sides; i++)
        series.threaded |= bout->contenders.at[i].threaded;
    /* The last to set up starts with warm caches, so the sides take that place in rotation. */
    size_t first = rng_below(&t->rng, sides);
    for (size_t epoch = 0; epoch < count && sound;) {
        scoreboard_progress(t->board, bout->name, (int64_t)epoch);
        enum duel_status status = duel_run(&series, first++, &outcomes[epoch * sides]);
        if (status == DUEL_THREADED) {
            series.threaded = true;
            epoch = 0;
            forget_epochs(&series, outcomes, count * sides);
        } else {
            sound = judge_epoch(t, bout, &outcomes[epoch++ * sides], status == DUEL_DONE);
        }
    }
    if (sound)
        score_bout(t, &series, outcomes);
    t->board->bouts_done++;
    forget_epochs(&series, outcomes, count * sides);
    free(outcomes);
}

static bool giving_up(const struct tournament *t)
{
    return cli_interrupted() || (t->board->failed && t->selection->failfast);
}

static void plan(struct tournament *t)
{
    size_t playable = 0, comparisons = 0;
    for (size_t i = 0; i < t->roster.notes.len; i++)
        VEC_PUSH(t->board->notes, xstrdup(t->roster.notes.at[i]));
    for (size_t i = 0; i < t->roster.bouts.len; i++) {
        const struct bout *bout = &t->roster.bouts.at[i];
        if (!giving_up(t))
            name_absences(t, bout);
        playable += is_playable(t, bout);
        comparisons += is_playable(t, bout) ? bout->contenders.len - 1 : 0;
    }
    scoreboard_plan(t->board, playable, comparisons, &t->roster.labels);
}

void ab_libraries(struct scoreboard *board, const struct selection *selection,
                  const struct library *libraries, const struct intern *labels, const char *varying)
{
    struct tournament t = {board,
                           selection,
                           {report_failure, board, .notes = {0}},
                           varying != NULL,
                           (uint64_t)clock_read(CLOCK_REALTIME)};
    for (size_t i = 0; i < labels->keys.len; i++) {
        library_doubt_build(&libraries[i]);
        for (size_t k = 0; k < i; k++)
            overlap_check(&libraries[k], &libraries[i], &board->notes);
    }
    hints_for_run_flag(selection, libraries, labels->keys.len);
    for (size_t i = 0; i < labels->keys.len && !giving_up(&t); i++)
        roster_add_library(&t.roster, selection, &libraries[i], labels->keys.at[i].data, varying);
    if (varying && !t.roster.labels.keys.len && !board->failed)
        cli_error("no selected benchmark has /%s=... in its name", varying + (*varying == '/'));
    if (!varying && !t.roster.bouts.len && !t.roster.notes.len && !board->failed &&
        selection->shard.count == 1 && !cli_interrupted())
        hints_for_no_match(selection, t.roster.tops.keys.len > 0);
    plan(&t);

    size_t count = t.roster.bouts.len, *order = xcalloc(count, sizeof *order);
    uint64_t seed = (uint64_t)selection->shuffle.seed;
    rng_permutation(&seed, order, count);
    if (selection->shuffle.on)
        VEC_PUSH(board->notes, xformat("-shuffle %lld", (long long)selection->shuffle.seed));
    for (size_t i = 0; i < count && !giving_up(&t); i++) {
        const struct bout *bout = &t.roster.bouts.at[selection->shuffle.on ? order[i] : i];
        if (is_playable(&t, bout))
            play_bout(&t, bout);
    }
    free(order);
    roster_free(&t.roster);
}
