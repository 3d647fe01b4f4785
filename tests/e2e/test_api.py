"""What each call in the header does to a result."""

import errno
import re

import pytest

from harness import ROOT, cbench, compile_library, parse_results


def bench(name, *flags, **options):
    return cbench(compile_library("api.c"), f"-bench=^Benchmark{name}$", *flags, **options)


def results(name, *flags, **options):
    return parse_results(bench(name, *flags, **options).stdout)


def test_a_fixed_count_is_exact_and_has_no_warm_up():
    found = results("Counted", "-benchtime=1234x", "-count=3")
    assert [(r.iterations, r["seen"], r["iterations"], r["calls"]) for r in found] == [
        (1234, 1234, 1234, calls) for calls in (1, 2, 3)]


def test_a_timed_epoch_is_one_call_after_one_warm_up():
    found = results("Counted", "-benchtime=20ms", "-count=2")
    assert [r["calls"] for r in found] == [2, 3]
    for result in found:
        assert result.iterations == result["seen"] == result["iterations"]
        assert result["elapsed"] >= 20e6
        assert result["ns/op"] == pytest.approx(result["elapsed"] / result.iterations, rel=1e-3)
        assert result["MB/s"] == pytest.approx(1000 * 1e3 / result["ns/op"], rel=1e-3)


def test_procs_and_short():
    found = results("Counted", "-benchtime=1x", "-cpu=3,1", "-short")
    assert [(r.full_name, r["procs"], r["short"]) for r in found] == [
        ("BenchmarkCounted-3", 3, 1), ("BenchmarkCounted", 1, 1)]
    assert results("Counted", "-benchtime=1x")[0]["short"] == 0


def test_only_the_running_loop_is_measured():
    result, = results("Untimed", "-benchtime=5x")
    assert (result["B/op"], result["allocs/op"]) == (10, 1)
    assert result["untimed-ns"] >= (10 + 5 * 2 + 10) * 1e6


def test_time_is_wall_time():
    assert results("Sleeps", "-benchtime=2x")[0]["ns/op"] >= 5e6


def test_a_mostly_paused_loop_is_capped():
    done = bench("Untimed", "-benchtime=10ms", "-count=2")
    assert [r.iterations <= 30 for r in parse_results(done.stdout)] == [True, True]
    assert done.stderr.count("BenchmarkUntimed is mostly paused") == 1


@pytest.mark.parametrize("benchtime", ["1x", "7x", "100003x", "10ms"])
def test_parallel_threads_share_the_iterations(benchtime):
    found = results("Parallel", f"-benchtime={benchtime}", "-cpu=1,2,5,16")
    assert [r["threads"] for r in found] == [2**n - 1 for n in (1, 2, 5, 16)]
    for result in found:
        assert result.iterations == result["seen"] == result["iterations"]
        assert benchtime in ("10ms", f"{result.iterations}x")
        assert (result["B/op"], result["allocs/op"]) == (10, 1)


def test_nesting_and_name():
    done = bench("Nested", "-benchtime=1x", "-cpu=2")
    name = "BenchmarkNested/" + "/".join(map(str, range(1, 41)))
    assert [r.full_name for r in parse_results(done.stdout)] == [name + "-2"]
    assert done.stderr == name + "\n"


def test_cleanups_follow_each_call_newest_first():
    done = bench("Cleanup", "-benchtime=1x", "-count=2")
    assert done.stderr.split() == ["newer", "older", "newer", "older", "parent"]


def test_a_log_follows_its_result_and_cannot_pass_for_one():
    done = bench("Logs", "-benchtime=1ms", "-cpu=2")
    assert re.search(r"allocs/op\n--- BENCH: BenchmarkLogs-2\n    api\.c:\d+: key: 1\n"
                     r"        BenchmarkForged 1 1 ns/op\nPASS\n$", done.stdout)


def test_a_skip_is_told_once_and_passes():
    done = bench("Skips", "-count=3")
    assert re.search(r"cpu: .*\n(# .*\n)+--- SKIP: BenchmarkSkips\n    api\.c:\d+: not today\n"
                     r"PASS\n$", done.stdout)


LIMITED = """
    #include <cbench.h>
    #include <stdlib.h>
    static void every_fourth(cbench_t *b, void *limit) {
        if (limit) cbench_max_allocs(b, *(double *)limit);
        for (int i = 0; cbench_loop(b); i++)
            if (i % 4 == 0) { void *p = malloc(2); cbench_keep(p); free(p); }
    }
    CBENCH(Limit, b) {
        cbench_max_allocs(b, 0);
        cbench_report_metric(b, cbench_run(b, every_fourth, NULL, "inherited"), "ok");
        cbench_log(b, "%d", cbench_run(b, every_fourth, &(double){0.2499}, "over"));
        cbench_log(b, "%d", cbench_run(b, every_fourth, &(double){0.25}, "at"));
    }"""


def test_max_allocs_is_unrounded_and_inherited():
    out = cbench(compile_library(LIMITED), "-benchtime=100x", status=1).stdout
    assert [(r.name, r["B/op"], r["allocs/op"]) for r in parse_results(out)] == [
        ("BenchmarkLimit/at", 0.5, 0.25)]
    for name, limit in ("inherited", "0"), ("over", "0.2499"):
        assert (f"--- FAIL: BenchmarkLimit/{name}\n    0.25 allocs/op (25 in 100 iterations) "
                f"exceeds the limit of {limit}\n") in out
    # What cbench_run returned.
    assert re.search(r"--- FAIL: BenchmarkLimit\n.*: 0\n.*: 1\nFAIL\n$", out)


