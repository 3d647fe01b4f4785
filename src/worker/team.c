#include "worker/team.h"

#include "worker/loop.h"

#include <pthread.h>
#include <stdlib.h>

/* Enough shares that the threads finish a round together; few enough that claiming costs nothing.
 */
enum { SHARES_PER_THREAD = 256, QUICKEST_SHARE_NS = 20000 };

struct team {
    _Alignas(128) _Atomic int64_t unclaimed;
    _Alignas(128) int64_t share;
    struct call *call;
    cbench_fn fn;
    void *arg;
    pthread_mutex_t lock;
    pthread_cond_t next_round;
    int members, waiting;
    unsigned round;
    bool over;
};

static int64_t share_of(const struct team *team, int64_t size)
{
    int64_t share = size / team->members / SHARES_PER_THREAD;
    double guess = team->call->plan.guess_ns * team->members;
    if (guess > 0 && (double)share * guess < QUICKEST_SHARE_NS)
        share = (int64_t)(QUICKEST_SHARE_NS / guess);
    if (share > size / team->members)
        share = size / team->members;
    return share > 0 ? share : 1;
}

/* With the lock held, and every member waiting. */
static void begin_round(struct team *team)
{
    int64_t size = team->call->stopped ? 0 : loop_advance(team->call);
    /* Operations that outlast a batch must still run side by side. */
    if (size % team->members && team->call->plan.goal_ns) {
        int64_t extra = team->members - size % team->members;
        team->call->epoch.iterations += extra;
        size += extra;
    }
    team->share = share_of(team, size);
    team->unclaimed = size;
    team->over = size == 0;
    team->waiting = 0;
    team->round++;
    pthread_cond_broadcast(&team->next_round);
}

/* Returns false if there is no other round. */
static bool await_round(struct team *team)
{
    pthread_mutex_lock(&team->lock);
    unsigned round = team->round;
    if (!team->over && ++team->waiting == team->members)
        begin_round(team);
    while (!team->over && team->round == round)
        pthread_cond_wait(&team->next_round, &team->lock);
    bool more = !team->over;
    pthread_mutex_unlock(&team->lock);
    return more;
}

int64_t team_claim(struct handle *handle)
{
    struct team *team = handle->team;
    for (;;) {
        int64_t share = team->share;
        int64_t left = atomic_fetch_sub(&team->unclaimed, share);
        if (left > 0 && !team->call->stopped)
            return left < share ? left : share;
        if (!await_round(team))
            return 0;
    }
}

static void abandon(struct team *team)
{
    pthread_mutex_lock(&team->lock);
    team->over = true;
    pthread_cond_broadcast(&team->next_round);
    pthread_mutex_unlock(&team->lock);
}

/* However a thread ends, pthread_exit included, the others must not wait for it. */
static void member_ended(void *arg)
{
    struct handle *handle = arg;
    if (handle->state != LOOP_ENDED && !handle->call->stopped)
        call_error(handle->call, "a parallel thread ended before its cbench_loop was false");
    abandon(handle->team);
}

static void *thread_main(void *arg)
{
    struct handle *handle = arg;
    pthread_cleanup_push(member_ended, handle);
    call_invoke(handle, handle->team->fn, handle->team->arg);
    pthread_cleanup_pop(1);
    return NULL;
}

static void run_threads(struct team *team, struct handle *handles, pthread_t *threads)
{
    int started = 0;
    for (; started < team->members; started++) {
        handles[started] =
            (struct handle){.call = team->call, .team = team, .thread_index = started};
        if (pthread_create(&threads[started], NULL, thread_main, &handles[started]) != 0) {
            call_error(team->call, "cbench_run_parallel cannot start so many threads; lower -cpu");
            abandon(team);
            break;
        }
    }
    while (started--)
        pthread_join(threads[started], NULL);
}

void team_run(cbench_t *b, cbench_fn fn, void *arg)
{
    struct call *call = ((struct handle *)b)->call;
    loop_check_fresh(call);
    struct team team = {.call = call,
                        .fn = fn,
                        .arg = arg,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .next_round = PTHREAD_COND_INITIALIZER,
                        .members = call->epoch.threads = call->plan.procs};
    size_t count = (size_t)team.members;
    struct handle *handles = aligned_alloc(_Alignof(struct handle), count * sizeof *handles);
    pthread_t *threads = calloc(count, sizeof *threads);
    if (handles && threads)
        run_threads(&team, handles, threads);
    else
        call_error(call, "cbench_run_parallel: out of memory");
    free(threads);
    free(handles);
    if (call->left)
        call_leave();
}
