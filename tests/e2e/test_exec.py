"""`cbench exec`, and verify_decode."""

import errno
import os
import re
import shutil
import signal
from pathlib import Path

import pytest

from harness import (BUILD, CBENCH, ROOT, SANITIZED, SHIM, benchstat, cbench, compile_library,
                     compile_program, finish, need, need_built, need_library, parse_config,
                     parse_results, results_by_name, run, start)
from profiles import samples, total

TIMES = ["ns/op", "user-ns/op", "sys-ns/op", "peak-rss-B"]
MIB = 1 << 20

OWN_MALLOC = """
#include <stddef.h>
static _Alignas(16) char pool[1 << 22], *next = pool;
void *malloc(size_t size) { return (next += (size + 15) & -16) - ((size + 15) & -16); }
void free(void *block) {}
int main(void) { return 0; }
"""

# As a Rust program has it: linked in, with no symbol called malloc.
RENAMED_JEMALLOC = """
#include <stddef.h>
void *_rjem_malloc(size_t size);
int main(void) { return !_rjem_malloc(100); }
"""


@pytest.fixture(scope="module")
def steps():
    return compile_program("exec_steps.c", name="steps")


@pytest.fixture(scope="module")
def static():
    return compile_program("exec_steps.c", name="frozen", flags=["-static"])


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    archive = tmp_path_factory.mktemp("renamed") / "librjem.a"
    names = ("malloc calloc realloc free posix_memalign aligned_alloc memalign valloc "
             "malloc_usable_size").split()
    run(need("objcopy"), "--strip-debug", *(f"--redefine-sym={n}=_rjem_{n}" for n in names),
        need_library("libjemalloc_pic.a"), archive)
    return compile_program(RENAMED_JEMALLOC, name="rusty", flags=[str(archive), "-lm", "-s"])


def measure(*args, **options):
    done = cbench("exec", *args, **options)
    result, = parse_results(done.stdout)
    return result


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


def assert_left_out(command, reason):
    done = cbench("exec", "-count=2", "--", *command)
    assert [list(r.values) for r in parse_results(done.stdout)] == [TIMES] * 2
    warning, = (line for line in done.stderr.splitlines() if line.startswith("cbench:"))
    assert reason in warning


# The command line and the output


def test_help_and_mistyped_commands():
    assert re.search(r"^  exec +\w", cbench("help").stdout, re.M)
    assert cbench("help", "exec").stdout == cbench("exec", "-h").stdout
    assert "did you mean `cbench exec`" in cbench("exce", "true", status=2).stderr
    assert "no command" in cbench("help", "nothing", status=2).stderr


def test_a_suspended_run_is_not_taken_on_trust():
    assert cbench("exec", "-benchmem=false", "true").stderr == ""
    done = cbench("exec", "-benchmem=false", "sh", "-c", "kill -STOP $PPID; kill -CONT $PPID")
    assert "suspended during a run" in done.stderr and len(parse_results(done.stdout)) == 1


def test_the_manual_names_every_flag():
    flags = re.findall(r"^  (-\w+)", cbench("exec", "-h").stdout, re.M)
    manual = (ROOT / "docs" / "exec.md").read_text()
    assert len(flags) > 10
    assert [flag for flag in flags if not re.search(f"`{flag}[ `=]", manual)] == []


@pytest.mark.parametrize("args", [[], ["--"], ["-ops=0", "true"], ["-warmup=-1", "true"],
                                  ["-metrics=heat", "true"]])
def test_wrong_usage(args):
    assert cbench("exec", *args, status=2).stdout == ""


