"""The example library through cbench, and the result through Go's benchstat."""

import re
import shutil

import pytest

from harness import TESTDATA, benchstat, cbench, need_built, parse_results, results_by_name

VARINTS = "BenchmarkDecodeVarints/samples=2000/lang=c"
SMALL = "BenchmarkDecodeRemoteWrite2/samples=200/lang=c"
LARGE = "BenchmarkDecodeRemoteWrite2/samples=2000/lang=c"
SMALL_ARENA, LARGE_ARENA = SMALL + "-arena", LARGE + "-arena"
INPUTS = {VARINTS: "varints_2000.bin", SMALL: "remote_write_200.snappy",
          LARGE: "remote_write_2000.snappy", SMALL_ARENA: "remote_write_200.snappy",
          LARGE_ARENA: "remote_write_2000.snappy"}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    """A run of a copy of the library, far from the repository and its fixtures."""
    folder = tmp_path_factory.mktemp("elsewhere")
    shutil.copy(need_built("libdecode_bench.so"), folder)
    return cbench("./libdecode_bench.so", "-bench", ".", "-count", "6", "-benchtime", "20x",
                  cwd=folder)


def test_six_results_each_in_source_order(output):
    names = [result.name for result in parse_results(output.stdout)]
    assert names == [name for name in [VARINTS, SMALL, SMALL_ARENA, LARGE, LARGE_ARENA]
                     for _ in range(6)]
    assert output.stdout.endswith("PASS\n")


def test_throughput_is_over_the_size_of_the_file(output):
    for result in parse_results(output.stdout):
        size = (TESTDATA / "decode" / INPUTS[result.name]).stat().st_size
        expected = size * 1000 / result["ns/op"]
        assert result["MB/s"] == pytest.approx(expected, rel=0.001, abs=0.01)


def test_varints_do_not_allocate(output):
    results = results_by_name(output.stdout)[VARINTS]
    assert {(r["B/op"], r["allocs/op"]) for r in results} == {(0, 0)}


@pytest.mark.parametrize("name, series", [(SMALL, 200), (LARGE, 2000)])
def test_request_allocations_are_the_same_in_every_epoch(output, name, series):
    counts = {(r["B/op"], r["allocs/op"]) for r in results_by_name(output.stdout)[name]}
    assert len(counts) == 1
    size, allocations = counts.pop()
    # At the least: a series, its labels, its metadata, and a sample or histogram.
    assert size > allocations > 4 * series


@pytest.mark.parametrize("name, raw_bytes", [(SMALL_ARENA, 23971), (LARGE_ARENA, 246523)])
def test_the_arena_is_allocated_anew_in_one_piece(output, name, raw_bytes):
    counts = {(r["B/op"], r["allocs/op"]) for r in results_by_name(output.stdout)[name]}
    assert len(counts) == 1
    size, allocations = counts.pop()
    assert allocations == 1
    assert size > raw_bytes


def test_benchstat_reads_every_row_and_unit(output, tmp_path):
    (tmp_path / "new.txt").write_text(output.stdout)
    table = benchstat("new.txt")
    assert table.stderr == ""
    assert "need >=" not in table.stdout
    for unit in ["sec/op", "B/s", "B/op", "allocs/op"]:
        assert unit in table.stdout
    rows = [re.sub(r"-\d+$", "", word) for word in table.stdout.split()]
    for name in INPUTS:
        assert rows.count(name.removeprefix("Benchmark")) == 4
