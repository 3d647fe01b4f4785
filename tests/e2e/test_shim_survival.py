"""However a program ends, forks or allocates, it is unharmed and its report is whole."""

import fcntl
import gzip
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness import compile_library, compile_program, finish, need, parse_results
from profiles import samples, total
from shim import (EVERYTHING, PROFILE, await_file, await_ready, counts, files, kept, only_line,
                  profile_of, scenario, shim_run, shim_start, warnings)

PARENT, CHILD = (10, 10000, 0), (3, 3000, 0)
UNWINDERS = pytest.mark.parametrize("unwind", ["cached", "libunwind"])


def library(entry):
    return compile_library("shim_library.c", name=entry, flags=[f"-DENTRY={entry}"])


def linking_a_library():
    return ["-Wl,--no-as-needed", library("first_entry")]


def whole_profile(command, **options):
    return profile_of(only_line(shim_run(*command, **EVERYTHING, **options).stderr))


def default_signals():
    """The tests may have been started with some ignored, as a background job is."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


# Endings and descriptors


@pytest.mark.parametrize("name", [
    "by_exit", "by_underscore_exit", "by_capital_exit", "by_quick_exit", "after_atexit",
    "from_handler", "from_handler_among_threads", "among_threads", "all_threads_at_once",
    "after_the_main_thread", "closing_stderr", "replacing_stdout", "elsewhere",
])
def test_endings(name):
    command = scenario("endings", name)
    assert only_line(shim_run(*command, status=7).stderr)["allocs/op"] >= 10
    assert kept(whole_profile(command, status=7)) == 10


def test_a_handler_never_splits_an_allocation_between_line_and_profile():
    for _ in range(8):
        assert kept(whole_profile(scenario("endings", "from_handler"), status=7)) == 10


def test_ls_closes_stderr():
    done = shim_run("ls", "-d", "/", **EVERYTHING)
    assert done.stdout == "/\n" and profile_of(only_line(done.stderr))


@UNWINDERS
@pytest.mark.parametrize("out", [None, "out.txt"])
def test_reused_descriptors_are_left_alone(out, unwind):
    Path("mine").write_text("the program's own")
    done = shim_run(*scenario("endings", "reusing_descriptors"), status=7, OUT=out, UNWIND=unwind,
                    **EVERYTHING)
    assert (Path("mine").read_text(), done.stderr) == ("the program's own", "")
    found = profile_of(only_line(Path(out).read_text())) if out else samples(PROFILE)
    assert kept(found, under="main") == 10


def test_descriptors_get_their_usual_numbers():
    assert kept(whole_profile(scenario("endings", "first_descriptors"))) == 10


def test_relative_paths_hold_after_chdir_in_children_too():
    shim_run(*scenario("children", "by_spawn"), OUT="out.txt", **EVERYTHING)
    assert [counts(line) for line in parse_results(Path("out.txt").read_text())] == [CHILD, PARENT]
    assert len(files(f"{PROFILE}*")) == 2


@pytest.mark.parametrize("script, out", [
    ("sleep 600 >/dev/null 2>&1 &", None),
    ("(exec >/dev/null 2>&1; sleep 600; :) &", None),
    ("sh -c 'exec >/dev/null 2>&1; sleep 600; :' &", "out.txt"),
])
def test_a_shells_daemon_does_not_hold_the_pipe_open(script, out):
    process = shim_start("sh", "-c", script + " echo started", OUT=out)
    assert finish(process, timeout=30).stdout == "started\n"
    os.killpg(process.pid, signal.SIGKILL)  # fails unless the daemon is still there


# Signals


@pytest.mark.parametrize("name, number", [
    ("until_killed", signal.SIGINT), ("until_killed", signal.SIGTERM),
    ("until_killed", signal.SIGHUP), ("until_killed", signal.SIGPIPE),
    ("until_killed_among_threads", signal.SIGTERM),
    ("after_restoring_the_default", signal.SIGINT), ("after_restoring_the_default", signal.SIGTERM),
])
def test_a_fatal_signal_reports_and_then_kills(name, number):
    process = shim_start(*scenario("endings", name), preexec_fn=default_signals, **EVERYTHING)
    await_ready(process)
    while process.poll() is None:  # as an impatient user does, and to the helper too
        os.killpg(process.pid, number)
        try:
            process.wait(0.002)
        except subprocess.TimeoutExpired:
            pass
    assert kept(profile_of(only_line(finish(process, status=-number).stderr))) == 10


@pytest.fixture
def stalled_pipe():
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    yield writer
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize("name", ["until_killed", "until_killed_during_exec"])
def test_a_stalled_stderr_does_not_stop_sigterm(name, stalled_pipe):
    process = shim_start(*scenario("endings", name), stderr=stalled_pipe)
    await_ready(process)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.1)
    process.terminate()
    assert finish(process, status=None, timeout=20).returncode == -signal.SIGTERM


def test_an_ignored_signal_stays_ignored():
    done = shim_run("sh", "-c", "trap '' TERM; exec sh -c 'kill $$; echo alive'")
    assert done.stdout == "alive\n"


def test_python_still_raises_keyboard_interrupt():
    script = ("import signal\ntry: signal.raise_signal(signal.SIGINT)\n"
              "except KeyboardInterrupt: print(signal.getsignal(signal.SIGTERM).name)")
    done = shim_run(sys.executable, "-c", script, preexec_fn=default_signals)
    assert done.stdout == "SIG_DFL\n" and only_line(done.stderr)


# Children


@pytest.mark.parametrize("name", ["by_fork", "by_vfork", "by_spawn", "by_daemon"])
def test_a_child_counts_from_zero_and_has_its_own_file(name):
    stderr = shim_run(*scenario("children", name), **EVERYTHING).stderr
    child, parent = sorted(parse_results(stderr), key=counts)
    assert (counts(parent), counts(child), warnings(stderr)) == (PARENT, CHILD, [])
    first, second = files()
    assert first == PROFILE and second.removeprefix(f"{PROFILE}.").isdigit()
    assert (kept(profile_of(parent, first)), kept(profile_of(child, second))) == (10, 3)


@pytest.mark.parametrize("name", ["by_fork", "by_vfork", "by_spawn"])
def test_children_can_be_silenced(name):
    done = shim_run(*scenario("children", name), CHILDREN=0, **EVERYTHING)
    assert (counts(only_line(done.stderr)), files()) == (PARENT, [PROFILE])


def test_a_thousand_forks_while_four_threads_allocate():
    shim_run(*scenario("children", "fork_among_threads", 1000), OUT="out.txt", timeout=300,
             **EVERYTHING)
    *children, parent = parse_results(Path("out.txt").read_text())
    assert [counts(child) for child in children] == [CHILD] * 1000
    assert kept(profile_of(parent)) == 10
    theirs = files(f"{PROFILE}.*")
    assert len(theirs) == 1000
    assert all(b"fork_children" in gzip.decompress(Path(name).read_bytes()) for name in theirs)
    assert kept(profile_of(children[0], theirs[0])) == 3


def test_a_librarys_fork_handler_may_allocate():
    """Its constructor runs before the shim's, and so registers the handler earlier."""
    command = scenario("children", "fork_among_threads", 30, flags=linking_a_library())
    *children, _ = parse_results(shim_run(*command, **EVERYTHING).stderr)
    assert [counts(child) for child in children] == [(5, 3200, 2)] * 30


