#include "runner/duel.h"

#include "runner/walk.h"
#include "util/clock.h"
#include "util/rng.h"
#include "worker/batch.h"

#include <sched.h>
#include <signal.h>
#include <string.h>

/* Threads need longer to get going, and meet at the end of each slice. */
#define SLICE_NS (NS_PER_MS / 2)
#define THREADED_SLICE_NS (5 * NS_PER_MS)

struct side {
    const struct contender *contender;
    struct outcome *outcome;
    struct worker worker;
    struct epoch warm_up;    /* its totals when the first counted slice began */
    struct slice_time slice; /* its latest */
};

struct duel {
    const struct benchtime *benchtime;
    struct side *sides;
    size_t *order, count;
    uint64_t *rng;
    struct rounds *rounds;
    int cpu; /* -1 for threaded benchmarks, which are never pinned */
};

/* Waits for the worker's next word. Sub-benchmarks are declined, but for `wanted`. */
static enum worker_event wait_for(struct side *side, struct bf_names *names, const char *parent,
                                  const char *wanted)
{
    enum worker_event event;
    while ((event = worker_wait(&side->worker, side->outcome)) == WORKER_SUB &&
           !(wanted && !strcmp(walk_name_sub(names, parent, side->worker.message.text), wanted)))
        worker_leave(&side->worker, true);
    return event;
}

static bool expect(struct side *side, enum worker_event event, enum worker_event expected)
{
    if (event != expected && !side->outcome->failed && !side->outcome->skipped)
        outcome_fail(side->outcome, "it does not do the same each time that it is called");
    return event == expected && !side->outcome->failed;
}

/* Takes a fresh worker through its setup, to where it asks for its first turn. */
static bool bring_to_loop(struct side *side, const struct worker_options *options, int cpu)
{
    const struct contender *contender = side->contender;
    const strings *trail = &contender->trail;
    struct bf_names names = {0};
    struct error err;
    bool ok = worker_start(&side->worker, contender->library, options, NULL, &err) == 0;
    if (ok)
        worker_enter(&side->worker, &contender->top);
    else
        outcome_fail(side->outcome, "%s", err.text);
    for (size_t i = 0; ok && i < trail->len; i++) {
        const char *wanted = i + 1 < trail->len ? trail->at[i + 1] : NULL;
        struct plan plan = {
            .iterations = !!wanted, .procs = contender->procs, .paced = !wanted, .cpu = cpu};
        worker_call(&side->worker, trail->at[i], &plan);
        ok = expect(side, wait_for(side, &names, trail->at[i], wanted),
                    wanted ? WORKER_SUB : WORKER_TURN);
        if (ok && wanted)
            outcome_free(side->outcome); /* a parent's metrics are not its sub-benchmark's */
    }
    bf_names_free(&names);
    return ok;
}

/* A side that waits is stopped, or its spinning or background threads would slow the other. */
static void freeze(const struct duel *duel, const struct side *side, int signal)
{
    if (duel->cpu < 0 && worker_alive(&side->worker))
        kill(-side->worker.process.pid, signal);
}

static int64_t time_between(const struct duel *duel, const struct epoch *from,
                            const struct epoch *to)
{
    int64_t elapsed = to->elapsed_ns - from->elapsed_ns;
    int64_t lost = duel->cpu >= 0 ? to->preempted_ns - from->preempted_ns : 0;
    return lost < elapsed ? elapsed - lost : elapsed;
}

static bool run_round(struct duel *duel, int64_t iterations)
{
    rng_permutation(duel->rng, duel->order, duel->count);
    for (size_t i = 0; i < duel->count; i++) {
        struct side *side = &duel->sides[duel->order[i]];
        struct epoch before = side->outcome->epoch;
        freeze(duel, side, SIGCONT);
        worker_give_turn(&side->worker, iterations, duel->cpu);
        if (!expect(side, wait_for(side, NULL, NULL, NULL), WORKER_TURN))
            return false;
        freeze(duel, side, SIGSTOP);
        const struct epoch *after = &side->outcome->epoch;
        side->slice = (struct slice_time){(double)time_between(duel, &before, after),
                                          (double)(after->tick_excess_ns - before.tick_excess_ns)};
    }
    return true;
}

/* Goes by the slowest side. Returns 0 when the epoch is over. */
static int64_t next_slice(const struct duel *duel, int64_t done)
{
    int64_t timed = 0, wall = 0, threads = 1;
    for (const struct side *side = duel->sides; side < duel->sides + duel->count; side++) {
        const struct epoch *now = &side->outcome->epoch;
        if (now->elapsed_ns - side->warm_up.elapsed_ns > timed)
            timed = now->elapsed_ns - side->warm_up.elapsed_ns;
        if (now->wall_ns - side->warm_up.wall_ns > wall)
            wall = now->wall_ns - side->warm_up.wall_ns;
        threads = now->threads > threads ? now->threads : threads;
    }
    int64_t goal = duel->benchtime->ns, most = duel->benchtime->iterations;
    if (!most && (timed >= goal || wall / BATCH_WALL_FACTOR >= goal))
        return 0;
    double slice = (double)(duel->cpu < 0 ? THREADED_SLICE_NS : SLICE_NS);
    double size = (double)done * (wall > slice / 4 ? slice / (double)wall : 4);
    int64_t whole = ((int64_t)size / threads + ((int64_t)size < threads)) * threads;
    int64_t left = (most ? most : BATCH_MAX_ITERATIONS) - done;
    return whole < left ? whole : left;
}