def test_output(tmp_path):
    done = cbench("exec", "-count=3", "-warmup=2", "sh", "-c", "echo BenchmarkFake 1 1 ns/op")
    assert done.stderr == "BenchmarkFake 1 1 ns/op\n" * 5
    assert list(parse_config(done.stdout))[:3] == ["goos", "goarch", "pkg"]
    assert [r.full_name for r in parse_results(done.stdout)] == ["BenchmarkProcess/cmd=sh"] * 3
    assert done.stdout.endswith("\nPASS\n")
    (tmp_path / "out.txt").write_text(done.stdout)
    table = benchstat(tmp_path / "out.txt")
    assert "Process/cmd=sh" in table.stdout and table.stderr == ""


def test_the_line_is_the_shims(steps, tmp_path):
    program = shutil.copy(steps, tmp_path / "my cc-12")
    ours = measure(program, "allocate", 7)
    alone, = parse_results(run(program, "allocate", 7, env={"LD_PRELOAD": SHIM}).stderr)
    assert ours.full_name == alone.full_name == "BenchmarkProcess/cmd=my_cc_12"
    assert list(ours.values) == list(alone.values)
    assert (ours["B/op"], ours["allocs/op"], ours["frees/op"]) == (700, 7, 7)


@pytest.mark.parametrize("name", ["Sort/by=a b", "BenchmarkSort/by=a b"])
def test_name_ops_and_pkg(steps, name):
    done = cbench("exec", "-name", name, "-ops=40", "-pkg=p/q", steps, "touch", 8, "allocate", 10)
    result, = parse_results(done.stdout)
    assert (result.full_name, result.iterations) == ("BenchmarkSort/by=a_b", 40)
    assert (result["B/op"], result["allocs/op"]) == (25, 0.25)
    assert result["peak-rss-B"] > 8 * MIB
    assert parse_config(done.stdout)["pkg"] == "p/q"


def test_without_benchmem_there_is_no_shim():
    done = cbench("exec", "-benchmem=false", "cat", "/proc/self/maps")
    assert list(parse_results(done.stdout)[0].values) == TIMES
    assert "libc.so" in done.stderr and "benchalloc" not in done.stderr


def test_metrics(steps):
    result = measure("-metrics=cpu,faults,peak", "-ops=2", steps, "allocate", 9, "spin", 20)
    assert result["cpu-ns/op"] == pytest.approx(result["user-ns/op"] + result["sys-ns/op"], abs=2)
    assert result["cpu-ns/op"] >= 10e6 and result["faults/op"] > 10
    assert result["peak-heap-B"] == 100


def test_counters_cover_each_runs_children(steps):
    env = {"LD_PRELOAD": compile_library("software_counters.c")}
    done = cbench("exec", "-count=2", "-metrics=instructions,faults", "sh", "-c",
                  "; ".join([f"{steps} touch 1"] * 8), env=env)
    if "left out" in done.stderr:
        pytest.skip("the kernel refuses perf_event_open")
    first, second = parse_results(done.stdout)
    for result in first, second:
        assert 8 * MIB / os.sysconf("SC_PAGESIZE") < result["instructions/op"]
        assert result["instructions/op"] <= result["faults/op"]


def test_no_counters_is_one_warning():
    env = {"LD_PRELOAD": compile_library("software_counters.c"), "COUNTERS_ERRNO": errno.ENOENT}
    done = cbench("exec", "-count=2", "-metrics=instructions,cycles", "true", env=env)
    warning, = done.stderr.splitlines()
    assert "no hardware counters" in warning and "cycles/op" not in done.stdout


# Counting


@pytest.mark.parametrize("how", ["exec", "spawn", "vfork"])
def test_counts_are_summed_over_processes(steps, how):
    done = cbench("exec", "-count=10", steps, "allocate", 1, "fork", "allocate", 10,
                  how, steps, "allocate", 100)
    assert [r["allocs/op"] for r in parse_results(done.stdout)] == [221] * 10


def test_a_failed_exec_loses_nothing(steps, tmp_path):
    junk = script(tmp_path / "junk", "no program")
    assert measure(steps, "allocate", 3, "try", junk, "allocate", 4)["allocs/op"] == 7


