"""A newcomer's slips on the command line are answered with what to type."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from harness import ROOT, cbench, compile_library, need, parse_results, run

SUITE = """
    #include <cbench.h>
    static void leaf(cbench_t *b, void *arg) { while (cbench_loop(b)) cbench_clobber(); }
    CBENCH(Parse, b) { cbench_run(b, leaf, NULL, "items=10"); }
    CBENCH(XPath, b) { leaf(b, NULL); }
    """


@pytest.fixture(autouse=True)
def library(scratch_directory):
    shutil.copy(compile_library(SUITE), "lib.so")


def said(line, status=0):
    return cbench(*line.split(), status=status).stderr


@pytest.mark.parametrize("line", [
    "-cpuprofile victim.so lib.so", "-memprofile victim.so lib.so",
    "ab -o victim.so lib.so lib.so", "exec -cpuprofile victim.so true"])
def test_an_output_does_not_replace_a_library(line):
    shutil.copy("lib.so", "victim.so")
    assert "will not overwrite victim.so" in said(line, status=1)
    assert Path("victim.so").read_bytes() == Path("lib.so").read_bytes()


def test_an_output_replaces_an_earlier_one_and_may_have_any_name():
    for flag in "-cpuprofile=-count", "-cpuprofile ./-count", "-cpuprofile -other":
        said(f"lib.so -benchtime=1x {flag}")
    assert Path("-count").exists() and Path("-other").exists()


@pytest.mark.parametrize("line, advice", [
    ("lib.so -cpuprofile -benchtime 1x", "-cpuprofile FILE, and -benchtime is a flag"),
    ("ab lib.so lib.so -o -count=1", "-o FILE, and -count=1 is a flag"),
    ("run lib.so", "`cbench LIBRARY.so`"),
    ("test -bench=. lib.so", "`cbench LIBRARY.so`"),
    ("compare lib.so lib.so", "`cbench ab OLD.so NEW.so`"),
    ("version", "`cbench -version`"),
    ("-count 3 ab lib.so lib.so", "a command comes first, before any flag: `cbench ab"),
    ("lib.so -benchmem false", "-benchmem=false"),
    ("lib.so --benchmark_filter=X", "use -bench "),
    ("lib.so --benchmark_repetitions=3", "use -count "),
    ("lib.so --benchmark_min_time=1", "use -benchtime "),
    ("exec -benchtime 1s true", "use -count "),
])
def test_a_slip_runs_nothing(line, advice):
    Path("test").mkdir()
    done = cbench(*line.split(), status=2)
    assert advice in done.stderr and done.stdout == ""


@pytest.mark.parametrize("name", ["run", "version", "ab", "false"])
def test_a_library_may_have_any_name(name):
    shutil.copy("lib.so", name)
    assert len(parse_results(cbench("-benchtime=1x", "-short", name).stdout)) == 2


@pytest.mark.parametrize("line", ["absent lib.so", "lib.so test", "./run lib.so", "lib.so 1"])
def test_a_missing_library_costs_only_its_own_results(line):
    assert len(parse_results(cbench("-benchtime=1x", *line.split(), status=1).stdout)) == 2


@pytest.mark.parametrize("pattern, better", [
    ("items=10", "/items=10"), ("Parse/items=10-2", "Parse/items=10"), ("XPath-16$", "XPath$"),
    ("items=10-2", "/items=10")])
@pytest.mark.parametrize("command, status", [("lib.so", 0), ("ab lib.so lib.so", 1)])
def test_the_pattern_that_was_meant(command, status, pattern, better):
    assert f"try -bench '{better}'" in said(f"{command} -bench {pattern}", status)
    assert said(f"{command} -count=1 -benchtime=1x -bench {better}") == ""


def test_where_to_find_the_names():
    hint = said("lib.so -bench Parse/item=3")
    assert "-benchtime 1x" in hint and "-list" not in hint
    assert "-list ." in said("lib.so -bench Nothing")


def test_a_call_that_the_header_lacks():
    built = compile_library("#include <cbench.h>\nvoid cbench_reset_timer(cbench_t *);\n"
                            "CBENCH(A, b) { cbench_reset_timer(b); }")
    assert re.search("no such call.*no timer reset is needed", cbench(built, status=1).stderr)


def test_run_in_place_of_bench():
    assert "use -bench 'XPath'" in said("lib.so -benchtime=1x -run XPath")
    for flags in "-run ^$", "-run NONE", "-run=", "-run .", "-run (", "-run XPath -bench .":
        assert said(f"lib.so -benchtime=1x {flags}") == ""


def test_ab_given_results():
    Path("old.txt").write_text("BenchmarkA 1 1 ns/op\n")
    assert "`cbench stat old.txt old.txt`" in said("ab old.txt old.txt", status=1)
    assert "cbench stat" not in said("ab absent.so lib.so", status=1)


def test_flags_that_commands_ignore():
    line = "ab -exec -count=1 -benchtime=1x true true"
    assert said(line) == ""
    ignored = said(f"{line} -bench=. -skip=x -cpu=1 -shuffle=on -shard=1/2 -short")
    assert re.findall(r"-(\w+) is ignored", ignored) == "bench skip cpu shuffle shard short".split()


@pytest.mark.unsanitized
def test_a_crash_gives_a_gdb_command_that_finds_its_line():
    shutil.copy(compile_library(SUITE + """
        __attribute__((noinline)) static void culprit(int *p) { *p = 1; }
        CBENCH(Crash, b) { culprit(cbench_opaque((int *)0)); }
        CBENCH(Exits, b) { __builtin_exit(1); }
        """), "it's.so")
    command, = re.findall("to see where: (.*)", cbench("it's.so", "-benchtime=1x", status=1).stdout)
    manual = " ".join((ROOT / "docs/running.md").read_text().replace("\\\n", "").split())
    assert command.split(" --args")[0] in manual
    done = run(need("gdb"), "-nx", "-batch", *shlex.split(command)[1:], status=None)
    assert re.search(r"#0 .*culprit.* at .*source0\.c:\d+", done.stdout), done
