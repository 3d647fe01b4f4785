"""`cbench stat` against the real benchstat. STAT_SEEDS=FIRST:END runs other seeds."""

import csv
import os
import re

import pytest
from harness import benchstat, cbench
from stat_cases import Case

SEEDS = range(*map(int, os.environ.get("STAT_SEEDS", "0:150").split(":")))


def has_small_unequal_samples(output):
    """With ties, these are where benchstat's p is wrong."""
    return any(int(a) <= 25 and int(b) <= 25 for a, b in re.findall(r"n=(\d+)\+(\d+)", output))


def assert_same_csv(ours, theirs):
    """Only a geometric mean may differ, in its last digits: log and exp are not exact."""
    ours, theirs = ours.split("\n"), theirs.split("\n")
    assert len(ours) == len(theirs)
    for our_line, their_line in zip(ours, theirs):
        if not their_line.startswith("geomean,"):
            assert our_line == their_line
            continue
        our_cells, their_cells = csv.reader([our_line, their_line])
        assert len(our_cells) == len(their_cells)
        for a, b in zip(our_cells, their_cells):
            assert a == b or float(a) == pytest.approx(float(b), rel=1e-12, abs=0)


def without_own_messages(stderr):
    return re.sub(r"(?m)^cbench: .*no result is left.*\n", "", stderr)


def without_advice(stderr, tables):
    """The advice to join tables is right only if benchstat's headings name the keys too."""
    advice = re.search(r"(?m)^cbench: warning: .* to compare them, add -ignore (\S+)\n", stderr)
    if not advice:
        return stderr
    for key in advice[1].split(","):
        assert len(set(re.findall(rf"(?m)^{re.escape(key)}: .*", tables))) > 1
    return stderr.replace(advice[0], "", 1)


def with_right_references(stderr):
    """Beyond column Z, benchstat's cell references are 26 columns too far: BA for AA."""
    return re.sub(r"(?m)^[A-Z](?=[A-Z]\d+: )", lambda found: chr(ord(found[0]) - 1), stderr)


def test_intervals_at_every_small_size():
    lines = [f"BenchmarkN{n} 1 {(i + 1) ** 2} x\n" for n in range(1, 65) for i in range(n)]
    for level in ("0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7", "0.8", "0.9", "0.95", "0.98",
                  "0.99", "0.999", "0.9999", "0.99999", "0.999999"):
        args = ("-confidence", level, "-")
        assert (cbench("stat", *args, input="".join(lines)).stdout
                == benchstat(*args, input="".join(lines)).stdout)


@pytest.mark.parametrize("seed", SEEDS)
def test_same_output(seed):
    case = Case(seed, ties=seed % 2 == 1)
    sheet = benchstat("-format", "csv", *case.args)
    if case.ties and has_small_unequal_samples(sheet.stdout):
        case = Case(seed, ties=False)
        sheet = benchstat("-format", "csv", *case.args)
    text = benchstat(*case.args)
    status = 0 if text.stdout else 1

    ours = cbench("stat", *case.args, status=status)
    assert ours.stdout == text.stdout, case.args
    assert without_advice(without_own_messages(ours.stderr), text.stdout) == text.stderr

    ours = cbench("stat", "-format", "csv", *case.args, status=status)
    assert_same_csv(ours.stdout, sheet.stdout)
    assert (without_advice(without_own_messages(ours.stderr), text.stdout)
            == with_right_references(sheet.stderr))
