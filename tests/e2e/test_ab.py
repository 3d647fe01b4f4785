"""`cbench ab`. Differences in time are gross, so that no verdict depends on a quiet machine."""

import csv
import json
import os
import re
import shutil
import signal
import time
from pathlib import Path

import pytest

from harness import (CBENCH, ROOT, benchstat, cbench, compile_library, compile_program, finish,
                     need, need_library, parse_results, run, start)

PAIR = ("old.so", "new.so")
ONCE = ("-count=1", "-benchtime=1x")
CPUS = len(os.sched_getaffinity(0))
several_cpus = pytest.mark.skipif(CPUS < 2, reason="pinning cannot be seen on one CPU")


@pytest.fixture(autouse=True)
def builds(scratch_directory):
    for side, name in enumerate([*PAIR, "third.so"]):
        os.symlink(compile_library("ab.c", flags=[f"-DSIDE={side}"]), name)


def arguments(names, *flags, sides=PAIR):
    return ["ab", *sides, f"-bench=^Benchmark({names})$", "-cpu=1", "-benchtime=5ms", *flags]


def ab(names, *flags, sides=PAIR, **options):
    return cbench(*arguments(names, *flags, sides=sides), **options)


def report(names, *flags, **options):
    return json.loads(ab(names, "-format=json", *flags, **options).stdout)


def rows(document, unit="sec/op"):
    return [row for row in document["comparisons"] if row["unit"] == unit]


def names(document):
    return [row["name"] for row in rows(document)]


def journal(stderr):
    """What the fixture has said about itself, line by line."""
    return [{key: int(value) for key, value in re.findall(r"(\w+)=(-?\d+)", line)}
            for line in re.findall(r"^journal .*", stderr, re.M)]


# Matching


def test_benchmarks_are_matched_by_name_not_position():
    found = rows(report("Sizes", "-count=5"))
    assert [row["name"] for row in found] == ["Sizes/size=1", "Sizes/size=16"]
    # By position, one would be 16 times the other.
    assert all(-75 < row["delta_pct"] < 300 for row in found)


def test_one_sided_benchmarks_are_named():
    document = report("Sizes|Added|Removed|Skips", *ONCE)
    assert {"Sizes/side=0 is only in old.so", "Sizes/side=1 is only in new.so",
            "Removed is only in old.so", "Added is only in new.so",
            "Skips skips itself in new.so"} <= set(document["notes"])
    assert names(document) == ["Sizes/size=1", "Sizes/size=16"]


@pytest.mark.parametrize("name, status", [("Added", 0), ("Removed", 1), ("Skips", 1)])
def test_a_gate_minds_only_what_has_vanished(name, status):
    document = report(f"Exact|{name}", "-threshold=5%", "-benchtime=1x", status=status)
    assert document["unjudged"] == [f"{name} is only in old.so"] * status


@pytest.mark.parametrize("name", ["Nothing", "Added|Removed"])
def test_comparing_nothing_fails(name):
    assert "nothing was compared" in ab(name, status=1).stderr


def test_a_library_against_itself():
    row, = rows(report("Exact", "-benchtime=1x", sides=["old.so", "old.so"]))
    assert (row["old_label"], row["new_label"], row["verdict"]) == ("old.so#0", "old.so#1", "same")


def test_three_libraries_are_compared_with_the_first():
    document = report("Exact|Added", "-benchtime=1x", sides=["third.so", *PAIR])
    assert [(row["name"], row["old_label"], row["new_label"], round(row["delta_pct"], 2))
            for row in rows(document)] == [("Exact", "third.so", "old.so", -5.66),
                                           ("Exact", "third.so", "new.so", -2.83),
                                           ("Added", "third.so", "new.so", -2.83)]
    assert "Added is only in third.so, new.so" in document["notes"]


@pytest.mark.parametrize("key", ["impl", "/impl"])
def test_varying_compares_siblings(key):
    document = report("Siblings|Last", "-varying", key, sides=["old.so"])
    assert [(row["name"], row["old_label"], row["new_label"], row["verdict"])
            for row in rows(document)] == [
        (f"Siblings/size={size}", "impl=plain", "impl=fast", "better") for size in (1, 2)]
    assert "Siblings/size=3 is only in impl=fast" in document["notes"]


