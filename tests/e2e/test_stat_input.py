"""What `cbench stat` reads, what it reports, and what it refuses."""

import json
from pathlib import Path

import pytest
from harness import benchstat, need, run
from stat_files import around, cells, samples, stat, write

CLEAN = """\
goos: linux
pkg: example.com/é
Unit B/op assume=exact
BenchmarkA
BenchmarkA-8   \t    1000\t      12.5 ns/op\t      64 B/op
--- BENCH: BenchmarkA-8
    a_test.go:5: seen
        note: only a log
        BenchmarkQuoted 1 2 ns/op
BenchmarkA-8   \t    1000\t      13.5 ns/op\t      64 B/op
pkg: other
Benchmark𝄞/n=1-8\t    1000\t      99 ns/op\t      32 B/op
"""


def each_line(before, after=""):
    return "".join(before + line + after + "\n" for line in CLEAN.splitlines())


SAVED_FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "powershell": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "colour": each_line("\033[1;32m", "\033[0m\033[K").replace("ns/op", "\033[2mns/op\033(B"),
    "github": each_line("2026-01-02T03:04:05.6789012Z "),
    "gh run view": each_line("bench\tRun the benchmarks\t2026-01-02T03:04:05.6789012Z "),
    "gitlab": each_line("2026-01-02T03:04:05.678901Z 01O "),
    "jenkins": each_line("[2026-01-02T03:04:05.678Z] "),
    "clock": each_line("03:04:05 "),
    "indented": each_line("    "),
    "indented by a tab": each_line("\t"),
    "indented but for the first line": each_line("  ").lstrip(),
    "fenced": f"```\n{CLEAN}```\n",
    "padded": each_line("", "  "),
    "no last newline": CLEAN.rstrip(),
    "tabs expanded": CLEAN.expandtabs(),
    "all at once": each_line("[03:04:05]   \033[1m", "\033[0m\r").rstrip().encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_read_as_the_clean_file(form):
    write(CLEAN, SAVED_FORMS[form])
    saved = stat("a=old", "b=new")
    assert (saved.stdout, saved.stderr) == (stat("a=old", "b=old").stdout, "")


def test_the_clean_file_reads_as_in_benchstat():
    assert stat(*write(CLEAN)).stdout == benchstat("old").stdout


@pytest.mark.parametrize("line, cause", [
    ("BenchmarkA 10 12,5 ns/op\n", '"12,5": invalid syntax; write numbers with a decimal point'),
    ("BenchmarkA 1,000 12 ns/op\n", 'iteration count "1,000"'),
    ("BenchmarkA 99999999999999999999 1 ns/op\n", "value out of range"),
    ("BenchmarkA 10 1e999 ns/op\n", "value out of range"),
    ("BenchmarkA 10 1 234 567 ns/op\n", "where a unit belongs"),
    ("BenchmarkA   \t\n", "missing iteration count"),
    ("BenchmarkA 10\n", "missing measurements"),
    ("BenchmarkA 10 12\n", "missing units"),
    ("BenchmarkA 10 12 ns/o\n", "cut off"),
    ("BenchmarkA 10 12 ns/op 3 Bgoos: linux\n", "invalid syntax"),
    ("BenchmarkA 10 1\0\0\0\n", "NUL bytes"),
    ('{"Time":"2026-01-02T03:04:05Z","Action":"out\n', "cut off"),
    ("Unit x better=lower =\n", "expected key=value"),
    ("Unit x better=lower better=higher\n", "already set to lower"),
])
def test_a_bad_line_is_reported_and_the_rest_is_read(line, cause):
    good = samples("A", [5], "B/op")
    write(good + line + good)
    said, = stat("old", status=1).stderr.splitlines()
    assert said.startswith("cbench: old:2: ") and cause in said
    assert cells("old", status=1) == {("A", "B/op"): (2, 5)}


@pytest.mark.parametrize("space", [" ", "\u00a0"])
def test_a_last_line_cut_anywhere_is_reported(space):
    line = f"BenchmarkA-8  \t 100\t 12.5 ns/op\t 64 B/op\t 3{space}things\n"
    for length in range(len("Benchmark"), len(line) - 1):
        said = stat("-", input=line + line[:length], status=1).stderr
        assert said.startswith("cbench: -:2: ") and "cut off" in said, line[:length]


@pytest.mark.parametrize("line", ["app_1  | BenchmarkA 1 2 ns/op", "  BenchmarkA 1 2 ns/op"])
def test_a_result_behind_other_text_gets_a_warning(line):
    said = stat(*write(around("A", 1) + line + "\n")).stderr
    assert said.startswith("cbench: warning: old:8: this result is ignored")


def test_other_programs_talk_is_no_error():
    talk = "Benchmarking the codec\nBenchmark 1: sleep 1\nBenchmarks done\n"
    assert stat(*write(talk + around("A", 1))).stderr == ""


def test_a_flood_of_bad_lines_is_cut_short():
    said = stat(*write(around("A", 1) + "BenchmarkA 1\n" * 150), status=1).stderr.splitlines()
    assert (len(said), said[-1]) == (101, "cbench: old: and 50 more such lines")


@pytest.mark.parametrize("content", ["", "\ufeff", "goos: linux\nPASS\n", b"\x1f\x8b\x08\0\0\0"])
def test_a_file_without_results_is_an_error(content):
    assert "new: no benchmark results" in stat(*write(CLEAN, content), status=1).stderr


