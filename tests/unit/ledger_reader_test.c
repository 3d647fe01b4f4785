#include "runner/ledger_reader.h"
#include "unit.h"

#include <string.h>
#include <unistd.h>

#define ENTRY(kind, id, program)                                                                   \
    {                                                                                              \
        .event = LEDGER_##kind, .pid = (id), .name = #program                                      \
    }
#define START(id, program) ENTRY(STARTED, id, program)
#define FORK(id, program) ENTRY(FORKED, id, program)
#define LAUNCH(id, program) ENTRY(LAUNCHED, id, program)
#define END_WITH(id, program, count, flag)                                                         \
    {                                                                                              \
        LEDGER_ENDED, id, count, UINT64_C(10) * (count), (count)-1, UINT64_C(1000) * (count),      \
            UINT64_C(5) * (count), flag, #program                                                  \
    }
#define END(id, program, count) END_WITH(id, program, count, 0)

/* The command is "top", in process 1. */
static struct ledger_totals add_up(const struct ledger_entry *entries)
{
    struct ledger_reader reader;
    ledger_begin(&reader, 1, "top");
    for (; entries->event; entries++)
        ledger_add(&reader, entries);
    return ledger_finish(&reader);
}

#define TOTALS(...) add_up((struct ledger_entry[]){__VA_ARGS__, {0}})
#define UNDER_TOP(...) TOTALS(START(1, top), __VA_ARGS__, END(1, top, 1))

static void assert_whole(struct ledger_totals totals, uint64_t allocs)
{
    assert_string_equal(totals.gap, "");
    assert_int_equal(totals.allocs, allocs);
}

static void assert_gap(struct ledger_totals totals, const char *start)
{
    totals.gap[strlen(start)] = '\0';
    assert_string_equal(totals.gap, start);
}

TEST(counts_are_summed_and_peaks_are_the_largest)
{
    struct ledger_totals totals = UNDER_TOP(FORK(2, top), END(2, top, 7), LAUNCH(2, child),
                                            START(2, child), END(2, child, 3));
    assert_whole(totals, 11);
    assert_int_equal(totals.bytes, 110);
    assert_int_equal(totals.frees, 8);
    assert_int_equal(totals.peak_rss, 7000);
    assert_int_equal(totals.peak_heap, 35);
    assert_false(totals.lost_samples);
}

TEST(a_spawn_may_be_announced_at_any_point)
{
    assert_whole(UNDER_TOP(LAUNCH(2, a), START(2, a), END(2, a, 2)), 3);
    assert_whole(UNDER_TOP(START(2, a), LAUNCH(2, a), END(2, a, 2)), 3);
    assert_whole(UNDER_TOP(START(2, a), END(2, a, 2), LAUNCH(2, a)), 3);
    assert_whole(UNDER_TOP(START(2, sh), END(2, sh, 2), LAUNCH(2, sh)), 3);
    assert_whole(UNDER_TOP(START(2, sh), LAUNCH(2, script), END(2, sh, 2)), 3);
    assert_whole(
        UNDER_TOP(START(2, a), END(2, a, 2), LAUNCH(2, b), START(2, b), END(2, b, 4), LAUNCH(2, a)),
        7);
}

TEST(a_failed_exec_leaves_no_gap)
{
    assert_whole(
        UNDER_TOP(END(1, top, 4), LAUNCH(1, a), ENTRY(LAUNCH_FAILED, 1, a), ENTRY(RESUMED, 1, top)),
        5);
}

TEST(a_program_that_never_starts_is_named)
{
    assert_gap(TOTALS({0}), "top ran without");
    assert_gap(UNDER_TOP(LAUNCH(2, busybox)), "busybox ran without");
    assert_gap(TOTALS(START(1, top), END(1, top, 1), LAUNCH(1, su)), "su ran without");
    assert_int_equal(UNDER_TOP(LAUNCH(2, busybox)).peak_rss, 0);
}