def test_max_allocs_says_when_it_cannot_check():
    done = cbench(compile_library(LIMITED), "-benchtime=100x", "-benchmem=false")
    assert "BenchmarkLimit/over: cbench_max_allocs is not checked" in done.stderr


def test_metrics():
    pages, = results("Pages", "-benchtime=1000x", "-metrics=faults,cpu")
    assert list(pages.values) == ["ns/op", "cpu-ns/op", "faults/op", "B/op", "allocs/op"]
    assert pages["faults/op"] == pytest.approx(3, abs=0.02)
    sleeps, = results("Sleeps", "-benchtime=4x", "-metrics=cpu")
    assert 0 < sleeps["cpu-ns/op"] < sleeps["ns/op"] - 2.5e6


def test_cpu_time_swamped_by_pauses_is_warned_of():
    library = compile_library("""
        #include <cbench.h>
        CBENCH(Pauses, b) { while (cbench_loop(b)) cbench_stop_timer(b), cbench_start_timer(b); }
        """)
    warning = "cpu-ns/op includes the cost of reading the CPU clock"
    assert warning in cbench(library, "-benchtime=100x", "-count=20", "-metrics=cpu").stderr
    assert warning not in cbench(library, "-benchtime=100x").stderr
    assert warning not in bench("Sleeps", "-benchtime=2x", "-metrics=cpu").stderr


def test_peak():
    library = compile_library("""
        #include <cbench.h>
        #include <stdlib.h>
        CBENCH(Peak, b) {
            while (cbench_loop(b)) {
                void *one = malloc(1000), *two = malloc(234);
                cbench_keep(one), cbench_keep(two), free(one), free(two);
                one = malloc(1100);
                cbench_keep(one), free(one);
            }
        }""")
    out = cbench(library, "-benchtime=10x", "-count=2", "-metrics=peak").stdout
    assert [r["peak-heap-B"] for r in parse_results(out)] == [1234, 1234]
    done = cbench(library, "-benchtime=10x", "-metrics=peak", "-benchmem=false")
    assert list(parse_results(done.stdout)[0].values) == ["ns/op"]
    assert "the peak is left out" in done.stderr


def with_counters(*flags, **env):
    return bench("Pages", "-benchtime=1000x", "-metrics=instructions,cycles", *flags,
                 env={"LD_PRELOAD": compile_library("software_counters.c"), **env})


def test_counters():
    done = with_counters("-count=2")
    if "left out" in done.stderr:
        pytest.skip("the kernel refuses perf_event_open")
    assert [(r["instructions/op"], r["cycles/op"]) for r in parse_results(done.stdout)] == [
        pytest.approx((3, 3), abs=0.02)] * 2


@pytest.mark.parametrize("cause, advice", [(errno.ENOENT, "no hardware counters"),
                                           (errno.EACCES, "perf_event_paranoid")])
def test_no_counters_is_one_warning(cause, advice):
    done = with_counters("-count=2", "-cpu=1,2", COUNTERS_ERRNO=cause)
    assert [list(r.values) for r in parse_results(done.stdout)] == [
        ["ns/op", "B/op", "allocs/op"]] * 4
    warning, = done.stderr.splitlines()
    assert advice in warning


@pytest.mark.parametrize("language, names", [
    ("c", ["BenchmarkSearch/size=64", "BenchmarkSearch/size=4096"]),
    ("cpp", ["BenchmarkFill/n=10", "BenchmarkFill/n=1000"])])
def test_the_examples_in_the_docs(language, names):
    source = re.search(f"```{language}\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)[1]
    library = compile_library(source, cxx=language == "cpp", flags=["-Wall", "-Werror"])
    done = cbench(library, "-benchtime=10x")
    assert ([r.name for r in parse_results(done.stdout)], done.stderr) == (names, "")


def test_facts_and_units_are_printed_once_and_checked():
    library = compile_library(r"""
        #include <cbench.h>
        CBENCH(Good, b) {
            cbench_fact(b, "zlib: %d.%d", 1, 3);
            cbench_unit(b, "hits/op", "better=higher assume=exact");
            while (cbench_loop(b)) cbench_clobber();
        }
        CBENCH(Forged, b) { cbench_fact(b, "a: b\nBenchmarkX 1 1 ns/op"); while (cbench_loop(b)); }
        CBENCH(Wordy, b) { cbench_unit(b, "two words", "better=lower"); while (cbench_loop(b)); }
    """)
    done = cbench(library, "-benchtime", "9x", "-count", "3", status=1)
    lines = done.stdout.splitlines()
    assert lines.count("# zlib: 1.3") == 1
    assert [line for line in lines if line.startswith("Unit")] == [
        "Unit hits/op better=higher assume=exact"]
    assert [result.name for result in parse_results(done.stdout)] == ["BenchmarkGood"] * 3
    assert "--- FAIL: BenchmarkForged\n    cbench_fact:" in done.stdout
    assert "--- FAIL: BenchmarkWordy\n    cbench_unit:" in done.stdout