@pytest.mark.parametrize("how", ["execl", "execle", "execlp", "execv", "execve", "execvp",
                                 "execvpe", "execveat", "fexecve"])
def test_the_old_program_reports_before_exec(how):
    stderr = shim_run(*scenario("children", "by_exec", how)).stderr
    assert [counts(line) for line in parse_results(stderr)] == [PARENT, CHILD]


def test_the_last_program_gets_the_profiles_name():
    process = shim_start(*scenario("children", "by_exec", "execv"), **EVERYTHING)
    old, new = parse_results(finish(process).stderr)
    assert kept(profile_of(old, f"{PROFILE}.{process.pid}.exec.1")) == 10
    assert kept(profile_of(new)) == 3


def test_a_failed_exec_counts_nothing_twice():
    Path("garbage").write_bytes(bytes(100))
    os.chmod("garbage", 0o755)
    before, after = parse_results(shim_run(*scenario("children", "failing_exec"),
                                           **EVERYTHING).stderr)
    assert (counts(before), counts(after), kept(profile_of(after))) == (PARENT, CHILD, 3)


def test_the_profiling_timer_stops_at_exec(tmp_path):
    done = shim_run(*scenario("children", "timer_across_exec"), EXEC=tmp_path, EXEC_CPU=250)
    assert done.stdout == "armed\noff\n"


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_shell_wrapper(shell):
    program, name = scenario("children", "child")
    done = shim_run(shell, "-c", f'cd / && exec "$0" {name}', program, **EVERYTHING)
    wrapper, wrapped = parse_results(done.stderr)
    assert wrapper.name == f"BenchmarkProcess/cmd={shell}"
    assert kept(profile_of(wrapped)) == 3


def test_parallel_make_tears_no_line():
    program, name = scenario("children", "child")
    targets = " ".join(f"t{i}" for i in range(300))
    Path("Makefile").write_text(f"all: {targets}\n{targets}:\n\t@{program} {name}\n")
    shim_run(need("make"), "-j16", OUT="out.txt", env={"MAKEFLAGS": None})
    text = Path("out.txt").read_text()
    *jobs, make = parse_results(text)
    assert [counts(job) for job in jobs] == [CHILD] * 300 and len(text.splitlines()) == 301
    assert make.name == "BenchmarkProcess/cmd=make"


# Stacks


@UNWINDERS
@pytest.mark.parametrize("name", ["unloading", "unloading_among_threads"])
def test_unloaded_code_keeps_its_names(name, unwind):
    command = scenario("stacks", name, library("first_entry"), library("other_entry"))
    found = whole_profile(command, UNWIND=unwind)
    callers = ("first_entry", "other_entry", "in_callback", "in_constructor", "in_destructor")
    assert [kept(found, under=caller) for caller in callers] == [250, 250, 100, 300, 400]
    assert total(found, "alloc_objects", under="visit") == (5000 if "threads" in name else 0)


