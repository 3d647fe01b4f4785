#include "runner/roster.h"

#include "runner/cli.h"
#include "runner/walk.h"
#include "stat/keys.h"
#include "util/clock.h"

#include <string.h>

/* Long enough to see whether a benchmark uses threads. */
#define PROBE_NS (2 * NS_PER_MS)

struct search {
    struct roster *roster;
    const struct library *library;
    const struct benchmark *top;
    const char *label;
    struct intern varying; /* the key, with its slash; or empty */
};

static struct bout *find_bout(struct search *search, const char *name, int procs)
{
    struct roster *roster = search->roster;
    struct buf common = {0};
    /* With a suffix always, so that a name's own "-256" is not taken for one. */
    char *suffixed = xformat("%s-0", name);
    key_name_without(&common, suffixed, &search->varying);
    buf_set_len(&common, common.len - 2);
    char *shown = selection_result_name(common.data, procs);
    size_t id = intern_add_str(&roster->names, shown);
    if (id == roster->bouts.len)
        VEC_PUSH(roster->bouts, (struct bout){.name = xstrdup(shown)});
    free(shown);
    free(suffixed);
    buf_free(&common);
    return &roster->bouts.at[id];
}

/* The caller frees it. NULL if the name lacks the key that varies. */
static char *side_of(const struct search *search, const char *name)
{
    if (!search->varying.keys.len)
        return xstrdup(search->label);
    const char *key = search->varying.keys.at[0].data;
    char *suffixed = xformat("%s-0", name);
    struct slice value =
        key_value(&(struct subject){"", &(struct bf_result){.name = suffixed}}, key);
    char *side = value.len ? xformat("%s=%.*s", key + 1, (int)value.len, value.text) : NULL;
    free(suffixed);
    return side;
}

static void begin(void *context, const struct visit *visit)
{
    struct search *search = context;
    cli_progress("finding benchmarks in %s: %s", search->library->shown, visit->name);
}

static void add_trail(strings *trail, const struct visit *visit)
{
    if (visit->parent)
        add_trail(trail, visit->parent);
    VEC_PUSH(*trail, xstrdup(visit->name));
}

static void enlist(struct bout *bout, struct contender contender)
{
    VEC_PUSH(bout->contenders, contender);
    struct contender *all = bout->contenders.at;
    size_t at = bout->contenders.len - 1;
    for (; at && all[at - 1].side > contender.side; at--)
        all[at] = all[at - 1];
    all[at] = contender;
}

static void leaf(void *context, struct visit *visit)
{
    struct search *search = context;
    if (!visit->outcome.epoch.iterations) {
        outcome_fail(&visit->outcome, OUTCOME_NO_LOOP);
        return;
    }
    struct contender contender = {search->library, *search->top, .procs = visit->procs,
                                  .threaded = visit->outcome.epoch.threaded};
    outcome_free(&visit->outcome);
    char *side = side_of(search, visit->name);
    if (!side)
        return;
    contender.side = intern_add_str(&search->roster->labels, side);
    free(side);
    struct bout *bout = find_bout(search, visit->name, visit->procs);
    for (size_t i = 0; i < bout->contenders.len; i++)
        if (bout->contenders.at[i].side == contender.side)
            return; /* -cpu has an entry twice */
    add_trail(&contender.trail, visit);
    enlist(bout, contender);
}

static void report(void *context, const char *label, const char *name, const struct visit *visit)
{
    struct search *search = context;
    struct roster *roster = search->roster;
    if (visit->outcome.failed) {
        find_bout(search, visit->name, visit->procs)->failed = true;
        roster->report_failure(roster->context, search->label, name, &visit->outcome);
    } else if (!strcmp(label, "SKIP")) {
        VEC_PUSH(roster->notes,
                 xformat("%s skips itself in %s", name + BF_PREFIX_LEN, search->label));
    }
}

void roster_add_library(struct roster *roster, const struct selection *selection,
                        const struct library *library, const char *label, const char *varying)
{
    struct search search = {.roster = roster, .library = library, .label = label};
    struct walker walker = {selection, {.goal_ns = PROBE_NS}, &search, begin, leaf, report};
    if (selection->benchtime.iterations)
        walker.first_call = (struct plan){.iterations = 1};
    if (varying) {
        char *key = xformat("/%s", varying + (*varying == '/'));
        intern_add_str(&search.varying, key);
        free(key);
    } else {
        intern_add_str(&roster->labels, label);
    }
    for (size_t i = 0; i < library->benchmarks.len && !cli_interrupted(); i++) {
        search.top = &library->benchmarks.at[i];
        if (selection_match(selection, search.top->name) == MATCH_NONE ||
            intern_add_str(&roster->tops, search.top->name) % (size_t)selection->shard.count !=
                (size_t)selection->shard.index)
            continue;
        if (!walk_benchmark(&walker, library, search.top) && selection->failfast)
            break;
    }
    intern_free(&search.varying);
}

void roster_free(struct roster *roster)
{
    for (size_t i = 0; i < roster->bouts.len; i++) {
        struct bout *bout = &roster->bouts.at[i];
        for (size_t k = 0; k < bout->contenders.len; k++)
            strings_free(&bout->contenders.at[k].trail);
        free(bout->contenders.at);
        free(bout->name);
    }
    free(roster->bouts.at);
    intern_free(&roster->labels);
    intern_free(&roster->names);
    intern_free(&roster->tops);
    strings_free(&roster->notes);
}
