"""-threshold: it fails on a regression, and whenever it could not have seen one."""

import pytest
from stat_files import around, samples, stat, stat_json, write

A = around("A", 100)


def gate(limits, *contents, status, flags=()):
    return stat("-threshold", limits, *flags, *write(*contents), status=status).stderr


def test_names_each_regression_and_no_other():
    old = A + around("B", 100) + around("C", 100) + around("D", 100)
    new = around("A", 110) + around("B", 104) + around("C", 50) + around("D", 2000)
    assert gate("5%", old, new, status=3) == (
        "cbench: regression: A sec/op in new: 100.0n to 110.0n, +10.00%; the limit is 5%\n"
        "cbench: regression: D sec/op in new: 100.0n to 2.000µ, +1900.00%; the limit is 5%\n")
    assert stat("old", "new").stderr == ""


@pytest.mark.parametrize("limits, unit, old, new, status", [
    ("5%", "ns/op", 100, 105, 0), ("5%", "ns/op", 100, 105.01, 3), ("0", "ns/op", 100, 100.01, 3),
    ("5%", "MB/s", 100, 90, 3), ("5%", "MB/s", 100, 200, 0), ("5%", "items/s", 100, 0, 3),
    ("5%", "allocs/op", 0, 1, 3), ("allocs/op=0", "allocs/op", 0, 1, 3),
    ("allocs/op=0", "allocs/op", 1, 0, 0), ("allocs/op=0", "allocs/op", 0, 0, 0),
    ("allocs/op=1", "allocs/op", 0, 1, 0), ("allocs/op=1", "allocs/op", 10, 12, 3),
    ("ns/op=5%", "ns/op", 100, 110, 3), ("sec/op=5%", "ns/op", 100, 110, 3),
    ("ns/op=10", "ns/op", 100, 110, 0), ("ns/op=10", "ns/op", 100, 111, 3),
    ("5%", "ns/op", 0, 1, 3), ("5%", "ns/op", 1, "Inf", 3),
    ("5%", "B/op", -100, -50, 3), ("5%", "B/op", -100, -200, 0),
    ("sec/op=20%,5%", "ns/op", 100, 110, 0),
])
def test_direction_and_size(limits, unit, old, new, status):
    said = gate(limits, samples("A", [old] * 6, unit), samples("A", [new] * 6, unit), status=status)
    assert said.startswith("cbench: regression: A ") if status else said == ""


@pytest.mark.parametrize("limits, unit, old, new, ending", [
    ("ns/op=20", "ns/op", 100, 200, "100.0n to 200.0n, +100.00%; the limit is 20n"),
    ("allocs/op=0", "allocs/op", 0, 1, "0.000 to 1.000; the limit is 0"),
    ("B/op=8", "B/op", -100, -50, "-100.0 to -50.00, +50.00%; the limit is 8")])
def test_how_a_regression_reads(limits, unit, old, new, ending):
    said = gate(limits, samples("A", [old] * 6, unit), samples("A", [new] * 6, unit), status=3)
    assert said.endswith(f" in new: {ending}\n")


def test_repeating_the_flag_adds_limits():
    old, new = (around("A", size) + around("A", 8, "B/op") for size in (100, 200))
    assert "A sec/op" in gate("sec/op=5%", old, new, flags=("-threshold", "B/op=0"), status=3)


def test_a_unit_line_gives_the_direction():
    old, new = around("A", 100, "score"), around("A", 50, "score")
    assert "A score" in gate("5%", "Unit score better=higher\n" + old, new, status=3)
    assert gate("5%", old, new + "Unit score better=lower\n", status=0) == ""


@pytest.mark.parametrize("unit, verdict", [
    *((unit, "better") for unit in ("B/ns", "MB/ms", "ops/µs", "B/cycle", "instructions/cycle")),
    *((unit, "worse") for unit in ("s/op", "µs/op", "ms/op", "bytes/op", "cycles/B", "ns/B")),
    *((unit, "changed") for unit in ("cpu-ns/s", "widgets")),
    ("cycles/s", "better"), ("ns/cycle", "worse")])
def test_what_a_rise_means(unit, verdict):
    report = stat_json(*write(around("A", 100, unit), around("A", 200, unit)))
    assert report["comparisons"][0]["verdict"] == verdict


def test_a_misspelt_direction_is_warned_of():
    old, new = around("A", 100, "errors/s"), around("A", 200, "errors/s")
    said = gate("5%", "Unit errors/s better=Lower\n" + old, new, status=0)
    assert 'old:1: better must be higher or lower, not "Lower"' in said


def test_one_sample_is_enough_for_an_exact_unit():
    old, new = (samples("A", [size], "text-B") for size in (100, 110))
    assert "A text-B" in gate("5%", "Unit text-B assume=exact\n" + old, new, status=3)