def test_scripts_pipelines_and_system(steps, tmp_path):
    path = script(tmp_path / "s", f'#!/bin/sh\n{steps} system "{steps} allocate $1" | cat\n')
    few, many = (measure(path, count)["allocs/op"] for count in (1000, 3000))
    assert many - few == 2000


def test_the_users_preload_stays_behind_the_shim(steps):
    jemalloc = need_library("libjemalloc.so")
    few, many = (measure(steps, "allocate", count, env={"LD_PRELOAD": jemalloc})["allocs/op"]
                 for count in (1, 51))
    assert many - few == 50
    seen = cbench("exec", "printenv", "LD_PRELOAD", env={"LD_PRELOAD": jemalloc}).stderr
    assert seen.split() == [str(SHIM), str(jemalloc)]


def test_paths_with_spaces(steps, tmp_path):
    home = tmp_path / "a b"
    home.mkdir()
    for file in CBENCH, SHIM, steps:
        shutil.copy(file, home)
    done = run(home / "cbench", "exec", "./steps", "spawn", "./steps", "allocate", 5, cwd=home,
               env={"TMPDIR": "."})
    assert parse_results(done.stdout)[0]["allocs/op"] == 5
    assert len(list(home.iterdir())) == 3


# Never a partial count


def test_static(steps, static):
    assert_left_out([static], "frozen is statically linked")
    assert_left_out([static, "exec", steps], "frozen is statically linked")
    assert_left_out([steps, "system", f"exec {static}"], "frozen ")
    for how in "exec", "spawn", "vfork":
        assert_left_out(["env", steps, how, static], "frozen ")


def test_a_static_wrapper_at_depth(steps, static):
    assert_left_out([steps, "spawn", static, "allocate", 5, "exec", steps], "frozen ")


def test_go():
    assert_left_out([need("go"), "version"], "go is a Go program")
    assert_left_out(["env", need("go"), "version"], "go ")


def test_own_malloc():
    program = compile_program(OWN_MALLOC, name="pooled", flags=["-fno-builtin"])
    assert_left_out([program], "pooled has its own malloc")
    assert_left_out(["sh", "-c", f"{program}; true"], "pooled has its own malloc")


def test_an_allocator_under_another_name(renamed, tmp_path):
    assert_left_out([renamed], "rusty has its own malloc")
    for line in renamed, f"/usr/bin/env {renamed}":
        assert_left_out([script(tmp_path / "s", f"#!{line}\n")], "rusty has its own malloc")


def test_an_allocator_under_another_name_at_depth(renamed):
    assert_left_out(["sh", "-c", f"{renamed}; true"], "rusty has its own malloc")


def test_a_sanitized_program_still_runs():
    need_library("libasan.so")
    program = compile_program("int main(void) {}", name="asan", flags=["-fsanitize=address"])
    assert_left_out([program], "asan runs under a sanitizer")


def test_setuid(steps, tmp_path):
    program = Path(shutil.copy(steps, tmp_path / "raised"))
    if os.geteuid() != 0 or os.statvfs(tmp_path).f_flag & os.ST_NOSUID:
        pytest.skip("only root can make a program setuid to another user")
    os.chown(program, 65534, -1)
    program.chmod(0o4755)
    assert_left_out(["env", program], "raised ran without")


def test_a_cleared_environment(steps):
    assert_left_out(["env", "-i", steps], "steps ran without")


def test_a_cleared_environment_before_system(steps):
    assert_left_out([steps, "clearenv", "system", f"{steps} allocate 5"], "sh ran without")


def test_a_killed_child():
    assert_left_out(["sh", "-c", "sh -c 'kill -9 $$'; true"], "sh never reported")


# Peak RSS


@pytest.mark.parametrize("benchmem", ["true", "false"])
def test_peak_rss_is_the_largest_process(steps, benchmem):
    result = measure(f"-benchmem={benchmem}", steps, "touch", 30, "spawn", steps, "touch", 40)
    assert 40 * MIB < result["peak-rss-B"] < 60 * MIB