def test_code_that_comes_65536_unloadings_later_keeps_its_names():
    found = whole_profile(
        scenario("stacks", "unloading_often", library("first_entry"), library("other_entry")))
    assert [kept(found, under=caller) for caller in ("first_entry", "other_entry")] == [5, 5]


def test_a_linked_librarys_constructor_and_destructor_count():
    found = whole_profile(scenario("stacks", "nothing", flags=linking_a_library()))
    callers = ("in_callback", "in_constructor", "in_destructor")
    assert [kept(found, under=caller) for caller in callers] == [1, 3, 4]


@UNWINDERS
@pytest.mark.parametrize("name, caller", [
    ("cancellation", "be_cancelled"), ("coroutines", "in_coroutine"), ("recursion", "descend"),
    ("interrupted", "main"), ("around_realigned", "main"), ("around_huge", "main"),
    ("around_chain", "main"), ("vanishing_neighbour", "in_coroutine"),
])
def test_awkward_stacks(name, caller, unwind):
    assert kept(whole_profile(scenario("stacks", name), UNWIND=unwind), under=caller) == 10


@UNWINDERS
def test_a_32_kib_stack(unwind):
    found = whole_profile(scenario("stacks", "small_stack"), SIGNAL="USR2", UNWIND=unwind)
    assert kept(found, under="on_small_stack") == 10
    assert kept(samples(await_file(f"{PROFILE}.snapshot.1"))) == 10


def test_exceptions_and_bad_alloc():
    done = shim_run(compile_program("shim_program.cpp"), "exhaust", **EVERYTHING)
    assert done.stdout == "200\nhandler\nbad_alloc\nunwound\n"
    found = profile_of(only_line(done.stderr))
    assert total(found, "alloc_objects", leaf="__cxa_allocate_exception") == 201


def test_jit_frames():
    script = """
        function hot(i) { return new ArrayBuffer(77777).byteLength + i; }
        let sum = 0;
        for (let i = 0; i < 3000; i++) sum += hot(i);
        console.log(sum);"""
    done = shim_run(need("node"), "--always-sparkplug", "-e", script, **EVERYTHING)
    assert done.stdout == f"{3000 * 77777 + sum(range(3000))}\n"
    buffers = [sample for sample in profile_of(only_line(done.stderr))
               if sample.values["alloc_space"] == 77777 * sample.values["alloc_objects"]]
    assert total(buffers, "alloc_objects") == total(buffers, "alloc_objects", under="node::Start")
    assert total(buffers, "alloc_objects") == 3000


# A server


def start_server(name="serve", **variables):
    process = shim_start(*scenario("server", name), stdin=subprocess.PIPE, **variables)
    await_ready(process)
    return process


def request(server):
    server.stdin.write("x")
    server.stdin.flush()
    await_ready(server)


@pytest.mark.parametrize("name, spelling", [("serve", "USR2"), ("serve_as_subreaper", "sigusr2"),
                                            ("serve", int(signal.SIGUSR2))])
def test_snapshots_are_numbered_and_unseen(name, spelling):
    server = start_server(name, SIGNAL=spelling, **EVERYTHING)
    for number in (1, 2):
        request(server)
        server.send_signal(signal.SIGUSR2)
        await_file(f"{PROFILE}.snapshot.{number}")
    assert kept(profile_of(only_line(finish(server).stderr))) == 20
    assert [kept(samples(name)) for name in files("*.snapshot.*")] == [10, 20]


def test_snapshots_are_safe_inside_malloc():
    process = shim_start(*scenario("endings", "until_killed_among_threads"), SIGNAL="USR1",
                         MEMPROFILERATE=1)
    await_ready(process)
    for number in range(1, 11):
        process.send_signal(signal.SIGUSR1)
        await_file(f"benchalloc.pb.gz.snapshot.{number}")
    process.terminate()
    assert only_line(finish(process, status=-signal.SIGTERM).stderr)
    assert [kept(samples(name)) for name in files()] == [10] * 10


def test_a_programs_own_handler_wins_over_snapshots():
    done = shim_run("sh", "-c", "trap 'echo mine' USR2; kill -USR2 $$", SIGNAL="USR2")
    assert (done.stdout, len(warnings(done.stderr)), files()) == ("mine\n", 1, [])


def test_memory_is_flat_over_a_billion_allocations():
    done = shim_run(*scenario("server", "billion"), MEMPROFILE=PROFILE, timeout=300)
    early, late = map(int, done.stdout.split())
    assert late - early < 256, "KiB, over 69,000 samples and 900 threads"
    assert 0 <= only_line(done.stderr)["allocs/op"] - 10**9 < 10
    # 76,000 samples have a standard error of 0.4%.
    assert total(samples(PROFILE), "alloc_objects") == pytest.approx(10**9, rel=0.03)