static bool take_turns(struct duel *duel)
{
    /* The first iteration pays for whatever is set up lazily, and is left out. */
    if (!duel->benchtime->iterations && !run_round(duel, 1))
        return false;
    for (size_t i = 0; i < duel->count; i++)
        duel->sides[i].warm_up = duel->sides[i].outcome->epoch;
    rounds_begin_epoch(duel->rounds);
    for (int64_t done = 0, size; (size = next_slice(duel, done)) > 0; done += size) {
        size = rounds_next(duel->rounds, size);
        if (!run_round(duel, size))
            return false;
        for (size_t i = 0; i < duel->count; i++)
            rounds_add_slice(duel->rounds, duel->sides[i].slice);
    }
    return true;
}

static void leave_out_warm_up(const struct duel *duel, struct epoch *epoch,
                              const struct epoch *warm_up)
{
    epoch->elapsed_ns = time_between(duel, warm_up, epoch);
    epoch->iterations -= warm_up->iterations;
    epoch->allocs -= warm_up->allocs;
    epoch->alloc_bytes -= warm_up->alloc_bytes;
}

/* What a parent goes on to report or skip is its own affair, but its failure spoils the epoch. */
static bool leave_parents(struct side *side, bool ok)
{
    struct outcome leaf = *side->outcome;
    *side->outcome = (struct outcome){0};
    for (size_t i = 1; i < side->contender->trail.len && worker_alive(&side->worker); i++) {
        worker_leave(&side->worker, ok);
        ok &= expect(side, wait_for(side, NULL, NULL, NULL), WORKER_DONE);
    }
    if (side->outcome->failed && !leaf.failed) {
        outcome_free(&leaf);
    } else {
        outcome_free(side->outcome);
        *side->outcome = leaf;
    }
    return ok;
}

/* Ends the loop, and lets the function and its parents return and clean up. */
static bool wind_down(struct duel *duel, struct side *side)
{
    freeze(duel, side, SIGCONT);
    worker_give_turn(&side->worker, 0, -1);
    bool ok =
        expect(side, wait_for(side, NULL, NULL, NULL), WORKER_DONE) && !side->outcome->skipped;
    leave_out_warm_up(duel, &side->outcome->epoch, &side->warm_up);
    ok = leave_parents(side, ok);
    worker_finish(&side->worker, side->contender->top.name);
    return ok;
}

static enum duel_status play(struct duel *duel, const struct worker_options *options, size_t first)
{
    size_t ready = 0;
    bool ok = true, threads = false;
    for (; ready < duel->count; ready++) {
        struct side *side = &duel->sides[(first + ready) % duel->count];
        if (!(ok = bring_to_loop(side, options, duel->cpu)))
            break;
        freeze(duel, side, SIGSTOP);
    }
    ok = ok && take_turns(duel);
    /* The sides that are sound still get to clean up after themselves. The pages freed last are the
     * first to be given out again, so in any other order a side could keep its own good or bad ones
     * from epoch to epoch. */
    while (ready--) {
        struct side *side = &duel->sides[(first + ready) % duel->count];
        if (worker_alive(&side->worker) && side->worker.message.head.type == MSG_TURN)
            ok &= wind_down(duel, side);
        threads |= side->outcome->epoch.threaded;
    }
    return !ok ? DUEL_STOPPED : threads && duel->cpu >= 0 ? DUEL_THREADED : DUEL_DONE;
}

enum duel_status duel_run(struct series *series, size_t first, struct outcome *outcomes)
{
    const struct bout *bout = series->bout;
    const struct selection *selection = series->selection;
    size_t count = bout->contenders.len;
    struct duel duel = {.benchtime = &selection->benchtime,
                        .sides = xcalloc(count, sizeof *duel.sides),
                        .order = xcalloc(count, sizeof *duel.order),
                        .count = count,
                        .rng = series->rng,
                        .rounds = &series->rounds,
                        .cpu = series->threaded ? -1 : sched_getcpu()};
    struct worker_options options = selection->worker;
    options.layout_seed = rng_next(duel.rng) | 1;
    /* A benchmark that forks counts as threaded, and would pay for each private page each time. */
    options.private_pages = !series->threaded;
    for (size_t i = 0; i < count; i++) {
        duel.sides[i].contender = &bout->contenders.at[i];
        duel.sides[i].outcome = &outcomes[i];
    }
    /* A CPU that idles between turns may lose its caches, or under a hypervisor its core. */
    process_confine(duel.cpu);
    enum duel_status status = play(&duel, &options, first);
    process_confine(-1);
    for (size_t i = 0; i < count; i++)
        worker_kill(&duel.sides[i].worker);
    free(duel.sides);
    free(duel.order);
    return status;
}