@pytest.mark.skipif(SANITIZED, reason="ASan makes cbench itself large")
@pytest.mark.parametrize("flag", ["-benchmem", "-benchmem=false", "-memprofile=mem.pb.gz"])
def test_peak_rss_is_not_inherited(steps, static, flag, tmp_path):
    for program in steps, static:
        done = run(steps, "touch", 100, "exec", CBENCH, "exec", "-count=3", flag, program,
                   cwd=tmp_path)
        assert [r["peak-rss-B"] < 8 * MIB for r in parse_results(done.stdout)] == [True] * 3


# Profiles


def test_heap_profile(steps, tmp_path):
    done = cbench("exec", "-count=2", "-warmup=1", "-memprofile=mem.pb.gz", "-memprofilerate=1",
                  "-outputdir", tmp_path,
                  "sh", "-c", f"{steps} fork allocate 5; {steps} allocate 7")
    found = samples(tmp_path / "mem.pb.gz")
    assert total(found, "alloc_objects", leaf="allocate") == 2 * 17
    for kind, unit in ("alloc_objects", "allocs/op"), ("alloc_space", "B/op"):
        assert total(found, kind, benchmark="BenchmarkProcess/cmd=sh") == sum(
            r[unit] for r in parse_results(done.stdout))


def cpu_profile(tmp_path, *command):
    path = tmp_path / "cpu.pb.gz"
    done = cbench("exec", "-count=2", "-warmup=1", "-cpuprofile", path, *command)
    found = samples(path)
    used = sum(r["user-ns/op"] + r["sys-ns/op"] for r in parse_results(done.stdout))
    assert total(found, "cpu") == pytest.approx(used, rel=0.1)
    return found, done.stderr


@pytest.mark.parametrize("command", [
    ["{}", "spin", "200"],
    ["-cpuprofilerate=1000", "env", "{}", "spin", "100", "exec", "{}", "spin", "100"],
    ["{}", "fork", "spin", "100"],
    ["sh", "-c", "for i in 1 2 3 4 5 6 7 8 9 10; do {} spin 20; done"],
], ids=["alone", "exec", "fork", "short"])
def test_cpu_profile(steps, command, tmp_path):
    found, _ = cpu_profile(tmp_path, *(word.format(steps) for word in command))
    # Time without a stack makes up the total, so check the part that has one too.
    assert total(found, "cpu", under="spin") == pytest.approx(2 * 200e6, rel=0.1)


def test_cpu_profile_of_mostly_starting_up(tmp_path):
    _, warnings = cpu_profile(tmp_path, "env", need("cmake"), "--version")
    assert "of the CPU profile has no stacks" in warnings


@pytest.mark.parametrize("prefix", [["env"], ["env", "-i"]], ids=["shim", "bare"])
def test_sigprof_never_kills_after_exec(prefix, tmp_path):
    done = cbench("exec", "-count=40", "-cpuprofile", tmp_path / "cpu.pb.gz",
                  "-cpuprofilerate=1000", *prefix, need("cmake"), "-E", "true")
    assert len(parse_results(done.stdout)) == 40


def test_a_partial_profile_says_so(steps, static, tmp_path):
    done = cbench("exec", "-cpuprofile", tmp_path / "cpu.pb.gz", steps, "spawn", static)
    assert "samples are missing from the profile: frozen ran without" in done.stderr


def test_an_unwritable_profile_wastes_no_run(tmp_path):
    done = cbench("exec", "-memprofile", tmp_path / "no" / "mem", "echo", "it ran", status=1)
    assert "it ran" not in done.stderr


# Failures


