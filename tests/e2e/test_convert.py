"""`cbench convert` as a command: detection, names, joining, and foreign inputs to `stat`."""

import csv
import select
import subprocess

import pytest

from convert_files import DATA, GOOD, TREE, bench_lines, convert, google, rows
from harness import (CBENCH, benchstat, benchstat_rows, cbench, compile_library, finish, need,
                     parse_config, parse_results, run, start)

GO = "goos: plan9\npkg: p\ncpu: Z80\nnote: kept\nBenchmarkSum/size=64-4 10 1234.5678 ns/op\n"


@pytest.mark.parametrize("path", [*GOOD, "criterion/tree"])
def test_benchstat_reads_every_line(path, tmp_path):
    text = convert(DATA / path).stdout
    results = parse_results(text)
    assert len(results) == len(text.splitlines()), "no line claims a machine"
    # With a name to each line, the table shows each line's own value.
    lines = (line.replace("Benchmark", f"BenchmarkL{i}/", 1)
             for i, line in enumerate(text.splitlines(True)))
    (tmp_path / "out").write_text("".join(lines))
    done = benchstat("-format", "csv", "-filter", ".unit:ns/op", tmp_path / "out")
    assert f"{tmp_path}/out:" not in done.stderr
    shown = [float(row[1]) * 1e9 for row in csv.reader(done.stdout.splitlines())
             if row and row[0].startswith("L")]
    assert shown == pytest.approx([result["ns/op"] for result in results], 1e-12)


@pytest.mark.parametrize("path", [*GOOD, "criterion/tree"])
def test_stat_reads_the_same_directly(path):
    direct = cbench("stat", "-format", "csv", f"x={DATA / path}")
    piped = cbench("stat", "-format", "csv", "x=-", input=convert(DATA / path).stdout)
    assert direct.stdout == piped.stdout and "sec/op" in direct.stdout


def test_three_languages_join_go_and_cbench(tmp_path):
    (tmp_path / "go.mod").write_text("module sums\n")
    (tmp_path / "sum_test.go").write_text("""package sums
        import "testing"
        func BenchmarkSum(b *testing.B) {
            b.Run("size=64/lang=go", func(b *testing.B) { for i := 0; i < b.N; i++ {} })
        }""")
    library = compile_library("""#include <cbench.h>
        static void sum(cbench_t *b, void *arg) { while (cbench_loop(b)) cbench_keep(arg); }
        CBENCH(Sum, b) { cbench_run(b, sum, 0, "size=64/lang=c"); }""")
    brief = ("-bench", ".", "-benchtime", "100x", "-cpu", "2")
    files = {lang: tmp_path / lang for lang in ("go", "c", "rust", "cpp", "catch")}
    files["go"].write_text(run(need("go"), "test", *brief, cwd=tmp_path, timeout=300).stdout)
    files["c"].write_text(cbench(library, *brief, "-pkg", "sums").stdout)
    for lang, path in [("rust", TREE), ("cpp", DATA / "google-new/plain.json"),
                       ("catch", DATA / "catch2-new/plain.xml")]:
        files[lang].write_text(
            convert("-like", files["go"], "-cpu", 2, "-set", f"lang={lang}", path).stdout)

    table = benchstat_rows("-col", "/lang", "-filter", "/size:64 .unit:ns/op", *files.values())
    assert [[cell for cell in row if cell] for row in table if "go" in row] == [list(files)]
    row, = (row for row in table if row and row[0].startswith("Sum"))
    units, = (row for row in table if "sec/op" in row)
    assert row[0] == "Sum/size=64-2"
    assert [float(cell) > 0 for cell, unit in zip(row, units) if unit == "sec/op"] == [True] * 5


def test_labels(tmp_path):
    (tmp_path / "go").write_text(GO)
    done = convert("-like", tmp_path / "go", "-pkg", "q", "-set", "goarch=z", "-set", "cc=gcc-12",
                   input=bench_lines("a"))
    assert parse_config(done.stdout) == dict(goos="plan9", goarch="z", pkg="q", cpu="Z80")
    assert parse_results(done.stdout)[0].full_name == "BenchmarkA/cc=gcc_12"
    assert "only with -cpu 4" in done.stderr


def test_go_results_pass_through_and_keep_their_machine(tmp_path):
    (tmp_path / "go").write_text("Unit x better=lower\n" + GO)
    text = convert("-set", "lang=go", "-set", "size=1", tmp_path / "go", "-",
                   input=bench_lines("a")).stdout
    first, second = parse_results(text)
    assert (first.full_name, first["ns/op"]) == ("BenchmarkSum/size=64/lang=go-4", 1234.5678)
    assert second.full_name == "BenchmarkA/lang=go/size=1"
    assert text.startswith("Unit x better=lower\ngoos: plan9\n") and "\ncpu:\n" in text