def test_varying_a_key_that_no_name_has():
    assert "/kind=" in ab("Siblings", "-varying=kind", sides=["old.so"], status=1).stderr


def with_parent(before, after):
    library = compile_library(f"""
        #include <cbench.h>
        static void leaf(cbench_t *b, void *arg) {{ while (cbench_loop(b)) cbench_keep(arg); }}
        CBENCH(Parent, b) {{ {before}; cbench_run(b, leaf, 0, "leaf"); {after}; }}""")
    return [library, library]


def test_a_parent_that_skips_the_rest_keeps_the_rows_before():
    document = report("Parent", *ONCE, sides=with_parent("", 'cbench_skip(b, "no AVX")'))
    assert names(document) == ["Parent/leaf"] and document["warnings"] == []


def test_a_parents_metrics_are_not_its_subs():
    sides = with_parent('cbench_report_metric(b, 7, "B/op")',
                        'cbench_report_metric(b, 7, "allocs/op")')
    document = report("Parent", *ONCE, sides=sides)
    assert [row["new"] for row in rows(document, "B/op") + rows(document, "allocs/op")] == [0, 0]


def test_a_parent_that_fails_afterwards_spoils_the_row():
    done = ab("Parent", *ONCE, sides=with_parent("", 'cbench_error(b, "bad sum")'), status=1)
    assert re.search(r"^--- FAIL: BenchmarkParent/leaf .*\n.*bad sum", done.stdout, re.M)
    assert "sec/op" not in done.stdout


# Taking turns


def test_each_epoch_is_a_fresh_pair_that_takes_turns_on_one_cpu():
    calls = journal(ab("Journal", "-count=4", "-benchtime=30ms", "-o=epochs.txt").stderr)
    assert len({call["pid"] for call in calls}) == len(calls) == 2 + 2 * 4
    assert all(call["setups"] == 1 for call in calls)
    saved = [result.iterations for result in parse_results(Path("epochs.txt").read_text())]
    assert saved[:4] == saved[4:]
    for one, other, iterations in zip(calls[2::2], calls[3::2], saved):
        assert {one["side"], other["side"]} == {0, 1}
        assert one["iterations"] == other["iterations"] == iterations + 1  # one warms up
        assert one["first"] < other["last"] and other["first"] < one["last"]
        assert one["cpus"] == other["cpus"] == 1


def test_the_sides_share_a_cpu_and_either_may_lead():
    calls = journal(ab("Journal", "-count=30", "-benchtime=3x").stderr)[2:]
    pairs = list(zip(calls[::2], calls[1::2]))
    assert len(pairs) == 30 and {call["iterations"] for call in calls} == {3}
    assert all(one["cpu"] == other["cpu"] for one, other in pairs)
    assert {min(pair, key=lambda call: call["first"])["side"] for pair in pairs} == {0, 1}


def epochs_of(name, count, **options):
    calls = journal(ab(name, f"-count={count}", "-benchtime=1x", **options).stderr)[2:]
    return [sorted(pair, key=lambda call: call["began"]) for pair in zip(calls[::2], calls[1::2])]


def test_addresses_differ_between_epochs_and_not_between_sides():
    if run(need("setarch"), "-R", "true", status=None).returncode:
        pytest.skip("this system does not let a process turn random addresses off")
    epochs = epochs_of("Addresses", 8)
    for where in "code", "stack", "small", "large":
        assert all(one[where] == other[where] for one, other in epochs)
        assert len({one[where] for one, _ in epochs}) >= 6


def test_a_preloaded_library_moves_between_epochs_too():
    epochs = epochs_of("Addresses", 8, env={"LD_PRELOAD": need_library("libjemalloc.so")})
    assert len({call["malloc"] for pair in epochs for call in pair}) >= 6


def test_setup_sees_every_cpu_and_passes_on_no_personality():
    calls = [call for pair in epochs_of("Addresses", 2) for call in pair]
    own = int(Path("/proc/self/personality").read_text(), 16) & ~0x40000  # ADDR_NO_RANDOMIZE
    assert {(call["cpus"], call["persona"]) for call in calls} == {(CPUS, own)}