@pytest.mark.parametrize("flag, text, cause", [
    ("-count=3", "exit 3", "exit status 3"),
    ("-warmup=1", "exit 3", "while warming up: exit status 3"),
    ("-count=3", "kill -9 $$", "killed by SIGKILL"),
    ("-timeout=100ms", "sleep 100", "timed out after 0.1s"),
])
def test_failure(flag, text, cause):
    out = cbench("exec", flag, "sh", "-c", text, status=1).stdout
    assert f"--- FAIL: BenchmarkProcess/cmd=sh\n    {cause}" in out and out.endswith("\nFAIL\n")
    assert out.count("--- FAIL") == 1 and parse_results(out) == []


def test_earlier_runs_stand(tmp_path):
    out = cbench("exec", "-count=3", "mkdir", tmp_path / "once", status=1).stdout
    assert len(parse_results(out)) == 1 and out.endswith("exit status 1\nFAIL\n")


@pytest.mark.parametrize("command, advice", [("no-such-program", "not in PATH"),
                                             ("ls -l", "sh -c"), ("/", "Is a directory")])
def test_no_such_program(command, advice):
    assert advice in cbench("exec", command, status=1).stderr


def is_alive(pid):
    return Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_leaves_nothing(number, tmp_path):
    text = "sleep 100 & echo $!; setsid sh -c 'echo $$; exec sleep 100' & echo $$; wait"
    process = start(CBENCH, "exec", "sh", "-c", text, env={"TMPDIR": tmp_path},
                    preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    pids = [int(process.stderr.readline()) for _ in range(3)]
    assert list(tmp_path.iterdir())
    process.send_signal(number)
    assert finish(process, status=-number).stdout.endswith("interrupted\nFAIL\n")
    assert not any(map(is_alive, pids)) and not list(tmp_path.iterdir())


def test_a_daemon_is_stopped():
    done = cbench("exec", "sh", "-c", "setsid -f sh -c 'echo $$; exec >&-; sleep 100; :' | cat")
    assert not is_alive(int(done.stderr.split()[0]))
    assert list(parse_results(done.stdout)[0].values) == TIMES


def test_an_orphan_is_reaped_and_counted(steps):
    text = f"pid=$({steps} allocate 5000 spin 50 & echo $!); while kill -0 $pid; do :; done 2>&-"
    result = measure("-timeout=20s", "sh", "-c", text)
    assert result["allocs/op"] > 5000 and result["user-ns/op"] + result["sys-ns/op"] >= 50e6


def test_a_process_substitution_is_spared():
    done = run(need("bash"), "-c", 'exec "$0" exec -count=2 true > >(setsid cat)', CBENCH)
    assert len(parse_results(done.stdout)) == 2 and done.stdout.endswith("PASS\n")


# verify_decode


@pytest.mark.parametrize("case, name", [
    ("varints_2000", "DecodeVarints/samples=2000"),
    ("remote_write_200", "DecodeRemoteWrite2/samples=200"),
    ("remote_write_2000", "DecodeRemoteWrite2/samples=2000"),
])
def test_a_plain_program_allocates_as_the_benchmark_does(case, name):
    program = need_built("verify_decode")
    results = results_by_name(cbench(BUILD / "libdecode_bench.so", "-benchtime=2x").stdout)
    expected, = results[f"Benchmark{name}/lang=c"]
    idle, busy = (measure(program, "--case", case, "--iters", count) for count in (0, 1))
    for unit in "B/op", "allocs/op":
        assert busy[unit] - idle[unit] == expected[unit]


def test_retaining_moves_the_peak_and_not_the_churn():
    none, many = (measure("-ops=30", need_built("verify_decode"), "--iters=30", f"--retain={k}")
                  for k in (0, 20))
    assert many["B/op"] == pytest.approx(none["B/op"], rel=1e-4)
    assert many["peak-rss-B"] > none["peak-rss-B"] + 15 * none["B/op"]


@pytest.mark.parametrize("args", ["--case=x", "--iters=-1", "--retain=1k", "extra",
                                  "--case=varints_2000 --retain=1"])
def test_verify_decode_refuses(args):
    assert "usage:" in run(need_built("verify_decode"), *args.split(), status=2).stderr