def test_names_are_valid_and_distinct():
    names = {"a b": "A_b", "a_b": "A_b#01", "A_b": "A_b#02", "sha-256": "Sha_256",
             "sha_256": "Sha_256#01", "m::f": "M/f", "été": "_été", "Vec<u8, A>": "Vec<u8,_A>",
             "x/-1": "X/neg1", "x/1": "X/1", "BenchmarkGo": "Go"}
    assert list(rows(input=bench_lines(*names))) == list(names.values())


@pytest.mark.parametrize("cpu, name", [(1, "BenchmarkSha_256"), (8, "BenchmarkSha-256-8")])
def test_cpu_suffix(cpu, name):
    assert convert("-cpu", cpu, input=bench_lines("sha-256")).stdout.split()[0] == name


@pytest.mark.parametrize("path", GOOD)
def test_saved_forms_read_the_same(path, tmp_path):
    text, clean = (DATA / path).read_text(), convert(DATA / path).stdout
    forms = [text.replace("\n", "\r\n").encode(), text.encode("utf-8-sig"), text.encode("utf-16"),
             text.encode("utf-16-be"), b"make: Entering directory\n" + text.encode()]
    for form in forms:
        (tmp_path / "saved").write_bytes(form)
        assert convert(tmp_path / "saved").stdout == clean


@pytest.mark.parametrize("path", GOOD)
def test_appended_runs_pool(path):
    once, twice = rows(DATA / path), rows(input=2 * (DATA / path).read_text())
    assert twice.keys() == once.keys()
    assert all(len(twice[name]) == 2 * len(once[name]) for name in once)


@pytest.mark.parametrize("path", GOOD)
def test_truncated_file_is_named_and_the_others_are_converted(path, tmp_path):
    text = (DATA / path).read_text()
    (tmp_path / "cut").write_text(text.rstrip()[:-5] if "bencher" in path else
                                  text[:len(text) * 2 // 3])
    done = convert(tmp_path / "cut", "-", input=bench_lines("last"), status=1)
    assert f"cbench: {tmp_path}/cut:" in done.stderr and "cut off" in done.stderr
    assert parse_results(done.stdout)[-1].name == "BenchmarkLast"


@pytest.mark.parametrize("flags, text, cause", [
    ((), "", "no benchmark results"), ((), '{"name": "x"}', "no benchmark results"),
    ((), '<?xml version="1.0"?><testsuites/>', "this XML is not Catch2's"),
    ((), '{"results": 1}', "not hyperfine's"),
    (("-from", "gbench"), "\n[1 2]", "bad JSON in line 2"),
    (("-from", "hyperfine"), google({}), "not hyperfine's"),
    (("-from", "go"), bench_lines("a"), "no benchmark results"),
    (("-from", "criterion"), "{}", "Criterion's results are a folder")])
def test_foreign_file(flags, text, cause):
    assert f"cbench: -: {cause}" in convert(*flags, input=text, status=1).stderr


def test_from_reads_what_detection_misses():
    assert list(rows("-from", "gbench", input='{"mine": 1, ' + google({})[1:])) == ["A"]


@pytest.mark.parametrize("flags", [("-from", "jmh"), ("-set", "lang"), ("-set", "a=b/c"),
                                   ("-cpu", "0"), ("-epochs", "-1")])
def test_wrong_usage(flags):
    assert flags[0] in convert(*flags, TREE, status=2).stderr


@pytest.mark.parametrize("entry", [dict(error_occurred=True), dict(skipped=True)])
def test_failed_and_skipped_rows_reach_the_gate(entry, tmp_path):
    (tmp_path / "old").write_text(google(*[{}] * 6))
    (tmp_path / "new").write_text(google(*[{}] * 6, dict(name="B", **entry)))
    saved = convert(tmp_path / "new", status=int("error_occurred" in entry)).stdout
    (tmp_path / "saved").write_text(saved)
    cbench("stat", "-threshold", "5%", tmp_path / "old", tmp_path / "old")
    for name in ("new", "saved"):
        done = cbench("stat", "-threshold", "5%", tmp_path / "old", tmp_path / name, status=1)
        assert "BenchmarkB failed" in done.stderr


@pytest.mark.parametrize("line", ["BenchmarkA 1 5 ns/op\n", bench_lines("a")])
def test_lines_come_out_while_the_pipe_is_open(line):
    process = start(CBENCH, "convert", stdin=subprocess.PIPE)
    process.stdin.write(line * 4)
    process.stdin.flush()
    ready = select.select([process.stdout], [], [], 30)[0]
    assert len(parse_results(finish(process).stdout)) == 4 and ready
