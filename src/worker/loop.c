#include "worker/loop.h"

#include "util/clock.h"
#include "worker/batch.h"
#include "worker/company.h"
#include "worker/link.h"
#include "worker/meter.h"
#include "worker/placement.h"
#include "worker/team.h"

void loop_check_fresh(struct call *call)
{
    if (call->has_subs)
        call_fatal(call, LOOP_AND_SUBS);
    if (call->state != LOOP_NOT_BEGUN || call->epoch.threads)
        call_fatal(call, "a benchmark has one loop, on the handle that its function was given; "
                         "use cbench_run for another");
}

static void begin(struct call *call)
{
    call->state = LOOP_RUNNING;
    company_begin();
    meter_begin(&call->plan);
}

static int64_t end(struct call *call)
{
    meter_end();
    call->state = LOOP_ENDED;
    call->epoch.threaded = call->epoch.threads || company_seen();
    return 0;
}

/* The meter stands still from the end of one slice to the start of the next. */
static int64_t await_turn(struct call *call)
{
    struct epoch *epoch = &call->epoch;
    if (call->state == LOOP_NOT_BEGUN) {
        begin(call);
    } else {
        meter_stop();
        epoch->wall_ns += clock_now() - call->began_ns;
    }
    if (call->stopped)
        return end(call);
    meter_read(epoch);
    link_send_text(MSG_TURN, &(union body){.epoch = *epoch}, "");
    struct slice_order slice = link_receive()->head.body.slice;
    /* Only from the loop on, so that setup sees the machine as it is, and starts threads free. */
    placement_pin(slice.cpu);
    if (!slice.iterations)
        return end(call);
    epoch->iterations += slice.iterations;
    call->began_ns = clock_now();
    meter_start();
    return slice.iterations;
}

int64_t loop_advance(struct call *call)
{
    struct epoch *epoch = &call->epoch;
    if (call->plan.paced)
        return await_turn(call);
    if (call->state == LOOP_NOT_BEGUN) {
        epoch->iterations = batch_next(&call->plan, 0, 0, 0);
        begin(call);
        call->began_ns = clock_now();
        meter_start();
        return epoch->iterations;
    }
    /* With a fixed count the end is known, and its clock reading is the only one charged. */
    if (call->plan.iterations)
        meter_stop();
    int64_t now = clock_now(), elapsed = meter_elapsed(now);
    epoch->wall_ns = now - call->began_ns;
    int64_t size = batch_next(&call->plan, epoch->iterations, elapsed, epoch->wall_ns);
    if (size > 0 && !call->stopped) {
        epoch->iterations += size;
        return size;
    }
    end(call);
    epoch->capped = !call->plan.iterations && elapsed < call->plan.goal_ns &&
                    epoch->iterations < BATCH_MAX_ITERATIONS;
    return 0;
}

bool loop_next_batch(cbench_t *b)
{
    struct handle *handle = (struct handle *)b;
    struct call *call = handle->call;
    b->left_ = 0;
    if (handle->state == LOOP_ENDED || (handle->state == LOOP_NOT_BEGUN && !handle->team))
        loop_check_fresh(call);
    if (handle->state == LOOP_RUNNING && !handle->team && !meter_running())
        call_fatal(call, "cbench_loop was called with the timer stopped");
    int64_t size = handle->team ? team_claim(handle) : loop_advance(call);
    handle->state = size ? LOOP_RUNNING : LOOP_ENDED;
    b->left_ = size ? size - 1 : 0;
    return size != 0;
}

/* Outside its loop a benchmark is not timed, so there is nothing to pause. */
static bool can_pause(struct handle *handle)
{
    if (handle->call->has_subs && meter_running())
        call_fatal(handle->call, "a sub-benchmark must stop and start the timer on its own handle, "
                                 "not its parent's");
    if (handle->state != LOOP_RUNNING && handle->call->state != LOOP_RUNNING)
        return false;
    if (handle->call->epoch.threads)
        call_fatal(handle->call, "the threads of a parallel loop share one timer, and cannot "
                                 "stop or start it");
    return true;
}

void loop_stop_timer(cbench_t *b)
{
    struct handle *handle = (struct handle *)b;
    if (!can_pause(handle) || !meter_running())
        return;
    meter_stop();
    /* An empty batch sends the next cbench_loop to the slow path, which sees the stopped timer. */
    handle->paused_left = b->left_;
    b->left_ = 0;
}

void loop_start_timer(cbench_t *b)
{
    struct handle *handle = (struct handle *)b;
    if (!can_pause(handle) || meter_running())
        return;
    b->left_ = handle->paused_left;
    handle->paused_left = 0;
    meter_start();
}

int64_t loop_left(const struct handle *handle)
{
    return handle->public.left_ + handle->paused_left;
}

static bool no_more(cbench_t *b)
{
    (void)b;
    return false;
}

static __attribute__((noinline)) void run_empty(cbench_t *b)
{
    while (cbench_loop(b))
        continue;
}

static double time_empty_loop(void)
{
    enum { ITERATIONS = 50000, TRIES = 3 };
    static const struct cbench_host_ host = {.next_batch = no_more};
    int64_t best = INT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        cbench_t b = {ITERATIONS, &host};
        int64_t began = clock_now();
        run_empty(cbench_opaque(&b));
        int64_t took = clock_now() - began;
        best = took < best ? took : best;
    }
    return (double)best / ITERATIONS;
}

void loop_finish(struct handle *handle)
{
    enum { SUSPECT_NS = 5 };
    struct call *call = handle->call;
    meter_end();
    handle->public.left_ = 0;
    if (call->state != LOOP_ENDED) {
        call->epoch.iterations = 0;
        return;
    }
    meter_read(&call->epoch);
    if (call->epoch.elapsed_ns < SUSPECT_NS * call->epoch.iterations)
        call->epoch.empty_loop_ns = time_empty_loop();
}
