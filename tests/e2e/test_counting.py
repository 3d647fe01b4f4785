"""B/op, allocs/op and the peak are exact, whichever allocator is behind the shim."""

import re

import pytest

from harness import (BUILD, SHIM, cbench, compile_library, compile_program, need, need_library,
                     parse_results, run)

# Per iteration: allocations, bytes, and the most bytes that are live at once.
HOOKS = {
    "Nothing": (0, 0, 0),
    "Malloc": (1, 11, 11),
    "MallocZero": (1, 0, 0),
    "MallocHuge": (1, 40 << 20, 40 << 20),
    "Calloc": (1, 21, 21),
    "Realloc": (3, 10 + 5000 + 4999, 5000),
    "Reallocarray": (2, 10 + 150, 150),
    "PosixMemalign": (1, 33, 33),
    "AlignedAlloc": (1, 384, 384),
    "Memalign": (1, 35, 35),
    "Valloc": (1, 37, 37),
    "Pvalloc": (1, 39, 39),
    "Strdup": (2, 13 + 7, 13),
    "InsideLibc": (1, 16, 16),
    "Failed": (1, 8, 8),
    "ReallocZero": (1, 13, 13),
    "Errno": (3, 1 + 2 + 4, 4),
}
OPERATORS = {
    "New": (2, 11 + 12, 12),
    "NewArray": (2, 13 + 14, 14),
    "Nothrow": (1, 15, 15),
    "NothrowArray": (1, 17, 17),
    "Aligned": (2, 19 + 20, 20),
    "AlignedArray": (2, 21 + 22, 22),
    "AlignedNothrow": (1, 23, 23),
    "AlignedNothrowArray": (1, 25, 25),
    "Zero": (2, 0, 0),
    "Containers": (2, 40 + 100, 140),
}
WORK = {"count_hooks.c": HOOKS, "count_operators.cpp": OPERATORS}
ITERATIONS = 20

FILES = {"jemalloc": "libjemalloc.so", "mimalloc": "libmimalloc.so",
         "tcmalloc": "libtcmalloc_minimal.so"}
ALLOCATORS = ["glibc", *FILES]
SETUPS = [("glibc", "default"), *((name, how) for name in FILES for how in ("preloaded", "linked"))]


def measure(source, *args, allocator="glibc", how="preloaded", iterations=ITERATIONS, flags=()):
    """Maps the benchmarks' names, without "Benchmark", to their results."""
    env = {}
    if allocator != "glibc" and how == "linked":
        flags = (*flags, "-Wl,--no-as-needed", need_library(FILES[allocator]))
    elif allocator != "glibc":
        env["LD_PRELOAD"] = need_library(FILES[allocator])
    library = compile_library(source, flags=flags)
    output = cbench(library, "-benchtime", f"{iterations}x", *args, env=env)
    return {r.name[len("Benchmark"):]: r for r in parse_results(output.stdout)}


def counts(results):
    return {name: (result["allocs/op"], result["B/op"]) for name, result in results.items()}


def expected_counts(source, allocator="glibc"):
    expected = {name: row[:2] for name, row in WORK[source].items()}
    if allocator == "mimalloc" and "ReallocZero" in expected:
        expected["ReallocZero"] = (2, 13)  # it returns a block, which makes it an allocation
    return expected


def owners(results):
    return {unit for result in results.values() for unit in result.values if "from-" in unit}


@pytest.mark.parametrize("source", WORK)
@pytest.mark.parametrize("allocator, how", SETUPS)
def test_every_hook_is_exact(source, allocator, how):
    results = measure(source, allocator=allocator, how=how)
    assert owners(results) == {f"from-{allocator}"}
    assert counts(results) == expected_counts(source, allocator)


@pytest.mark.parametrize("source", WORK)
@pytest.mark.parametrize("allocator", ALLOCATORS)
def test_every_hook_has_an_exact_peak(source, allocator):
    results = measure(source, "-metrics", "peak", allocator=allocator)
    assert counts(results) == expected_counts(source, allocator)
    expected = {name: row[2] for name, row in WORK[source].items()}
    if allocator == "jemalloc" and "Pvalloc" in expected:
        expected["Pvalloc"] *= ITERATIONS  # the fixture cannot free these
    assert {name: result["peak-heap-B"] for name, result in results.items()} == expected


@pytest.mark.parametrize("allocator", ALLOCATORS)
def test_peak_follows_blocks_to_their_free(allocator):
    results = measure("count_peak.c", "-metrics", "peak", allocator=allocator, iterations=5)
    assert {name: result["peak-heap-B"] for name, result in results.items()} == {
        "Overlap": 450, "Leak": 35, "Outside": 30, "Realloc": 9001, "Many": 60000,
        "OtherThread": 640}


def test_peak_starts_afresh_in_each_epoch():
    output = cbench(compile_library("count_peak.c"), "-bench", "Leak", "-metrics", "peak",
                    "-benchtime", "2ms", "-count", "3")
    results = parse_results(output.stdout)
    assert len(results) == 3
    assert [r["peak-heap-B"] for r in results] == [7 * r.iterations for r in results]


def valgrind_totals(program, names):
    report = run(need("valgrind"), "--undef-value-errors=no", program, *names).stderr
    found = re.search(r"total heap usage: ([\d,]+) allocs, [\d,]+ frees, ([\d,]+) bytes", report)
    return [int(number.replace(",", "")) for number in found.groups()]


