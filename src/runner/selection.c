#include "runner/selection.h"

#include "runner/host.h"
#include "util/clock.h"
#include "util/rng.h"

#include <string.h>

int flag_benchtime(const char *text, void *field, struct error *err)
{
    struct benchtime parsed = {0};
    size_t len = strlen(text);
    if (len && text[len - 1] == 'x') {
        char *digits = xstrndup(text, len - 1);
        int status = flag_positive(digits, &parsed.iterations, err);
        free(digits);
        if (status != 0)
            return error_set(err, "invalid count; use 1x or more");
    } else if (flag_duration(text, &parsed.ns, err) != 0 || parsed.ns == 0) {
        return error_set(err,
                         "invalid duration; use a time such as 500ms, or a count such as 100x");
    }
    *(struct benchtime *)field = parsed;
    return 0;
}

static int flag_cpus(const char *text, void *field, struct error *err)
{
    cpu_list *cpus = field;
    strings items = split_list(text);
    int status = 0;
    cpus->len = 0;
    for (size_t i = 0; i < items.len && status == 0; i++) {
        int64_t procs;
        if (flag_positive(items.at[i], &procs, err) != 0 || procs > MAX_PROCS)
            status = error_set(err, "use numbers from 1 to %d, as in 1,2,4", MAX_PROCS);
        else
            VEC_PUSH(*cpus, (int)procs);
    }
    strings_free(&items);
    return status;
}

static int flag_shard(const char *text, void *field, struct error *err)
{
    struct shard *shard = field;
    const char *slash = strchr(text, '/');
    char *first = xstrndup(text, slash ? (size_t)(slash - text) : 0);
    bool ok = slash && flag_positive(first, &shard->index, err) == 0 &&
              flag_positive(slash + 1, &shard->count, err) == 0 && shard->index-- <= shard->count;
    free(first);
    return ok ? 0 : error_set(err, "use K/N with K from 1 to N, as in 2/4");
}

static const char *const shuffle_words[] = {"on", "off", NULL};

static int flag_shuffle(const char *text, void *field, struct error *err)
{
    struct shuffle *shuffle = field;
    *shuffle = (struct shuffle){strcmp(text, "off") != 0, clock_read(CLOCK_REALTIME)};
    if (!shuffle->on || !strcmp(text, "on") || parse_int64(text, &shuffle->seed, err) == 0)
        return 0;
    return error_set(err, "use on, off or a whole number as the seed");
}

#define AT(field) offsetof(struct selection, field)

const struct flag selection_flags[] = {
    {"bench", "REGEXP", flag_string, AT(bench_text),
     .help = "run only these; / separates sub-benchmarks"},
    {"skip", "REGEXP", flag_string, AT(skip_text), .help = "leave these out"},
    {"cpu", "LIST", flag_cpus, AT(cpus),
     .help = "thread counts, as in 1,2,4 (default: usable CPUs)"},
    {"benchmem", NULL, flag_bool, AT(worker.benchmem), .help = "count allocations (default true)"},
    {"timeout", "TIME", flag_duration, AT(worker.timeout_ns),
     .help = "per epoch; 0 for none (default 10m)"},
    {"shuffle", "on|SEED", flag_shuffle, AT(shuffle), .help = "run in a random order",
     .choices = shuffle_words},
    {"shard", "K/N", flag_shard, AT(shard), .help = "run the Kth of N parts of the suite"},
    {"failfast", NULL, flag_bool, AT(failfast), .help = "stop at the first failure"},
    {"short", NULL, flag_bool, AT(worker.is_short), .help = "make cbench_short true"},
    {"run", "REGEXP", flag_string, AT(run_text), .help = NULL},
    {0},
};

static const char everything[] = ".";

void selection_init(struct selection *selection)
{
    *selection = (struct selection){
        .bench_text = everything,
        .skip_text = "",
        .benchtime.ns = NS_PER_SEC,
        .shard.count = 1,
        .worker = {.timeout_ns = 600 * NS_PER_SEC, .benchmem = true},
    };
}

static int compile(const char *flag, const char *text, struct pattern **pattern, struct error *err)
{
    if (*text && !(*pattern = pattern_compile(text, err)))
        return error_set(err, "-%s: %s", flag, err->text);
    return 0;
}

int selection_prepare(struct selection *selection, struct error *err)
{
    if (!selection->cpus.len)
        VEC_PUSH(selection->cpus, host_cpus());
    if (compile("bench", selection->bench_text, &selection->bench, err) != 0)
        return -1;
    return compile("skip", selection->skip_text, &selection->skip, err);
}

void selection_free(struct selection *selection)
{
    pattern_free(selection->bench);
    pattern_free(selection->skip);
    free(selection->cpus.at);
}

bool selection_has_bench_flag(const struct selection *selection)
{
    return selection->bench_text != everything;
}

enum match selection_match(const struct selection *selection, const char *name)
{
    if (!selection->bench ||
        (selection->skip && pattern_match(selection->skip, name) == MATCH_FULL))
        return MATCH_NONE;
    return pattern_match(selection->bench, name);
}

benchmarks selection_choose(struct selection *selection, const struct library *library)
{
    benchmarks chosen = {0};
    for (size_t i = 0; i < library->benchmarks.len; i++)
        if (selection_match(selection, library->benchmarks.at[i].name) != MATCH_NONE &&
            selection->dealt++ % selection->shard.count == selection->shard.index)
            VEC_PUSH(chosen, library->benchmarks.at[i]);
    /* rng_permutation draws in another order, and a printed seed must keep giving this one. */
    uint64_t rng = (uint64_t)selection->shuffle.seed;
    for (size_t i = chosen.len; selection->shuffle.on && i > 1; i--) {
        size_t other = rng_below(&rng, i);
        struct benchmark moved = chosen.at[other];
        chosen.at[other] = chosen.at[i - 1];
        chosen.at[i - 1] = moved;
    }
    return chosen;
}

char *selection_result_name(const char *name, int procs)
{
    return procs == 1 ? xstrdup(name) : xformat("%s-%d", name, procs);
}
