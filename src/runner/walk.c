#include "runner/walk.h"

#include "runner/cli.h"

/* What is known of a function, across workers. */
struct node {
    size_t cpus_done;
    bool failed;
};

struct walk {
    const struct walker *walker;
    struct worker worker;
    struct bf_names names; /* given out under the current worker */
    /* Keyed by parent and position, since a name may differ from one process to the next. */
    struct intern places;
    VEC(struct node) nodes;
    bool failed;
};

static size_t node_at(struct walk *walk, size_t parent, size_t position)
{
    size_t id = intern_add(&walk->places, (size_t[]){parent, position}, 2 * sizeof(size_t));
    if (id == walk->nodes.len)
        VEC_PUSH(walk->nodes, (struct node){0});
    return id;
}

static bool giving_up(const struct walk *walk)
{
    return cli_interrupted() || (walk->failed && walk->walker->selection->failfast);
}

static bool is_finished(const struct walk *walk, size_t node)
{
    return walk->nodes.at[node].cpus_done >= walk->walker->selection->cpus.len;
}

const char *walk_name_sub(struct bf_names *names, const char *parent, const char *own)
{
    struct buf full = {0};
    buf_printf(&full, "%s/", parent);
    bf_name_escape(&full, own);
    const char *name = (*own ? bf_names_claim : bf_names_number)(names, full.data);
    buf_free(&full);
    return name;
}

static void visit_function(struct walk *walk, size_t node, const struct visit *parent,
                           const char *name);

/* Makes the first call, serving the subs that it asks for. Returns how many those were, or -1 if
 * the worker died in one of them. */
static long call_first(struct walk *walk, size_t node, struct visit *visit, enum match match)
{
    struct plan plan =
        match == MATCH_FULL ? walk->walker->first_call : (struct plan){.iterations = 1};
    plan.procs = visit->procs;
    worker_call(&walk->worker, visit->name, &plan);
    long subs = 0;
    while (worker_wait(&walk->worker, &visit->outcome) == WORKER_SUB) {
        size_t sub = node_at(walk, node, (size_t)subs++);
        visit_function(walk, sub, visit,
                       walk_name_sub(&walk->names, visit->name, walk->worker.message.text));
        walk->nodes.at[node].failed |= walk->nodes.at[sub].failed;
        if (!worker_alive(&walk->worker))
            return -1;
        worker_leave(&walk->worker, !walk->nodes.at[sub].failed);
    }
    return subs;
}

static void conclude(struct walk *walk, size_t node, const struct visit *visit, bool is_leaf)
{
    const struct walker *walker = walk->walker;
    const struct outcome *outcome = &visit->outcome;
    bool failed = outcome->failed || (!is_leaf && walk->nodes.at[node].failed);
    walk->nodes.at[node].failed |= failed;
    walk->failed |= failed;
    if (!failed && !outcome->skipped && !outcome->log.len)
        return;
    bool one_of_several = is_leaf && walker->selection->cpus.len > 1;
    char *name = selection_result_name(visit->name, one_of_several ? visit->procs : 1);
    walker->report(walker->context,
                   failed             ? "FAIL"
                   : outcome->skipped ? "SKIP"
                                      : "BENCH",
                   name, visit);
    free(name);
}

static void visit_function(struct walk *walk, size_t node, const struct visit *parent,
                           const char *name)
{
    const struct walker *walker = walk->walker;
    const cpu_list *cpus = &walker->selection->cpus;
    enum match match = selection_match(walker->selection, name);
    while (match != MATCH_NONE && !is_finished(walk, node) && worker_alive(&walk->worker) &&
           !giving_up(walk)) {
        struct visit visit = {.parent = parent,
                              .worker = &walk->worker,
                              .name = name,
                              .procs = cpus->at[walk->nodes.at[node].cpus_done]};
        walker->begin(walker->context, &visit);
        long subs = call_first(walk, node, &visit, match);
        if (subs > 0 && visit.outcome.custom.len)
            cli_warn(
                "%s: cbench_report_metric in a parent is lost, as a parent has no result; call it "
                "in each sub-benchmark",
                name);
        bool is_leaf = subs == 0 && match == MATCH_FULL;
        if (is_leaf && !visit.outcome.failed && !visit.outcome.skipped)
            walker->leaf(walker->context, &visit);
        /* A parent whose sub crashed is called again in the next worker, if there is to be one. */
        if (subs >= 0 || giving_up(walk)) {
            conclude(walk, node, &visit, is_leaf);
            walk->nodes.at[node].cpus_done += is_leaf ? 1 : cpus->len;
        }
        outcome_free(&visit.outcome);
    }
}

bool walk_benchmark(const struct walker *walker, const struct library *library,
                    const struct benchmark *benchmark)
{
    struct walk walk = {.walker = walker};
    size_t root = node_at(&walk, SIZE_MAX, 0);
    while (!is_finished(&walk, root) && !giving_up(&walk)) {
        struct error err;
        if (worker_start(&walk.worker, library, &walker->selection->worker, NULL, &err) != 0) {
            struct visit visit = {.name = benchmark->name};
            outcome_fail(&visit.outcome, "%s", err.text);
            conclude(&walk, root, &visit, false);
            outcome_free(&visit.outcome);
            break;
        }
        worker_enter(&walk.worker, benchmark);
        visit_function(&walk, root, NULL, benchmark->name);
        worker_finish(&walk.worker, benchmark->name);
        bf_names_free(&walk.names);
    }
    intern_free(&walk.places);
    free(walk.nodes.at);
    return !walk.failed;
}

void walk_call(struct visit *visit, const struct plan *plan)
{
    outcome_free(&visit->outcome);
    worker_call(visit->worker, visit->name, plan);
    while (worker_wait(visit->worker, &visit->outcome) == WORKER_SUB) {
        if (!visit->outcome.failed)
            outcome_fail(&visit->outcome, "it looped when first called, and now calls cbench_run");
        worker_leave(visit->worker, false);
    }
}
