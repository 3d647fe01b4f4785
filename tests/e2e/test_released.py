"""What was built or stored with an earlier release works with this one."""

import json
import re
import shutil
from pathlib import Path

import pytest

from harness import TESTDATA, cbench, compile_library, compile_program, parse_results
from shim import shim_run


@pytest.fixture(params=sorted(path.name for path in (TESTDATA / "released").glob("[0-9]*")))
def release(request):
    """Copies its files here. The flags returned put its headers before today's."""
    for path in (TESTDATA / "released" / request.param).iterdir():
        shutil.copy(path, path.name.removesuffix(".frozen"))
    return [f"-include{Path('cbench.h').resolve()}"]


def holds(now, then):
    """Whether `now` has all that `then` had. Objects may gain keys, and sentences may change."""
    if isinstance(then, dict):
        return all(key in now and (key in ("notes", "warnings") or holds(now[key], value))
                   for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then) if isinstance(then, float) else then)


@pytest.mark.parametrize("cxx", [False, True])
def test_a_library_built_with_its_header_runs(release, cxx):
    library = compile_library(Path("whole_api.c").read_text(), flags=release, cxx=cxx)
    calls, *subs = parse_results(cbench(library, "-benchtime=5x").stdout)
    assert (calls.iterations, calls["things"], calls["allocs/op"]) == (5, 1.5, 0)
    assert calls["MB/s"] == pytest.approx(8000 / calls["ns/op"], rel=0.02, abs=0.01)
    assert [sub.name.split("/")[1] for sub in subs] == ["serial", "parallel=1"] + [
        "lambda=1", "both"] * cxx


def test_its_benchmark_prints_the_same_but_for_times(release):
    def timeless(text):
        kept = re.findall(r"^(?:Benchmark|Unit|# fixture|--- SKIP|PASS).*", text, re.M)
        return [re.sub(r"\S+ (ns/op|MB/s)", r"\1", line).split() for line in kept]
    library = compile_library(Path("stored_bench.c").resolve(), flags=release)
    now = cbench(library, "-count=6", "-benchtime=4000x", "-cpu=1,2").stdout
    assert timeless(now) == timeless(Path("results.txt").read_text())
    assert len(parse_results(now)) == 24


@pytest.mark.unsanitized
def test_a_program_built_with_its_header_reads_counts(release):
    program = compile_program("shim_header.c", flags=[f"-include{Path('benchalloc.h').resolve()}"])
    said = shim_run(program, MEMPROFILE="heap.pb.gz").stdout
    assert "counted=1 before=0 allocs=2 bytes=123 frees=1 named=1" in said


@pytest.mark.parametrize("name, flags", [
    ("results", ["-col=/size", "-row=.name,/gomaxprocs"]), ("epochs", ["-col=side"])])
def test_its_results_read_the_same(release, name, flags):
    done = cbench("stat", "-format=json", *flags, f"{name}.txt")
    then = json.loads(Path(f"{name}.json").read_text())
    assert len(then["comparisons"]) >= 6 and done.stderr == ""
    assert holds(json.loads(done.stdout), then)


def test_ab_keeps_its_json_keys(release):
    library = compile_library(Path("stored_bench.c").resolve(), flags=release)
    now = json.loads(cbench("ab", library, library, "-bench=Allocate", "-cpu=1", "-benchtime=4x",
                            "-format=json").stdout)
    then = json.loads(Path("ab.json").read_text())
    assert set(now) >= set(then)
    assert set(now["comparisons"][0]) >= set(then["comparisons"][0])


def test_its_profiles_open_in_a_report(release):
    page = cbench("report", "results.txt", "-profile=mem.pb.gz", "-profile=cpu.pb.gz", "-o=p.html")
    assert page.stderr == ""
    text = Path("p.html").read_text()
    assert "zeros" in text and "make" in text and "_int_free" in text
    assert "3.97 MiB" in text  # 1,000 blocks of 64 bytes, and 1,000 of 4,096