TEST(an_unannounced_shell_hides_nothing)
{
    assert_whole(UNDER_TOP(START(2, sh), END(2, sh, 2)), 3);
    assert_gap(UNDER_TOP(START(2, sh), END(2, sh, 2), LAUNCH(3, busybox)), "busybox ran without");
    assert_gap(UNDER_TOP(START(2, sh), END(2, sh, 2), LAUNCH(2, busybox)), "busybox ran without");
}

TEST(a_process_that_never_ends_is_named)
{
    struct ledger_totals totals = UNDER_TOP(LAUNCH(2, sleep), START(2, sleep));
    assert_gap(totals, "sleep never reported");
    assert_int_equal(totals.peak_rss, 0);
}

TEST(a_reused_pid_hides_nothing)
{
    assert_whole(UNDER_TOP(FORK(2, a), END(2, a, 2), FORK(2, b), END(2, b, 2)), 5);
    assert_gap(UNDER_TOP(FORK(2, a), FORK(2, b), END(2, b, 2)), "a never reported");
    assert_gap(UNDER_TOP(LAUNCH(2, a), FORK(2, b), END(2, b, 2)), "a ran without");
}

TEST(flags_are_heeded)
{
    struct ledger_totals own = UNDER_TOP(START(2, a), END_WITH(2, a, 2, LEDGER_OWN_MALLOC));
    assert_gap(own, "a has its own malloc");
    assert_int_equal(own.peak_rss, 2000);
    assert_gap(UNDER_TOP(START(2, a), END_WITH(2, a, 2, LEDGER_GO)), "a is a Go program");
    assert_gap(UNDER_TOP(START(2, a), END_WITH(2, a, 2, LEDGER_INEXACT)), "a ran out of memory");
    struct ledger_totals lost = UNDER_TOP(START(2, a), END_WITH(2, a, 2, LEDGER_LOST_SAMPLES));
    assert_whole(lost, 3);
    assert_true(lost.lost_samples);
}

TEST(one_unknown_peak_spoils_the_largest)
{
    struct ledger_totals totals = UNDER_TOP(START(2, a), ENTRY(ENDED, 2, a));
    assert_whole(totals, 1);
    assert_int_equal(totals.peak_rss, 0);
}

static struct ledger_totals read_back(const void *bytes, size_t len)
{
    char path[] = "/tmp/ledger-XXXXXX";
    struct ledger_reader reader;
    int fd = mkstemp(path);
    assert_int_equal(write(fd, bytes, len), len);
    close(fd);
    ledger_begin(&reader, 1, "top");
    ledger_add_file(&reader, path);
    unlink(path);
    return ledger_finish(&reader);
}

TEST(a_damaged_ledger_is_not_whole)
{
    const char *damaged = "the processes' reports are damaged";
    struct ledger_entry entries[] = {START(1, top), END(1, top, 4), {.event = 99}};
    assert_whole(read_back(entries, 2 * sizeof *entries), 4);
    assert_gap(read_back(entries, 2 * sizeof *entries + 1), damaged);
    assert_gap(read_back(entries, sizeof entries), damaged);
    assert_gap(UNDER_TOP(END(2, a, 1)), damaged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_summed_and_peaks_are_the_largest),
        cmocka_unit_test(a_spawn_may_be_announced_at_any_point),
        cmocka_unit_test(a_failed_exec_leaves_no_gap),
        cmocka_unit_test(a_program_that_never_starts_is_named),
        cmocka_unit_test(an_unannounced_shell_hides_nothing),
        cmocka_unit_test(a_process_that_never_ends_is_named),
        cmocka_unit_test(a_reused_pid_hides_nothing),
        cmocka_unit_test(flags_are_heeded),
        cmocka_unit_test(one_unknown_peak_spoils_the_largest),
        cmocka_unit_test(a_damaged_ledger_is_not_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
