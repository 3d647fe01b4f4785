"""Skips, fatal errors and exceptions run C++ destructors, and leave the process sound."""

import re

import pytest

from harness import cbench, compile_library, parse_results

# The verdict on the first sub-benchmark, its last message, and the events up to its end.
CASES = {
    "Skip": ("SKIP", "skipping", "inner outer cleanup"),
    "FatalInLoop": ("FAIL", "failing", "inner outer"),
    "Rethrown": ("SKIP", "skipping", "inner handler outer"),
    "Swallowed": ("SKIP", "skipping", "inner handler outer handler handler outer"),
    "Translated": ("FAIL", "uncaught exception: translated", "inner outer"),
    "FatalAfterSkip": ("FAIL", "failing", "inner outer"),
    "FatalInHandler": ("FAIL", "caught", "outer"),
    "Throw": ("FAIL", "uncaught exception: thrown", "outer"),
    "ThrowInt": ("FAIL", "uncaught exception, not a std::exception", "outer"),
    "ThrowInCleanup": ("FAIL", "uncaught exception: thrown", "cleanup"),
    "ParallelFatal": ("FAIL", "failing", "inner inner outer"),
    "ParallelSkip": ("SKIP", "skipping", "inner inner outer"),
    "ParallelThrow": ("FAIL", "uncaught exception: thrown", "inner inner"),
    "ParallelExit": ("FAIL", "ended before its cbench_loop was false", "inner inner"),
    "SubInHandler": ("SKIP", "skipping", "inner"),
}


@pytest.fixture(scope="module", params=["g++", "clang++", "g++ -O0 -static-libstdc++"])
def library(request):
    compiler, *flags = request.param.split()
    return compile_library("leaving.cpp", compiler=compiler, flags=["-std=c++17", *flags])


@pytest.mark.parametrize("case", CASES)
def test_leaving(library, case):
    verdict, message, events = CASES[case]
    done = cbench(library, f"-bench=^Benchmark{case}$", "-benchtime=4x", "-cpu=2",
                  status=int(verdict == "FAIL"))
    assert re.search(rf"^--- {verdict}: Benchmark{case}/first\n(    .*\n)*    .*{message}\n(?! )",
                     done.stdout, re.M), done.stdout
    assert re.findall(r"^event (.*)", done.stderr, re.M) == events.split() + ["parent"]
    assert [r.name for r in parse_results(done.stdout)] == [f"Benchmark{case}/sibling"]


def test_without_exceptions_a_skip_still_leaves():
    library = compile_library("""
        #include <cbench.h>
        CBENCH(A, b) { cbench_skip(b, "first"); cbench_error(b, "second"); }
        """, cxx=True, flags=["-fno-exceptions"])
    assert cbench(library).stdout.endswith(": first\nPASS\n")
