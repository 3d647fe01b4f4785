"""What `stat` and `report` say of doubtful results, files that do not join, and wrong files."""

import gzip
import html
import os
import shutil
from pathlib import Path

import pytest

from harness import benchstat, cbench, compile_library, compile_program
from stat_files import around, stat, stat_json, write

X = around("X", 100)
DOUBTS = "# warning: X is as quick as an empty loop\n" * 2 + "# warning: <b>*built*</b> at -O0\n"
SAID = ["new: X is as quick as an empty loop", "new: <b>*built*</b> at -O0"]
SIDES = f"pkg: p\nside: a\n{X}side: b\n{X}"


def library():
    return shutil.copy(compile_library("int one(void) { return 1; }"), "lib.so")


@pytest.mark.parametrize("gate", [(), ("-threshold", "5%")])
def test_recorded_warnings_are_repeated_in_every_format(gate):
    args = (*gate, *write(X, DOUBTS + X))
    for form in ("text", "csv", "markdown", "json"):
        assert (stat("-format", form, *args).stderr.splitlines()
                == [f"cbench: warning: {text}" for text in SAID])
    assert stat_json(*args)["warnings"] == SAID and stat_json(*args)["unjudged"] == []
    assert stat("-format", "markdown", *args).stdout.endswith(
        f"**Warnings**\n\n- {SAID[0]}\n- new: &lt;b&gt;\\*built\\*&lt;/b&gt; at -O0\n")


def test_recorded_warnings_survive_conversion_and_leave_the_tables_alone():
    files = write(X, DOUBTS + X)
    assert stat(*files).stdout == benchstat(*files).stdout
    assert DOUBTS in cbench("convert", "new").stdout


def test_other_comments_are_no_warnings():
    write("# warnings: 0\n# note: warning: x\n# warning:\n" + X)
    assert stat("old").stderr == ""
    assert "Warning" not in cbench("report", "old").stdout


def test_a_report_shows_every_warning_at_the_top():
    files = write("".join(f"# warning: doubt {i}.\n" for i in range(150)) + X, DOUBTS + X)
    top, rest = cbench("report", *files).stdout.split("## Summary")
    assert top.count("> **Warning:** ") == 152 and "<b>" not in top and "doubt" not in rest
    cbench("report", *files, "-o", "out.html")
    top, rest = Path("out.html").read_text().split("<nav>")
    assert top.count("<b>Warning:</b>") == 152 and "doubt" not in rest
    assert SAID[1] not in top and SAID[1] in html.unescape(top)


@pytest.mark.parametrize("contents, flag, value", [
    ((f"pkg: a\n{X}", f"pkg: b\n{X}"), "-ignore", "pkg"),
    ((f"pkg: a\ncpu: c\ngoos: l\n{X}", f"pkg: b\ngoos: l\n{X}"), "-ignore", "pkg,cpu"),
    ((f"pkg: a\n{X}", f"pkg: a\n{X}", f"pkg: b\n{X}"), "-ignore", "pkg"),
    ((f"cpu: c\npkg: a\n{X}pkg: b\n{X}", f"cpu: d\npkg: a\n{X}pkg: b\n{X}"), "-ignore", "cpu"),
    ((SIDES,), "-col", "side")])
def test_results_that_do_not_join_get_advice_that_works(contents, flag, value):
    files = write(*contents)
    apart, joined = stat(*files), stat(flag, value, *files)
    assert apart.stderr.endswith(f" add {flag} {value}\n") and apart.stderr.count("\n") == 1
    assert joined.stderr == "" and "vs base" in joined.stdout
    assert apart.stdout == benchstat(*files).stdout


@pytest.mark.parametrize("contents, flags", [
    ((f"pkg: a\n{X}pkg: b\n{X}",), ()),
    ((f"pkg: a\n{X}pkg: b\n{X}",) * 2, ()),
    ((f"pkg: a\n{X}", f"pkg: a\n{X}pkg: b\n{X}"), ()),
    ((f"pkg: a\n{X}", "pkg: b\n" + around("Y", 100)), ()),
    ((f"pkg: a\n{X}", f"pkg: b\n{X}"), ("-table", "pkg")),
    ((SIDES, SIDES), ()),
    ((SIDES,), ("-filter", "side:a")),
    ((SIDES,), ("-table", "side"))])
def test_tables_that_are_rightly_apart_get_none(contents, flags):
    assert stat(*flags, *write(*contents)).stderr == ""


@pytest.mark.parametrize("command", ["stat", "report", "convert"])
def test_files_of_other_kinds_are_named(command):
    cbench("exec", "-memprofile=mem.pb.gz", "-memprofilerate=1", "ls")
    Path("old.gz").write_bytes(gzip.compress(X.encode()))
    for file, words in ((library(), ["is a library", "cbench ab"]),
                        (compile_program("int main(void) { return 0; }"), ["cbench exec"]),
                        ("mem.pb.gz", ["-profile mem.pb.gz"]), ("old.gz", ["gunzip"])):
        said = cbench(command, *write(X), file, status=1).stderr
        assert all(word in said for word in words) and "NUL" not in said


def test_a_report_overwrites_only_what_is_safe_to():
    Path("in.md").write_text(X)
    os.symlink("in.md", "link.html")
    os.symlink(library(), "lib.html")
    Path("profile.md").write_text("a profile")
    for output, *args in (("in.md", "in.md"), ("link.html", "label=in.md"), ("in.md", "-"),
                          ("lib.html", "in.md"), ("lib.so", "in.md"),
                          ("profile.md", "in.md", "-profile=profile.md")):
        before = Path(output).read_bytes()
        with open("in.md") as stdin:
            cbench("report", "-o", output, *args, stdin=stdin, status=2)
        assert Path(output).read_bytes() == before
    for _ in range(2):
        assert cbench("report", "in.md", "-o", "out.md").stderr == ""