@several_cpus
def test_a_preloaded_constructor_sees_every_cpu():
    """OpenMP, OpenBLAS and jemalloc all size themselves there, once."""
    preloaded = compile_library("""
        #define _GNU_SOURCE
        #include <sched.h>
        #include <stdio.h>
        __attribute__((constructor)) static void count(void) {
            cpu_set_t set;
            sched_getaffinity(0, sizeof set, &set);
            fprintf(stderr, "journal cpus=%d\\n", CPU_COUNT(&set));
        }""", name="preloaded")
    calls = journal(ab("Last", "-count=30", "-benchtime=1x", env={"LD_PRELOAD": preloaded}).stderr)
    assert len(calls) > 60 and {call["cpus"] for call in calls} == {CPUS}


def test_the_sides_set_up_first_in_rotation():
    leaders = [one["side"] for one, _ in epochs_of("Addresses", 6)]
    assert leaders in ([0, 1] * 3, [1, 0] * 3)


@several_cpus
@pytest.mark.parametrize("name", ["Parallel", "Pool", "Spawns", "OneSideSpawns", "Forks",
                                  "ForksAndForgets"])
def test_threaded_benchmarks_are_never_pinned(name):
    done = ab(name, "-count=2", "-cpu=2")
    assert [call["cpus"] for call in journal(done.stderr)] == [CPUS] * 6
    assert f"{name}-2: 2 epochs" in done.stdout


@several_cpus
def test_an_epoch_is_void_if_threads_turn_up_while_pinned():
    done = ab("SpawnsLate", "-count=2", "-benchtime=40x")
    assert [call["cpus"] for call in journal(done.stderr)[2:]] == [1, 1] + [CPUS] * 4
    assert "SpawnsLate: 2 epochs, 40 iterations per epoch" in done.stdout


# Verdicts


@pytest.mark.parametrize("name", ["Slower", "Long", "Sleeps", "Pauses", "SlowSetup"])
def test_four_times_the_time_is_worse(name):
    row, = rows(report(name, "-count=14"))
    assert row["verdict"] == "worse"
    assert 0 < row["ci_low_pct"] <= row["delta_pct"] <= row["ci_high_pct"]
    # Were waiting timed, the sides would seem nearly equal.
    assert row["delta_pct"] > 50


def test_a_quarter_of_the_time_is_better():
    row, = rows(report("Faster"))
    assert row["verdict"] == "better" and row["delta_pct"] < -33


def test_sleep_is_timed():
    row, = rows(report("Sleeps", "-count=3", "-benchtime=3x"))
    assert row["old"] > 0.0019 and row["new"] > 0.0079


@pytest.mark.parametrize("benchtime", ["10000x", "100ms"])
def test_a_rare_expensive_iteration_is_worse(benchtime):
    document = report("Rehash", "-benchtime", benchtime)
    row, = rows(document)
    assert row["verdict"] == "worse" and row["delta_pct"] > 50
    note, = document["notes"]
    assert int(re.fullmatch(r"Rehash: 10 epochs, \D*(\d+) iterations per epoch", note)[1]) >= 5000


def test_a_first_allocation_is_worse():
    document = report("Allocates|Last", "-threshold=allocs/op=0", "-benchtime=9x", status=3)
    for unit, new in ("allocs/op", 1), ("B/op", 24):
        assert [(row["old"], row["new"], row["delta_pct"], row["verdict"])
                for row in rows(document, unit)] == [(0, new, None, "worse"), (0, 0, 0, "same")]
    regression, = document["regressions"]
    assert regression.startswith("Allocates allocs/op")


@pytest.mark.parametrize("flags, status", [
    ((), 0), (("-threshold=2%",), 3), (("-threshold=3%",), 0), (("-threshold=ns/op=29",), 3),
    (("-threshold=ns/op=31",), 0), (("-threshold=allocs/op=0",), 0)])
def test_threshold(flags, status):
    document = report("Exact", "-benchtime=1x", *flags, status=status)
    assert rows(document)[0]["verdict"] == "worse"
    assert len(document["regressions"]) == (status == 3)


@pytest.mark.parametrize("swing, flags, verdict", [
    (5, (), "same"), (30, (), "inconclusive"), (30, ("-threshold=5%",), "same"),
    (5, ("-threshold=0.1%",), "inconclusive"), (30, ("-threshold=ns/op=40",), "same"),
    (30, ("-threshold=ns/op=20",), "inconclusive")])
