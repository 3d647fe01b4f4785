"""A benchmark that goes wrong costs only its own result, and leaves no process behind."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import CBENCH, cbench, compile_library, finish, parse_results, start

CAUSES = {
    "Crash": "killed by SIGSEGV",
    "Abort": "last words\n    killed by SIGABRT",
    "Exit": "exited: exit status 0",
    "ThreadExit": "exited: exit status 0",
    "Hang": "timed out after 1s; raise -timeout",
    "Break": "a break or return in the loop",
    "NoLoop": "without calling cbench_loop",
    "TwoLoops": "a benchmark has one loop",
    "LoopThenSub": "may loop or run sub-benchmarks, not both",
    "LeftStopped": "with the timer stopped",
    "Error": r"first\n    unruly\.c:\d+: went on",
    "BadUnit": '"two words" must be one printable word',
    "CloseAll": "exited: exit status 1",
    "ParallelBreak": "a break or return in the loop",
    "ParallelPause": "share one timer",
    "ForeignFatal": "from a thread\n.* must come from the benchmark's own thread",
}


def arguments(names, *flags):
    return [compile_library("unruly.c"), f"-bench=^Benchmark({names})$", "-benchtime=2x", *flags]


def story(stdout):
    """The results and verdicts, in order, by their short names."""
    lines = re.findall(r"^(?:--- (\w+): )?Benchmark(\S+)", stdout, re.M)
    return [" ".join(line).strip() for line in lines]


@pytest.mark.parametrize("name", CAUSES)
def test_the_others_still_run(name):
    timeout = "1s" if name == "Hang" else "1m"
    out = cbench(*arguments(f"{name}|Sub{name}|Last", "-cpu=1", "-timeout", timeout),
                 status=1).stdout
    sub = f"Sub{name}"
    assert story(out) == [f"FAIL {name}", f"{sub}/x", f"FAIL {sub}/x#01", f"{sub}/x#02",
                          f"FAIL {sub}", "Last"]
    assert len(re.findall(rf"^--- FAIL: .*\n    .*{CAUSES[name]}", out, re.M)) == 2, out
    assert out.endswith("\nFAIL\n")


@pytest.mark.parametrize("name", ["Break", "LeftStopped", "ParallelBreak"])
@pytest.mark.parametrize("benchtime", ["1x", "1ms"])
def test_misuse_shows_at_any_length(name, benchtime):
    out = cbench(*arguments(name, "-cpu=4", "-benchtime", benchtime), status=1).stdout
    assert story(out) == [f"FAIL {name}"] and CAUSES[name] in out


def test_a_parents_handle_is_refused():
    out = cbench(*arguments("WrongHandle"), status=1).stdout
    assert story(out) == ["FAIL WrongHandle/loop", "FAIL WrongHandle/pause", "FAIL WrongHandle"]
    assert out.count("parent's") == 2


def test_crashes_deep_in_a_tree():
    out = cbench(*arguments("Deep", "-cpu=1,2"), status=1).stdout
    expected = []
    for group in "Deep/one", "Deep/two":
        expected += [f"FAIL {group}/crash", f"FAIL {group}/crash-2", f"{group}/sound",
                     f"{group}/sound-2", f"FAIL {group}/exit", f"FAIL {group}/exit-2",
                     f"FAIL {group}"]
    assert story(out) == expected + ["FAIL Deep"]


def test_a_late_failure_keeps_earlier_epochs_and_fails_the_run():
    out = cbench(*arguments("ThirdTime", "-cpu=1", "-count=5"), status=1).stdout
    assert story(out) == ["ThirdTime", "ThirdTime", "FAIL ThirdTime"]


@pytest.mark.parametrize("name", ["Crash", "Error"])
def test_failfast(name):
    out = cbench(*arguments(f"Sub{name}|Last", "-cpu=1", "-failfast"), status=1).stdout
    assert story(out) == [f"Sub{name}/x", f"FAIL Sub{name}/x#01", f"FAIL Sub{name}"]


def test_endless_logging_is_a_hang_and_is_cut_short():
    out = cbench(*arguments("LogsForEver", "-timeout=100ms"), status=1).stdout
    assert "timed out" in out and "more messages]" in out and len(out.splitlines()) < 70


def test_what_a_benchmark_prints_goes_to_stderr():
    done = cbench(*arguments("Prints", "-cpu=1"))
    assert story(done.stdout) == ["Prints"]
    assert done.stderr == "BenchmarkForged 1 1 ns/op\nunfinished\n"


def test_an_unfinished_line_spoils_no_result_in_a_shared_pipe():
    out = cbench(*arguments("Prints"), stderr=subprocess.STDOUT).stdout
    assert parse_results(out)[-1].name == "BenchmarkPrints"


def test_forked_children_neither_report_nor_linger():
    # A child that lived on would hold stderr open, and the run would not end.
    assert story(cbench(*arguments("Forks", "-cpu=1", "-count=2")).stdout) == ["Forks", "Forks"]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def survivors(pids):
    """Those still running after a generous wait, which are then killed."""
    deadline = time.monotonic() + 10
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.01)
    left = [pid for pid in pids if is_running(pid)]
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    return left


def default_signals():
    """A shell starts a background job with some signals ignored, and cbench respects that."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


def start_waiting():
    """Returns cbench, stuck in a benchmark after one result, and that benchmark's processes."""
    process = start(CBENCH, *arguments("ThirdTime|Waits|Last", "-cpu=1"),
                    preexec_fn=default_signals)
    return process, [int(pid) for pid in process.stderr.readline().split()]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=str)
def test_interrupt(number):
    process, pids = start_waiting()
    os.killpg(process.pid, number)
    assert len(pids) == 2 and survivors(pids) == []
    out = finish(process, status=-number).stdout
    assert story(out) == ["ThirdTime", "FAIL Waits"]
    assert out.endswith("    interrupted\nFAIL\n")


def test_closed_pipe_is_noticed_without_a_write():
    process, pids = start_waiting()
    process.stdout.close()
    assert len(pids) == 2 and survivors(pids) == []
    assert finish(process, status=-signal.SIGPIPE).stderr == ""


def test_worker_dies_with_a_killed_supervisor():
    process, (worker, child) = start_waiting()
    os.kill(child, signal.SIGKILL)
    process.kill()
    assert survivors([worker]) == []
    finish(process, status=-signal.SIGKILL)


def test_interrupt_while_the_reader_is_stalled():
    process = start(CBENCH, *arguments("Last", "-count=1000000"), pipesize=4096)
    process.stdout.buffer.peek(1)
    time.sleep(0.2)
    process.terminate()
    try:
        assert process.wait(20) == -signal.SIGTERM
    finally:
        process.kill()
    out = process.stdout.read()
    assert out.endswith("\n") and parse_results(out)


def test_a_library_that_is_rebuilt_during_the_run():
    loop = "{ while (cbench_loop(b)) cbench_clobber(); }"
    first = compile_library(f"""
        #include <cbench.h>
        #include <stdio.h>
        CBENCH(Rebuilds, b) {{ rename("other.so", "lib.so"); {loop} }}
        CBENCH(Later, b) {loop}""")
    shutil.copy(first, "lib.so")
    shutil.copy(compile_library(f"#include <cbench.h>\nCBENCH(Stranger, b) {loop}"), "other.so")
    done = cbench("lib.so", "-benchtime", "1x", status=1)
    assert [result.name for result in parse_results(done.stdout)] == ["BenchmarkRebuilds"]
    assert "--- FAIL: BenchmarkLater\n    lib.so was rebuilt or removed" in done.stdout