def test_every_column_is_judged():
    assert "A sec/op in third" in gate("5%", A, A, around("A", 200), status=3)


def test_columns_from_one_file():
    text = around("A/v=1", 100) + around("A/v=2", 200)
    assert "A sec/op in 2" in gate("5%", text, flags=("-col", "/v"), status=3)


CANNOT_JUDGE = {
    "three samples": ("5%", [around("A", 100, count=3)] * 2, "A sec/op in new has too few samples"),
    "three equal samples": ("0", [samples("A", [n] * 3, "allocs/op") for n in (0, 1)], "too few"),
    "one against many": ("5%", [around("A", 100, count=61), samples("A", [900])], "too few"),
    "one file": ("5%", [A], "not two columns"),
    "nothing in common": ("5%", [A, around("B", 100)], "no gated benchmark in common"),
    "another CPU count": ("5%", [around("A-8", 1), around("A-4", 1)], "in common"),
    "another machine": ("5%", ["cpu: x\n" + A, "cpu: y\n" + A], "try -ignore cpu"),
    "one package moved": ("5%", [f"pkg: a\n{A}pkg: {p}\n{A}" for p in "bc"],
                          "A [b] sec/op in new is missing"),
    "vanished": ("5%", [A + around("B", 1), A], "B sec/op in new is missing"),
    "vanished from the third": ("5%", [A + around("B", 1)] * 2 + [A], "in third is missing"),
    "lost its unit": ("5%", [A + around("A", 8, "B/op"), A], "A B/op in new is missing"),
    "became NaN": ("5%", [A + around("B", 1), A + samples("B", ["NaN"] * 7)], "B sec/op in new"),
    "failed": ("5%", [A, A + "--- FAIL: BenchmarkB\nFAIL\n"], "new:8: BenchmarkB failed"),
    "failed on its line": ("5%", [A, A + "BenchmarkB-8 \t--- FAIL: BenchmarkB-8\n"], "B-8 failed"),
    "failed in the baseline": ("5%", [A + "--- FAIL: BenchmarkB\n", A], "old:8: BenchmarkB failed"),
    "the run failed": ("5%", [A, A + "exit status 2\nFAIL\tpkg\t1s\n"], "new:9: the run failed"),
    "a misspelt unit": ("5%,alloc/op=0", [A, A], "no result has the unit alloc/op"),
    "a named unit without direction": ("5%,x=1%", [A + around("A", 1, "x")] * 2, "Unit x better="),
    "only units without direction": ("5%", [around("A", 1, "x")] * 2, "no gated benchmark"),
}


@pytest.mark.parametrize("case", CANNOT_JUDGE)
def test_fails_when_it_cannot_judge(case):
    limits, contents, cause = CANNOT_JUDGE[case]
    lines = gate(limits, *contents, status=1).splitlines()
    assert [line for line in lines if line.startswith("cbench: cannot judge: ") and cause in line]


def test_a_file_that_the_filter_empties_is_not_passed_over():
    said = gate("5%", A, around("B", 1), A, flags=("-filter", ".name:A"), status=1)
    assert "cannot judge: new: no result is left" in said


def test_an_alpha_that_no_sample_can_reach():
    assert "too few" in gate("5%", A, around("A", 200), flags=("-alpha", "1e-9"), status=1)


def test_a_bad_line_fails_it_too():
    assert "new:8: " in gate("5%", A, A + "BenchmarkA 1 9,5 ns/op\n", status=1)


def test_a_regression_outranks_the_rest():
    said = gate("5%", A + around("B", 1), around("A", 200), status=3)
    assert "regression: A" in said and "cannot judge: B" in said


def test_what_it_passes_with_a_warning():
    noisy = samples("A", [50, 60, 70, 150, 160, 170, 180])
    assert "warning: A sec/op in new may be worse" in gate("5%", A, noisy, status=0)
    assert "warning: x is not gated" in gate("5%", *[A + around("A", 1, "x")] * 2, status=0)
    assert "warning: old:8: the run failed" in stat(*write(A + "FAIL\n")).stderr


def test_new_benchmarks_and_other_units_pass():
    new = A + around("B", 1) + around("A", 99, "B/op")
    assert gate("sec/op=5%", A + around("A", 1, "B/op"), new, status=0) == ""


@pytest.mark.parametrize("limits", ["", "5", "0.05", "-5%", "5%%", "=5%", "B/op=", "NaN%", "Inf%",
                                    "2,5%", "sec/op=5", "sec/op=0.05"])
def test_refuses_a_doubtful_limit(limits):
    assert "-threshold" in gate(limits, A, A, status=2)
