"""Markdown, JSON, colour, and where `cbench stat` departs from benchstat's tables."""

import contextlib
import html
import os
import pty
import re

import pytest
from harness import need, run
from stat_files import around, cells, samples, stat, stat_json, write

OLD = "pkg: p\n" + around("A", 100) + around("B", 100) + around("C", 100)
NEW = "pkg: p\n" + around("A", 200) + around("B", 50) + around("C", 100)
ODD_TEXTS = ["a|b", "*a*_b_", "`a`", "<img/src=x>", "[a](b)", "![a](b)", "&amp;", "a\\|b\\",
             "~~a~~", "$a$", "@someone", "#12", "http://example.com", "www.example.com",
             "a@example.com", "1.", "-", '"é"', "std::thread::join", ":+1:", "a:no_entry:b"]


def test_markdown():
    done = stat("-format", "markdown", "-threshold", "5%", *write(OLD, NEW), status=3)
    assert done.stdout == """\
pkg: p

| sec/op | old | new | vs base |
|:--|--:|--:|:--|
| A | 100.0n ± 0% | 200.0n ± 0% | **+100.00% worse** (p=0.001 n=7) |
| B | 100.00n ± 0% | 50.00n ± 0% | **-50.00% better** (p=0.001 n=7) |
| C | 100.0n ± 0% | 100.0n ± 0% | \\~ (p=1.000 n=7) |
| *geomean* | 100.0n | 100.0n | +0.00% |

**Regressions**

- A sec/op in new: 100.0n to 200.0n, +100.00%; the limit is 5%
"""


@pytest.mark.parametrize("text", ODD_TEXTS)
def test_markdown_keeps_text_as_text(text):
    write(*(f"note: {text}\nUnit u{text} better=lower\n" + around(text, size, "u" + text)
            for size in (1, 2)))
    source = stat("-format", "markdown", "-threshold", "5%", "--",
                  f"{text.replace('=', '')} x=old", "new", status=3).stdout
    page = run(need("cmark-gfm"), "--unsafe", "-e", "table", "-e", "autolink", "-e",
               "strikethrough", input=source).stdout
    assert set(re.findall(r"<(\w+)", page)) == {"p", "table", "thead", "tbody", "tr", "th", "td",
                                                "strong", "ul", "li"}
    assert not re.search(r"[@#]\w|:[\w+]+:", page)
    shown = [html.unescape(inner.replace("<!---->", ""))
             for inner in re.findall(r"<(?:p|th|td|li)\b[^>]*>(.*)</", page)]
    assert shown[:3] == [f"note: {text}", "u" + text, f"{text.replace('=', '')} x"]
    assert shown[5] == text
    assert shown[-1].startswith(f"{text} u{text} in new: ")


def test_markdown_rows_with_gaps_keep_their_columns():
    names = write(around("A", 1), around("B", 2), around("A", 3) + around("B", 4))
    rows = [[cell.strip() for cell in line.split("|")[1:-1]]
            for line in stat("-format", "markdown", *names).stdout.splitlines() if "|" in line]
    assert [len(row) for row in rows] == [6] * 5
    assert rows[3] == ["B", "", "2.000n ± 0%", "", "4.000n ± 0%", ""]


def test_json():
    report = stat_json("-threshold", "5%", *write(OLD + around("D", 1), NEW), status=3)
    assert report["comparisons"][0] == {
        "name": "A", "unit": "sec/op", "config": {"pkg": "p"}, "old_label": "old",
        "new_label": "new", "old": pytest.approx(1e-7), "new": pytest.approx(2e-7),
        "delta_pct": pytest.approx(100), "p": pytest.approx(2 / 3432), "verdict": "worse",
        "notes": []}
    assert [c["verdict"] for c in report["comparisons"]] == ["worse", "better", "inconclusive"]
    table, = report["tables"]
    assert table["cells"][0] == {
        "name": "A", "column": "old", "n": 7, "center": pytest.approx(1e-7),
        "low": pytest.approx(0.9997e-7), "high": pytest.approx(1.0003e-7), "notes": []}
    assert table["geomeans"][1]["delta_pct"] == pytest.approx(0, abs=1e-9)
    assert len(report["regressions"]) == 1
    assert report["unjudged"] == ["D sec/op in new is missing"]


def test_json_stays_valid():
    report = stat_json(*write(*(b'BenchmarkA"\\\x01\xff 1 %d B/op\n' % size for size in (0, 1))))
    comparison, = report["comparisons"]
    assert (comparison["name"], comparison["delta_pct"]) == ('A"\\\x01\ufffd', None)
    assert report["tables"][0]["cells"][0]["high"] is None


def on_terminal(*args, **env):
    ours, theirs = pty.openpty()
    stat(*args, stdout=theirs, env={"TERM": "xterm", "NO_COLOR": None, **env})
    os.close(theirs)
    output = b""
    with contextlib.suppress(OSError):  # how a terminal reports the end
        while chunk := os.read(ours, 4096):
            output += chunk
    os.close(ours)
    return output.decode().replace("\r\n", "\n")


def test_colour_on_a_terminal_only():
    names = write(OLD, NEW)
    plain, coloured = stat(*names).stdout, on_terminal(*names)
    assert re.findall(r"\033\[(\d+)m(.*?)\033\[0m", coloured) == [("31", "+100.00%"),
                                                                  ("32", "-50.00%")]
    assert re.sub(r"\033\[\d+m", "", coloured) == plain
    assert on_terminal(*names, NO_COLOR="1") == plain
    assert on_terminal(*names, TERM="dumb") == plain
    assert on_terminal(*names, NO_COLOR="") == coloured
    assert on_terminal("-format", "csv", *names) == stat("-format", "csv", *names).stdout


@pytest.mark.parametrize("a, b, p", [([1, 1, 2, 2, 3], [2, 3, 3, 4], 20 / 126),
                                     ([1, 1], [1, 1, 1, 2], 1),
                                     ([2] * 5, [1] * 3, 2 / 56), ([2] * 3, [1] * 5, 2 / 56)])
def test_p_with_ties_is_the_same_in_either_order(a, b, p):
    names = write(samples("A", a), samples("A", b))
    for order in (names, names[::-1]):
        assert stat_json(*order)["comparisons"][0]["p"] == pytest.approx(p)


def test_a_p_equal_to_alpha_counts():
    names = write(samples("A", [1, 4, 5, 8, 9]), samples("A", [2, 3, 6, 7, 10]))
    assert "+20.00% (p=1.000 n=5)" in stat("-alpha", "1", *names).stdout


def test_zero_stays_in_its_table():
    assert cells(*write(samples("A", [0, 0, 5]) + samples("B", [0], "MB/s"))) == {
        ("A", "sec/op"): (3, 0), ("B", "B/s"): (1, 0)}


def test_nan_is_left_out_with_a_warning():
    names = write(samples("A", [1, "NaN", 3], "x"))
    assert cells(*names) == {("A", "x"): (2, pytest.approx(2))}
    assert "old:2: a value that is NaN" in stat(*names).stderr


def test_csv_references_beyond_column_z():
    write(samples("A", [1]))
    said = stat("-format", "csv", *["old"] * 8).stderr
    assert re.findall(r"(?m)^(\w+)3: need >= 6", said) == "B D H L P T X AB".split()


def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        assert "cannot write" in stat(*write(OLD), stdout=full, status=1).stderr
