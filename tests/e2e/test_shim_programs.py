"""On real programs, the shim counts what Valgrind counts, and both unwinders agree."""

import functools
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from harness import (FIXTURES, SHIM, compile_library, compile_program, need, parse_results, pprof,
                     run)
from shim import EVERYTHING, PROFILE, counts, files, profile_of, shim_run

QUERY = """create table t as with recursive n(i) as (select 1 union all select i + 1 from n
           where i < 2000) select i, printf('row %d', i * 7919 % 1000) as s from n;
           create index by_s on t(s); select count(distinct s) from t;"""
SCRIPT = "words = {str(i) * 200: [i] * 100 for i in range(2000)}; print(len(words))"
SCRATCH = tempfile.TemporaryDirectory()


@functools.lru_cache(maxsize=None)
def rust_program():
    output = Path(SCRATCH.name) / "rust_program"
    run(need("rustc"), "-O", "-g", FIXTURES / "shim_program.rs", "-o", output, timeout=120)
    return output


def python(script):
    return [sys.executable, "-S", "-B", "-c", script]


def xz():
    # One block: the buffers for more would depend on how the threads are scheduled.
    Path("numbers").write_text("".join(f"{i}\n" for i in range(30000)))
    return [need("xz"), "-T2", "-1", "--stdout", "numbers"]


def gcc():
    Path("a.c").write_text("int sum(int n) { int s = 0; while (n) s += n--; return s; }")
    return [need("gcc"), "-O1", "-S", "-frandom-seed=1", "a.c", "-o", "-"]


PROGRAMS = {
    "sqlite3": lambda: [need("sqlite3"), ":memory:", QUERY],
    "jq": lambda: [need("jq"), "-n", "[range(1000) | {k: tostring}] | group_by(.k[:1]) | length"],
    "python3": lambda: python(SCRIPT),
    "gcc": gcc,
    "xz": xz,
    "c++": lambda: [compile_program("shim_program.cpp")],
    "rust": lambda: [rust_program()],
}


def valgrind(command, env):
    """Returns stdout, and each process's counts in the order in which they ended."""
    done = run(need("valgrind"), "--run-libc-freeres=no", "--run-cxx-freeres=no",
               "--undef-value-errors=no", "--trace-children=yes", *command, env=env, timeout=300)
    rows = re.findall(r"total heap usage: (\d+) allocs (\d+) frees (\d+) bytes",
                      done.stderr.replace(",", ""))
    return done.stdout, [(int(allocs), int(size), int(frees)) for allocs, frees, size in rows]


@functools.lru_cache(maxsize=None)
def valgrinds_environment():
    """What a program sees under Valgrind. Some copy it, so the shim's runs get one as large."""
    env = {**dict.fromkeys(os.environ), "PATH": os.environ["PATH"], "PYTHONHASHSEED": 0,
           "LC_ALL": "C", "PAD1": "", "PAD2": "", "PAD3": ""}
    seen = valgrind([need("env"), "-0"], env)[0]
    return env, dict(entry.split("=", 1) for entry in seen.split("\0") if entry)


def compare(command):
    """Returns each process's counts less Valgrind's, with profiling off and then on."""
    given, seen = valgrinds_environment()
    stdout, expected = valgrind(command, given)
    env = {**given, **seen, "LD_PRELOAD": SHIM, "PWD": os.getcwd()}
    # The pads give way to the two variables, and to the one that the shim then adds.
    unpadded = {**env, "PAD1": None, "PAD2": None, "PAD3": None}
    differences = []
    for done in (shim_run(*command, env=env), shim_run(*command, env=unpadded, **EVERYTHING)):
        lines = parse_results(done.stderr)
        assert done.stdout == stdout and len(done.stderr.splitlines()) == len(expected) > 0
        differences.append([tuple(ours - theirs for ours, theirs in zip(counts(line), row))
                            for line, row in zip(lines, expected)])
    for line, name in zip(reversed(lines), files(f"{PROFILE}*"), strict=True):
        profile_of(line, name)
    return differences


SAME = (0, 0, 0)


@pytest.mark.parametrize("name", [name for name in PROGRAMS if name != "gcc"])
def test_counts_equal_valgrinds(name):
    assert compare(PROGRAMS[name]()) == [[SAME], [SAME]]


def test_gcc_and_its_child_equal_valgrind():
    # cc1's collector allocates a table for each 16 MiB of addresses that its pages touch, and
    # another for each 4 GiB, so two plain runs may differ by those.
    layouts = {(near + far, 32768 * near + 2064 * far, 0)
               for near in (-1, 0, 1) for far in (-1, 0, 1)}
    for compiler, driver in compare(gcc()):
        assert driver == SAME and compiler in layouts


@pytest.mark.parametrize("plugins, missed", [(1, SAME), (2, (-1, -2304, 0)), (4, (-1, -2304, 0))])
def test_profiling_takes_one_of_the_loaders_tables(plugins, missed):
    """The loader makes one at each of the first two dlopens, and libunwind's is the first."""
    host = compile_program("""
        #include <dlfcn.h>
        int main(int argc, char **argv) { while (--argc) dlopen(argv[argc], RTLD_NOW); }""")
    libraries = [compile_library("int x;", name=f"plugin{i}") for i in range(plugins)]
    assert compare([host, *libraries]) == [[SAME], [missed]]


def stacks(path):
    """Counts allocations by their stack, as files and offsets, which need no symbols."""
    text = pprof("-raw", "-symbolize=none", path).stdout
    mappings = {id: (int(start, 16), file) for id, start, file
                in re.findall(r"^(\d+): (0x\w+)/0x\w+/0x\w+ (\S*)", text, re.M)}
    frames = {}
    for id, address, mapping in re.findall(r"^ +(\d+): (0x\w+)(?: M=(\d+))?", text, re.M):
        start, file = mappings.get(mapping, (0, ""))
        frames[id] = file, int(address, 16) - start
    found = Counter()
    for objects, ids in re.findall(r"^ +(\d+)(?: +\d+){3}:([ \d]*)$", text, re.M):
        found[tuple(frames[id] for id in ids.split())] += int(objects)
    return found


def both_unwinders_agree(*command):
    for unwind in ("cached", "libunwind"):
        shim_run(*command, MEMPROFILE=f"{unwind}.gz", MEMPROFILERATE=1, UNWIND=unwind,
                 env={"PYTHONHASHSEED": 0})
    cached, plain = stacks("cached.gz"), stacks("libunwind.gz")
    assert cached == plain
    return cached


@pytest.mark.parametrize("name", PROGRAMS)
def test_cached_rules_give_libunwinds_stacks(name):
    found = both_unwinders_agree(*PROGRAMS[name]())
    assert len(found) > 10 and max(map(len, found)) > 5


@pytest.mark.parametrize("seed, compiler, flag", [
    (1, "gcc", "-fomit-frame-pointer"), (2, "gcc", "-fno-omit-frame-pointer"),
    (3, "clang", "-fomit-frame-pointer")])
def test_a_remembered_stack_is_never_taken_for_another(seed, compiler, flag):
    found = both_unwinders_agree(
        compile_program("shim_maze.c", compiler=compiler, flags=[flag, f"-DSEED={seed}"]))
    assert len(found) > 1000 and max(map(len, found)) == 256