def test_same_needs_an_interval_within_the_threshold(swing, flags, verdict):
    document = report("Swings", "-benchtime=1x", *flags, env={"SWING": swing})
    assert rows(document)[0]["verdict"] == verdict


def test_too_few_epochs_prove_nothing():
    row, = rows(report("Exact", "-count=5", "-benchtime=1x", "-threshold=5%", status=1))
    assert (row["verdict"], row["ci_low_pct"], row["ci_high_pct"]) == ("inconclusive", None, None)
    assert row["notes"] == ["need -count 6 or more to detect a difference"]


def test_a_large_suite_gets_a_stricter_level_and_more_epochs():
    document = report("Many", "-benchtime=1x")
    assert [row["verdict"] for row in rows(document)] == ["worse"] * 20
    assert "Many/n=0: 12 epochs, 1 iteration per epoch" in document["notes"]
    assert any("99.75%" in note for note in document["notes"])
    # Six epochs are enough for one comparison, and not for two.
    for selected, verdict in ("Exact", "worse"), ("Exact|Last", "inconclusive"):
        assert rows(report(selected, "-count=6", "-benchtime=1x"))[0]["verdict"] == verdict


def test_allocations_are_counted_on_all_sides_or_none():
    own = compile_library("ab.c", "bind_own_malloc.c", name="own")
    done = ab("Shimmed", *ONCE, sides=["old.so", own])
    assert {call["shim"] for call in journal(done.stderr)[-2:]} == {0}
    assert "allocations cannot be counted" in done.stderr and "allocs/op" not in done.stdout
    assert {call["shim"] for call in journal(ab("Shimmed", *ONCE).stderr)} == {1}


# Output


