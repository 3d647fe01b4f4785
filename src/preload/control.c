/* The interface that cbench's worker drives. */
#include "preload/cpu.h"
#include "preload/heap.h"
#include "preload/stack.h"
#include "preload/tracker.h"
#include "preload/usage.h"

static bool profiling;

static const char *profile_heap(int64_t rate)
{
    void *token = thread_mute();
    const char *problem = stack_prepare();
    thread_unmute(token);
    tracker_sample(rate);
    return problem;
}

static const char *profile_cpu(int64_t hertz)
{
    void *token = thread_mute();
    const char *problem = cpu_load(hertz);
    thread_unmute(token);
    return problem;
}

static void begin_loop(bool profiled)
{
    profiling = profiled;
    tracker_new_peak();
    cpu_arm(profiled);
}

static void end_loop(void)
{
    profiling = false;
    cpu_arm(false);
}

static void set_recording(bool on)
{
    tracker_record(!on ? 0 : profiling ? RECORD_PEAK | RECORD_SAMPLES : RECORD_PEAK);
    if (profiling)
        cpu_record(on);
}

static void clear_profiles(void)
{
    tracker_new_profile();
    cpu_clear();
}

static unsigned dump(control_sink *sink, void *context)
{
    struct dumper dumper = {.sink = sink, .context = context};
    unsigned flags = tracker_lost_any() ? CONTROL_LOST_SAMPLES : 0;
    if (heap_rate)
        heap_dump(&dumper);
    cpu_collect();
    if (cpu_loaded() && !cpu_dump(&dumper))
        flags |= CONTROL_NO_TICKS;
    return flags;
}

EXPORT const struct control benchalloc_control_1 = {
    .read = usage_totals,
    .mute = thread_mute,
    .unmute = thread_unmute,
    .track_peak = tracker_track_peak,
    .profile_heap = profile_heap,
    .profile_cpu = profile_cpu,
    .begin_loop = begin_loop,
    .end_loop = end_loop,
    .set_recording = set_recording,
    .peak = tracker_peak,
    .clear_profiles = clear_profiles,
    .dump = dump,
};
