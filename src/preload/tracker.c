#include "preload/tracker.h"

#include <errno.h>

static bool tracks_peak;
static _Atomic bool recording;
static _Atomic int64_t live_bytes, peak_bytes;
static THREAD_LOCAL void *last_recorded;

void tracker_adopt(struct thread *thread)
{
    thread->watching = tracks_peak;
    thread->limit = tracks_peak ? 0 : UINT64_MAX;
}

static void follow(const struct live_block *record)
{
    struct live_block stale;
    int saved = errno;
    void *token = thread_mute();
    if (live_add(record, &stale)) {
        int64_t change = (int64_t)record->size - (stale.address ? (int64_t)stale.size : 0);
        int64_t live = atomic_fetch_add(&live_bytes, change) + change;
        int64_t peak = peak_bytes;
        while (live > peak && !atomic_compare_exchange_weak(&peak_bytes, &peak, live))
            continue;
    }
    thread_unmute(token);
    errno = saved;
}

void *tracker_alloc(void *block, size_t size)
{
    struct thread *self = thread_get();
    if (!block || self->muted)
        return block;
    self->allocs++;
    self->bytes += size;
    last_recorded = tracks_peak && load_relaxed(&recording) ? block : NULL;
    if (last_recorded)
        follow(&(struct live_block){block, size, NULL});
    return block;
}

void tracker_resize_last(size_t counted, size_t asked)
{
    thread_self->bytes += asked - counted;
    if (last_recorded && tracker_free(last_recorded, NULL))
        follow(&(struct live_block){last_recorded, asked, NULL});
}

bool tracker_free(void *block, struct live_block *record)
{
    struct live_block removed;
    if (!live_may_hold(block) || thread_self->muted)
        return false;
    void *token = thread_mute();
    bool found = live_remove(block, &removed);
    if (found)
        live_bytes -= (int64_t)removed.size;
    thread_unmute(token);
    if (found && record)
        *record = removed;
    return found;
}

void tracker_restore(const struct live_block *record)
{
    follow(record);
}

void tracker_after_fork(void)
{
    if (tracks_peak)
        live_after_fork();
}

void tracker_track_peak(void)
{
    tracks_peak = true;
    for (struct thread *thread = thread_first(); thread; thread = thread->next)
        tracker_adopt(thread);
}

void tracker_reset(void)
{
    if (tracks_peak)
        live_clear();
    live_bytes = peak_bytes = 0;
}

void tracker_set_recording(bool on)
{
    store_relaxed(&recording, on);
}

uint64_t tracker_peak(void)
{
    return (uint64_t)peak_bytes;
}