def test_files_that_cannot_be_read():
    said = stat("absent", ".", *write(CLEAN), status=1).stderr
    assert said == "cbench: absent: No such file or directory\ncbench: .: Is a directory\n"


def test_stdin_and_labels():
    write(CLEAN)
    Path("n=1.txt").write_text(CLEAN)
    assert stat("a=-", "b=n=1.txt", input=CLEAN).stdout == stat("a=old", "b=old").stdout
    assert stat("n=1.txt").stdout.splitlines()[2].split() == ["│", "n=1.txt", "│"]


def test_benchmarks_that_take_turns_or_share_a_prefix():
    turn = ("BenchmarkA 1 1 x 2 y\nBenchmarkAB 1 3 x 4 y\nBenchmarkA 1 1 x\nBenchmarkA 1 5 xy\n"
            "BenchmarkA 1 2 y 1 x\n")
    assert cells(*write(turn * 3)) == {("A", "x"): (9, 1), ("A", "y"): (6, 2), ("A", "xy"): (3, 5),
                                       ("AB", "x"): (3, 3), ("AB", "y"): (3, 4)}


GO_BENCHMARKS = """package p
import "testing"
func BenchmarkGood(b *testing.B) { b.Log("note: x"); b.ReportMetric(7, "things/op") }
func BenchmarkOuter(b *testing.B) { b.Run("n=é", func(b *testing.B) {}) }
func BenchmarkBad(b *testing.B) { b.Fatal("no") }
"""


def test_go_test_json():
    Path("go.mod").write_text("module example.com/p\n")
    Path("p_test.go").write_text(GO_BENCHMARKS)
    stream = run(need("go"), "test", "-json", "-vet=off", "-bench=.", "-benchtime=9x", "-count=4",
                 "-cpu=2", status=1, timeout=300).stdout
    write(stream, "".join(json.loads(line).get("Output", "") for line in stream.splitlines()))
    assert stat("x=old").stdout == benchstat("x=new").stdout
    assert cells("old")["Good-2", "things/op"] == (4, 7)
    assert "BenchmarkBad" in stat("-threshold", "5%", "old", "old", status=1).stderr


def test_interleaved_packages_in_json():
    events = [("a", "pkg: a\n"), ("b", "pkg: b\n"), ("a", "BenchmarkA \t"), ("b", "BenchmarkB \t"),
              ("a", "1 2 x\n"), ("b", "1 3 x\n")]
    write("".join(json.dumps({"Action": "output", "Package": package, "Output": output}) + "\n"
                  for package, output in events),
          "pkg: a\nBenchmarkA 1 2 x\npkg: b\nBenchmarkB 1 3 x\n")
    assert stat("x=old").stdout == stat("x=new").stdout


def test_the_longest_line():
    line = "Benchmark" + "A" * (2**20 - 15) + " 1 2 x"
    assert list(cells(*write(line + "\r\n")).values()) == [(1, 2)]
    assert "old: line 2 is longer than 1 MiB" in stat(*write(f"\n{line}x\n"), status=1).stderr
    assert "line 1 is longer than 1 MiB" in stat("/dev/zero", status=1).stderr
    event = json.dumps({"Action": "output", "Output": "x" * 600_000}) + "\n"
    assert "line 2 completes a line longer" in stat(*write(event * 2), status=1).stderr


@pytest.mark.parametrize("setting", ["k{0}: v\n", "k{0}: v\nk{0}:\n"])
def test_the_most_configuration_keys(setting):
    def keys(count):
        return write("".join(map(setting.format, range(count))) + samples("A", [2], "x"))

    assert cells(*keys(1024)) == {("A", "x"): (1, 2)}
    assert "more than 1024 configuration keys" in stat(*keys(1025), status=1).stderr


def test_the_deepest_filter():
    write(CLEAN)
    assert stat("-filter", "(" * 200 + "*" + ")" * 200, "old").stdout == stat("old").stdout
    for text in ("(" * 201 + "*" + ")" * 201, "(" * 100_000, "-" * 100_000):
        assert "nested more than 200 deep" in stat("-filter", text, "old", status=2).stderr


def test_a_regexp_that_defeats_backtracking_still_matches():
    name = "a" * 40 + "c"
    write(samples(name, [2], "x") + samples(name + "d", [2], "x"))
    assert list(cells("-filter", ".name:/^(a+)+b|c$/", "old")) == [(name, "x")]


@pytest.mark.parametrize("flag, text, cause", [
    ("-filter", "Enc", "expected key:value"), ("-filter", "a:/(/", "closing /"),
    ("-filter", "a:/*/", "invalid regexp"), ("-filter", 'a:"b', "end quote"),
    ("-filter", "(a:b", "missing )"), ("-filter", ".config:x", "only allowed in projections"),
    ("-row", ".unit", "only allowed in filters"), ("-col", "a@b", "expected alpha, num"),
    ("-table", ".config@(a)", "not allowed"), ("-ignore", "a,", "expected a key"),
    ("-alpha", "5", "from 0 to 1"), ("-confidence", "NaN", "from 0 to 1"),
    ("-format", "html", "text, csv, markdown or json"),
])
def test_bad_flags(flag, text, cause):
    said = stat(flag, text, *write(CLEAN), status=2).stderr
    assert flag in said and cause in said


def test_nothing_to_show():
    assert "no result file" in stat(status=2).stderr
    assert "no result is left" in stat("-filter", ".name:Z", *write(CLEAN), status=1).stderr
    assert "NaN" in stat(*write(samples("A", ["NaN"])), status=1).stderr
