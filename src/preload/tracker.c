#include "preload/tracker.h"

#include "preload/heap.h"
#include "preload/startup.h"
#include "util/clock.h"

#include <errno.h>
#include <sys/single_threaded.h>
#include <unistd.h>

static bool tracks_peak;
static _Atomic unsigned recording;
static _Atomic bool lost;
static _Atomic pid_t held; /* the process whose threads are to wait, or 0 */
static _Alignas(64) _Atomic int64_t live_bytes, peak_bytes;

/* A record belongs to the current peak or profile if its era is not older than that one's. */
static _Atomic uint32_t era = 1, peak_era, profile_era;

/* This thread's latest record, and which of its allocations that was. */
static THREAD_LOCAL struct {
    uint64_t number;
    void *address;
    int64_t peak_before, live_after;
} latest;

static void set_limit(struct thread *thread)
{
    thread->limit = tracks_peak || !startup_done ? 0 : thread->sample_at;
}

static bool follows_all(void)
{
    return tracks_peak || heap_rate == 1;
}

void tracker_adopt(struct thread *thread)
{
    thread->watching = follows_all() ? WATCH_ALL : heap_rate ? WATCH_FILTERED : WATCH_NONE;
    heap_draw(thread);
    set_limit(thread);
}

/* `sign` is 1 as the block is freed, and -1 to undo that. */
static void account_free(const struct thread *self, const struct live_block *record, int sign)
{
    if (record->in_peak && record->era >= load_relaxed(&peak_era))
        live_bytes -= sign * (int64_t)record->size;
    if (record->site && record->era >= load_relaxed(&profile_era))
        heap_count_free(self, record->site, record->size, sign);
}

static void follow(const struct thread *self, const struct live_block *record)
{
    struct live_block stale;
    if (!live_add(record, &stale))
        lost = true;
    else if (stale.address)
        account_free(self, &stale, 1);
}

static void raise_peak(size_t size)
{
    int64_t live = atomic_fetch_add(&live_bytes, (int64_t)size) + (int64_t)size, peak = peak_bytes;
    while (live > peak && !atomic_compare_exchange_weak(&peak_bytes, &peak, live))
        continue;
    latest.peak_before = peak;
    latest.live_after = live;
}

/* Takes back what the latest record added to the peak, unless the peak has moved since. */
static void lower_peak(void)
{
    if (latest.peak_before < latest.live_after)
        atomic_compare_exchange_strong(&peak_bytes, &latest.live_after, latest.peak_before);
}

static void count_only(struct thread *self, size_t size)
{
    self->allocs++;
    self->bytes += size;
}

static void record(struct thread *self, void *block, size_t size, bool sampled, bool in_peak)
{
    struct live_block live = {block, size, .era = load_relaxed(&era), .in_peak = in_peak};
    int saved = errno;
    void *token = thread_mute();
    if (sampled && !(live.site = heap_site(self)))
        lost = true;
    if (live.site)
        heap_count_sample(self, live.site, size);
    else
        count_only(self, size);
    follow(self, &live);
    if (in_peak)
        raise_peak(size);
    latest.number = self->allocs;
    latest.address = block;
    thread_unmute(token);
    errno = saved;
}

/* Returns whether a hold is on. There is no fence between the two: tracker_hold waits instead. */
INLINE bool begin_counting(struct thread *self)
{
    store_relaxed(&self->counting, true);
    atomic_signal_fence(memory_order_seq_cst);
    return atomic_load_explicit(&held, memory_order_acquire);
}

void *tracker_alloc(void *block, size_t size, uintptr_t caller)
{
    struct thread *self = thread_get();
    if (!block || self->muted)
        return block;
    if (unlikely(!startup_done))
        startup_early(caller);
    /* Not in a vfork child, whom the holder's exec would leave waiting for ever. */
    while (unlikely(begin_counting(self)) && held == getpid()) {
        self->counting = false;
        shim_nap();
    }
    unsigned what = load_relaxed(&recording);
    /* Gaps have no memory, so dropping the samples that fall in a pause biases nothing. */
    bool due = self->bytes + size >= self->sample_at;
    bool sampled = due && (what & RECORD_SAMPLES), in_peak = tracks_peak && (what & RECORD_PEAK);
    if (sampled || in_peak)
        record(self, block, size, sampled, in_peak);
    else
        count_only(self, size);
    if (due)
        heap_draw(self);
    set_limit(self);
    atomic_store_explicit(&self->counting, false, memory_order_release);
    return block;
}

void tracker_hold(bool on)
{
    held = on ? getpid() : 0;
    if (!on)
        return;
    heap_finish_sample();
    pid_t self = gettid();
    /* Long enough for a thread that missed the hold to be seen counting. */
    if (!__libc_single_threaded)
        shim_nap();
    /* A thread may be waiting for a lock that this one held when a signal came. */
    int64_t deadline = clock_now() + NS_PER_SEC / 2;
    for (struct thread *thread = thread_first(); thread; thread = thread->next) {
        if (thread->owner == self)
            continue;
        __atomic_store_n(&thread->limit, 0, __ATOMIC_RELAXED);
        while (thread->counting && clock_now() < deadline)
            shim_nap();
    }
}

void tracker_recount(size_t counted, void *block, size_t size)
{
    struct thread *self = thread_self;
    struct live_block old;
    bool recorded = latest.number == self->allocs && tracker_free(latest.address, &old);
    if (recorded && old.in_peak)
        lower_peak();
    if (recorded && old.site) {
        heap_count_free(self, old.site, old.size, -1);
        heap_uncount(old.site, old.size);
    }
    latest.number = 0;
    self->allocs--;
    self->bytes -= counted;
    tracker_adopt(self);
    tracker_alloc(block, size, 0);
}

bool tracker_free(void *block, struct live_block *record)
{
    struct live_block removed;
    if (thread_self->muted)
        return false;
    void *token = thread_mute();
    bool found = live_remove(block, &removed);
    if (found)
        account_free(token, &removed, 1);
    thread_unmute(token);
    if (found && record)
        *record = removed;
    return found;
}

void tracker_restore(const struct live_block *record)
{
    int saved = errno;
    void *token = thread_mute();
    account_free(token, record, -1);
    follow(token, record);
    thread_unmute(token);
    errno = saved;
}

void tracker_after_fork(void)
{
    held = 0;
    live_bytes = peak_bytes = 0;
    if (tracks_peak || heap_rate)
        live_after_fork();
    if (heap_rate)
        heap_after_fork();
}

void tracker_adopt_all(void)
{
    if (follows_all())
        live_drop_filter();
    for (struct thread *thread = thread_first(); thread; thread = thread->next)
        tracker_adopt(thread);
}

void tracker_track_peak(void)
{
    tracks_peak = true;
    tracker_adopt_all();
}

void tracker_sample(int64_t rate)
{
    heap_start(rate);
    tracker_adopt_all();
}

void tracker_record(unsigned what)
{
    store_relaxed(&recording, what);
}

void tracker_new_peak(void)
{
    peak_era = ++era;
    live_bytes = peak_bytes = 0;
}

void tracker_new_profile(void)
{
    profile_era = ++era;
    heap_clear();
}

uint64_t tracker_peak(void)
{
    return (uint64_t)peak_bytes;
}

bool tracker_lost_any(void)
{
    return lost;
}