def test_json():
    found = report("Exact", "-benchtime=1x")["comparisons"]
    assert [row["unit"] for row in found] == ["sec/op", "B/op", "allocs/op"]
    expected = dict(name="Exact", unit="sec/op", old=1e-6, new=1.03e-6, delta_pct=3, ci_low_pct=3,
                    ci_high_pct=3, verdict="worse")
    assert {key: found[0][key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("form, line", [
    ("text", r"^Exact +1\.000µ ± 0% +1\.030µ ± 0% +\+3\.00% \(\+3\.00% to \+3\.00%\) +worse$"),
    ("markdown", r"^\| Exact \| 1\.000µ ± 0% \| 1\.030µ ± 0% \| \*\*\+3\.00% worse\*\* \(.*\) \|$"),
    ("csv", r"^Exact,1[\d.]*e-06,0%,1\.03\d*e-06,0%,\+3\.00%,\+3\.00% to \+3\.00%,worse$")])
def test_formats(form, line):
    done = ab("Exact|Added", "-benchtime=1x", "-format", form)
    assert re.search(line, done.stdout, re.M)
    assert "B/op" in done.stdout and "allocs/op" in done.stdout
    assert "Added is only in new.so" in (done.stderr if form == "csv" else done.stdout)


@pytest.mark.parametrize("reader", [benchstat, lambda *args: cbench("stat", *args)],
                         ids=["benchstat", "stat"])
def test_saved_epochs_read_back(reader):
    ab("Exact|Last", "-benchtime=1x", "-o=epochs.txt", "-pkg=mine")
    done = reader("-format", "csv", "-col", "side", "-filter", ".unit:ns/op", "epochs.txt")
    table = list(csv.reader(done.stdout.splitlines()))
    assert done.stderr == "" and ["pkg: mine"] in table
    assert list(PAIR) in [row[1:4:2] for row in table]
    exact, = (row for row in table if row[0] == "Exact")
    assert exact[5] == "+3.00%" and exact[6].endswith(" n=10")


@pytest.mark.parametrize("path", ["absent/epochs.txt", "/dev/full"])
def test_epochs_that_cannot_be_saved(path):
    assert f"cannot write {path}" in ab("Last", *ONCE, "-o", path, status=1).stderr


# Selection and usage


@pytest.mark.parametrize("flags, expected", [
    (["-bench=Sizes/size=16"], ["Sizes/size=16"]),
    (["-skip=Sizes/size=1$|Exact"], ["Sizes/size=16", "Last"]),
    (["-bench=Last", "-cpu=1,3,1"], ["Last", "Last-3"]),
    (["-shard=1/2"], ["Exact", "Last"]),
    (["-shard=2/2"], ["Sizes/size=1", "Sizes/size=16"])])
def test_selection(flags, expected):
    assert names(report("Exact|Sizes|Last", *ONCE, *flags)) == expected


def test_shuffle_repeats_with_its_seed():
    first, again, other = (names(report("Many", *ONCE, f"-shuffle={seed}")) for seed in (1, 1, 2))
    assert first == again != other and sorted(first) == sorted(other) and len(first) == 20


def test_short_and_benchmem():
    document = report("Skips|Last", *ONCE, "-short", "-benchmem=false")
    assert "Skips skips itself in old.so" in document["notes"]
    assert [row["unit"] for row in document["comparisons"]] == ["sec/op"]


@pytest.mark.parametrize("args", [
    [], ["old.so"], ["-exec", "true"], ["-varying=impl", *PAIR], ["-varying=impl", "-exec", "true"],
    ["-count=0", *PAIR], ["-count=2001", *PAIR], ["-bench=(", *PAIR], ["-format=xml", *PAIR]])
def test_wrong_usage(args):
    done = cbench("ab", *args, status=2)
    assert done.stdout == "" and "cbench ab -h" in done.stderr


def test_a_missing_library():
    done = ab("Last", sides=["old.so", "absent.so"], status=1)
    assert done.stdout == "" and "absent.so" in done.stderr


# Failures


def is_running(pid):
    """A stopped process counts; a dead one that nobody has waited for does not."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def assert_all_gone(stderr):
    pids = [line["pid"] for line in journal(stderr)]
    deadline = time.monotonic() + 5
    while (left := list(filter(is_running, pids))) and time.monotonic() < deadline:
        time.sleep(0.01)
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    assert pids and not left


@pytest.mark.parametrize("name", ["Crash", "CrashThreaded", "CrashInSetup", "CrashAfterLoop",
                                  "Hang", "HangThreaded"])
def test_trouble_fails_one_benchmark_and_leaves_no_process(name):
    cause, timeout = ("timed out", "1s") if "Hang" in name else ("killed by SIGSEGV", "1m")
    done = ab(f"{name}|Last", "-count=2", "-benchtime=20x", "-timeout", timeout, status=1)
    assert re.findall(r"^--- FAIL: (.*)", done.stdout, re.M) == [f"Benchmark{name} (in new.so)"]
    assert cause in done.stdout
    assert re.findall(r"^(\w+): 2 epochs", done.stdout, re.M) == ["Last"]
    assert_all_gone(done.stderr)


def test_a_crash_spares_its_siblings_and_the_json():
    document = report("Family", *ONCE, status=1)
    assert names(document) == ["Family/good"]
    assert document["warnings"] == ["Family/bad failed in new.so"]


@pytest.mark.parametrize("name", ["Crash", "CrashInSetup"])
def test_failfast(name):
    assert names(report(f"{name}|Last", "-benchtime=20x", "-failfast", status=1)) == []


@pytest.mark.parametrize("name", ["Hang", "HangThreaded"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_what_is_finished_and_leaves_no_process(name, number):
    log = Path("stderr.txt")
    with log.open("w") as stderr:
        process = start(CBENCH, *arguments(f"Exact|{name}|Last", "-benchtime=20x", "-o=epochs.txt"),
                        stderr=stderr, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    deadline = time.monotonic() + 30
    while "hanging" not in log.read_text() and time.monotonic() < deadline:
        time.sleep(0.01)
    process.send_signal(number)
    out = finish(process, status=-number).stdout
    assert_all_gone(log.read_text())
    assert re.findall(r"^(\w+): 10 epochs", out, re.M) == ["Exact"]
    assert "FAIL" not in out and "interrupted" in log.read_text()
    gate = cbench("stat", "-col=side", "-threshold=5%", "epochs.txt", status=1)
    assert "the run failed" in gate.stderr


# Whole processes


def commands(*args, **options):
    done = cbench("ab", "-exec", "-format=json", "-benchtime=1x", *args, **options)
    return json.loads(done.stdout), done.stderr


def test_exec_compares_time_and_allocations():
    program = compile_program("""
        #include <stdlib.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
            for (int i = 1; i < argc; i++) { void *volatile p = malloc(100); free(p); }
            return usleep(atoi(argv[1]));
        }""")
    document, _ = commands(f"{program} 0", f"{program}  60000 more")
    assert [row["verdict"] for row in document["comparisons"]] == ["worse"] * 3
    assert [row["new"] - row["old"] for row in document["comparisons"][1:]] == [100, 1]


def test_exec_takes_turns():
    document, _ = commands("-count=20", "-benchtime=2x", "-benchmem=false",
                           *(f"printf {side} >>log" for side in "abc"))
    rounds = re.findall("...", Path("log").read_text())
    assert len(rounds) == 1 + 20 * 2 and all(sorted(one) == list("abc") for one in rounds)
    assert len(set(rounds)) > 1
    assert [row["new_label"] for row in rows(document)] == ["printf b >>log", "printf c >>log"]


def test_commands_that_differ_only_in_blanks_stay_apart_when_saved():
    commands("-count=1", "-o=epochs.txt", "true", " true", "true ")
    assert len(set(re.findall(r"^side:\s*(.*?)\s*$", Path("epochs.txt").read_text(), re.M))) == 3


def test_exec_counts_on_all_sides_or_none():
    source = """
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) { printf("journal shim=%d\\n", !!getenv("LD_PRELOAD")); }"""
    dynamic, static = compile_program(source), compile_program(source, flags=["-static"])
    for other, shim in (dynamic, 1), (static, 0):
        document, stderr = commands("-count=1", dynamic, other)
        assert {line["shim"] for line in journal(stderr)} == {shim}
        assert len(rows(document, "allocs/op")) == shim


@pytest.mark.parametrize("command, cause", [
    ("false", "exit status 1"), ("./absent", "absent"), ("sleep 60", "timed out")])
def test_exec_failures(command, cause):
    document, stderr = commands("-timeout=1s", "true", command, status=1)
    assert document["comparisons"] == []
    assert re.search(rf"FAIL: BenchmarkExec \(in {command}\)\n.*{cause}", stderr)


# The manual's recipe

PARSE_BENCH = """
#include <cbench.h>
CBENCH(Parse, b)
{
    while (cbench_loop(b))
        for (int i = 0; i < %d; i++)
            cbench_keep(i);
}
"""


@pytest.mark.parametrize("steps, status, verdict", [(40000, 3, "worse"), (400, 0, "better")])
def test_the_recipe_gates_a_pull_request(steps, status, verdict):
    section = (ROOT / "docs" / "ab.md").read_text().split("## Gating a pull request")[1]
    recipe = re.search(r"```sh\n(.*?)```", section, re.S)[1]
    tools = Path("tools").resolve()
    tools.mkdir()
    (tools / "cbench").symlink_to(CBENCH)
    (tools / "gh").write_text(f'#!/bin/sh\necho "$1 $2 $3" | cat - "$5" >{tools}/posted\n')
    (tools / "gh").chmod(0o755)
    env = {**{name: None for name in os.environ if name.startswith("GIT_")},
           "GIT_CONFIG_GLOBAL": os.devnull, "PR": 7, "PATH": f"{tools}:{os.environ['PATH']}"}

    def git(*args):
        return run(need("git"), "-c", "user.name=Test", "-c", "user.email=test@example.com", *args,
                   env=env).stdout

    def commit(folder, steps):
        Path(folder, "parse_bench.c").write_text(PARSE_BENCH % steps)
        git("-C", folder, "add", ".")
        git("-C", folder, "commit", "-m", f"Take {steps} steps")

    need("make")
    git("init", "-b", "main", "upstream")
    shutil.copy(ROOT / "include" / "cbench.h", "upstream")
    Path("upstream/Makefile").write_text(
        "libparse_bench.so: parse_bench.c\n\tcc -O2 -I. -shared -fPIC $< -o $@\n")
    commit("upstream", 4000)
    git("clone", "upstream", "request")
    commit("request", steps)

    run("sh", "-c", recipe, cwd="request", env=env, status=status)
    posted = (tools / "posted").read_text()
    assert posted.startswith("pr comment 7\n")
    assert re.search(rf"^\| Parse\S* \|.*% {verdict}", posted, re.M)
    assert ("**Regressions**" in posted) == (status == 3)
    assert len(git("-C", "request", "worktree", "list").splitlines()) == 1
