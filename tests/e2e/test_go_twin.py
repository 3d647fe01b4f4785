"""cbench and `go test -bench` print the same bytes for the same suite and flags."""

import random
import re
import shutil

import pytest

from harness import FIXTURES, cbench, compile_library, need, parse_results, run

PATTERNS = [
    "Leaf", "leaf", "(?i)leaf", "^Leaf", "^BenchmarkLeaf$", "Leaf-2", "Leaf/x", "Leaf|Units", "/x",
    "Tree/", "Tree//x", "Tree/x|Leaf", "Tree/(x|left)", "Tree/left/y=1/z=2", "Tree/./y/z/deeper",
    "Tree/left/x|Tree/right", "Tree/x/y|Tree", "Tree/[/x]", r"Tree/left\/x", "Tree/(left/x)",
    "Names/a b", "Names/^a$", "Names/#01", "Names/^#", r"Names/\(x\|y", "Names/^n.$",
    r"Names/\\x01", r"Numbers/^\d$", r"Names/\ba\b", r"Names/^\pL+$", "Names/[[:digit:]]{3}",
    "Names/dir/^$", "Leaf|", "Nothing",
]


@pytest.fixture(scope="module")
def compare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twin")
    shutil.copy(FIXTURES / "twin_test.go", folder)
    (folder / "go.mod").write_text("module twin\n")
    run(need("go"), "test", "-c", "-vet=off", "-o", "twin.test", cwd=folder, timeout=300)
    library = compile_library("twin.c")

    def both(*flags):
        flags = ["-test." + flag for flag in ("benchmem", "benchtime=3x", "run=^$", *flags)]
        # Go has no counterpart to these three comments.
        ours = re.sub(r"(?m)^# (kernel|compiler|libraries): .*\n", "",
                      cbench(library, "-pkg=twin", *flags).stdout)
        # Nor to this one, which the twin's empty loops may draw.
        ours = re.sub(r"(?m)^# warning: .* is as quick as an empty loop.*\n", "", ours)
        theirs = run(folder / "twin.test", *flags, env={"GOMAXPROCS": None}).stdout
        # Go leaves out the header when nothing is measured.
        if parse_results(ours):
            assert ours == theirs, flags
        else:
            assert [line for line in ours.splitlines() if ": " not in line] == [
                line for line in theirs.splitlines() if ": " not in line], flags
        return ours
    return both


@pytest.mark.parametrize("flags", [[], ["cpu=1"], ["cpu=1, 16,,2", "count=2"], ["v"]], ids=str)
def test_whole_suite(compare, flags):
    assert len(parse_results(compare("bench=.", *flags))) >= 48


@pytest.mark.parametrize("pattern", PATTERNS)
def test_pattern(compare, pattern):
    compare(f"bench={pattern}")
    compare("bench=.", f"skip={pattern}")


def test_random_pairs_of_patterns(compare):
    rng = random.Random(1)
    outputs = {compare("bench=" + "|".join(rng.sample(PATTERNS, 3)),
                       "skip=" + "|".join(rng.sample(PATTERNS, 2))) for _ in range(30)}
    assert len(outputs) > 10


def test_list(compare):
    assert compare("list=e$|Nu", "bench=Leaf") == "BenchmarkTree\nBenchmarkNumbers\n"