@pytest.mark.parametrize("source", WORK)
def test_valgrind_counts_the_same(source):
    # Valgrind stops at pvalloc, and counts a realloc that fails.
    names = sorted(set(WORK[source]) - {"Pvalloc", "Failed"})
    program = compile_program(source, flags=["-DAS_PROGRAM", "-gdwarf-4"])
    idle, busy = valgrind_totals(program, []), valgrind_totals(program, names)
    ours = counts(measure(source))
    assert [sum(ours[name][i] for name in names) for i in (0, 1)] == [
        busy[0] - idle[0], busy[1] - idle[1]]


# mimalloc is left out: as Debian builds it, its new aborts where it should throw.
@pytest.mark.parametrize("allocator", ["glibc", "jemalloc", "tcmalloc"])
def test_a_failed_new_counts_only_its_exception(allocator):
    found = counts(measure("count_new_failure.cpp", allocator=allocator))
    allocs, size = exception = found["Throw"]
    assert allocs == 1
    assert [found[name] for name in ("BadAlloc", "AlignedBadAlloc", "Handler")] == [exception] * 3
    assert found["NewAfterBadAlloc"] == (2, size + 7)
    # libstdc++ builds its nothrow new on the one that throws.
    assert found["Nothrow"] == (exception if allocator == "glibc" else (0, 0))


@pytest.mark.parametrize("allocator", ["glibc", "jemalloc"])
def test_allocation_while_the_real_malloc_is_being_resolved(allocator):
    preload = [compile_library("count_dlsym.c")]
    preload += [need_library(FILES[allocator])] if allocator in FILES else []
    output = cbench(compile_library("count_hooks.c"), "-bench", "Realloc$", "-benchtime", "9x",
                    env={"LD_PRELOAD": " ".join(map(str, preload))})
    assert "early blocks handed back" in output.stderr
    [result] = parse_results(output.stdout)
    assert (result["allocs/op"], result["B/op"]) == HOOKS["Realloc"][:2]
    assert f"from-{allocator}" in result


@pytest.mark.parametrize("allocator", ALLOCATORS)
def test_short_threads_that_allocate_in_key_destructors(allocator):
    results = measure("count_scope.c", "-bench", "ShortThreads", allocator=allocator,
                      iterations=10000)
    assert counts(results) == {"ShortThreads": (4.5, 4 * 5 + 80 / 2)}


def test_fractions_are_not_truncated():
    output = cbench(compile_library("count_scope.c"), "-bench", "Fraction", "-benchtime", "60000x")
    assert re.findall(r"(\S+) B/op\s+(\S+) allocs/op", output.stdout) == [
        ("3.33", "0.333"), ("2.5", "0.25"), ("0.001", "0.0001")]


@pytest.mark.parametrize("benchtime", ["1x", "5ms"])
@pytest.mark.parametrize("metrics", [(), ("-metrics", "cpu,peak,faults")])
def test_only_the_running_loop_counts(benchtime, metrics):
    results = measure("count_scope.c", "-bench", "Paused|Harness|Parallel", "-cpu", "3",
                      "-benchtime", benchtime, *metrics)
    assert counts(results) == {"Paused": (2, 7), "Harness": (0, 0), "Parallel": (1, 24),
                               "ParallelNothing": (0, 0)}


MAPPED = r"""
#include <cbench.h>
#include <stdio.h>
#include <string.h>
CBENCH(Mapped, b)
{
    char line[4096];
    int shim = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        shim |= strstr(line, "libbenchalloc") != NULL;
    fclose(maps);
    while (cbench_loop(b)) {}
    cbench_report_metric(b, shim, "shim");
}
"""


def test_benchmem_false_runs_without_the_shim():
    assert measure(MAPPED)["Mapped"]["shim"] == 1
    result = measure(MAPPED, "-benchmem=false", "-metrics", "peak")["Mapped"]
    assert result["shim"] == 0
    assert set(result.values) == {"ns/op", "shim"}


@pytest.mark.parametrize("allocator, how", SETUPS[1:])
def test_benchmem_false_keeps_the_allocator(allocator, how):
    results = measure("count_hooks.c", "-benchmem=false", "-bench", "Calloc", allocator=allocator,
                      how=how)
    assert owners(results) == {f"from-{allocator}"}


def exports(path):
    listing = run(need("nm"), "-D", "--defined-only", "--extern-only", path).stdout
    return {line.split()[-1] for line in listing.splitlines()}


def test_the_shim_exports_only_its_hooks():
    hooks = """malloc calloc realloc reallocarray free posix_memalign aligned_alloc memalign valloc
               pvalloc strdup strndup dlopen dlmopen dlclose benchalloc_control_1 benchalloc_api_1
               _exit _Exit daemon fclose __register_atfork sigaction signal sysv_signal
               __sysv_signal execl execle execlp execv execve execveat execvp execvpe fexecve
               posix_spawn posix_spawnp system popen""".split()
    aligned, nothrow = ("", "St11align_val_t"), ("", "RKSt9nothrow_t")
    hooks += [f"_Zn{kind}m{a}{n}" for kind in "wa" for a in aligned for n in nothrow]
    hooks += [f"_Zd{kind}Pv{a}{n}" for kind in "la" for a in aligned for n in nothrow]
    hooks += [f"_Zd{kind}Pvm{a}" for kind in "la" for a in aligned]
    assert exports(SHIM) == set(hooks)


def test_the_worker_exports_nothing_of_its_own():
    assert {name for name in exports(BUILD / "cbench-worker") if "@GLIBC" not in name} == set()


@pytest.mark.parametrize("path", [SHIM, BUILD / "cbench-worker"], ids=["shim", "worker"])
def test_libc_is_the_only_dependency(path):
    listing = run(need("readelf"), "-d", path, env={"LC_ALL": "C"}).stdout
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", listing)
    assert [name for name in needed if not name.startswith("ld-linux")] == ["libc.so.6"]
