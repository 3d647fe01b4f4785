"""Warnings about results that may mislead. Each also has sound use that must not draw it."""

import json
import re
import shutil
from pathlib import Path

import pytest

from harness import cbench, compile_library, compile_program, need, parse_results, run

HEAD = """
    #include <cbench.h>
    #include <stdlib.h>
    #define LOOP(b) while (cbench_loop(b)) for (int i = 0; i < 2000; i++) cbench_keep(i)
    """
ONCE = ("-count=1", "-benchtime=1x")
WORK = "int work(int x) { return x + 1; }\n"
CALLER = HEAD + "int work(int); CBENCH(A, b) { work(1); LOOP(b); }"


def library(body, before="", **options):
    return compile_library(f"{HEAD}{before}\nCBENCH(A, b) {{ {body}; }}\n", **options)


def warnings(done):
    return re.findall(r"^cbench: warning: (.*)", done.stderr, re.M)


def comments(text):
    return re.findall(r"^# warning: (.*)", text, re.M)


@pytest.fixture
def sides():
    """A/ and B/, each with a benchmark library and its own libwork.so."""
    work = compile_library(WORK, name="work")
    caller = compile_library(CALLER, flags=[f"-L{work.parent}", "-lwork",
                                            "-Wl,--enable-new-dtags,-rpath,$ORIGIN"])
    for side in "AB":
        Path(side).mkdir()
        shutil.copy(work, side)
        shutil.copy(caller, f"{side}/bench.so")


def test_sides_that_load_one_dependency(sides):
    done = cbench("ab", "A/bench.so", "B/bench.so", *ONCE, "-o=epochs.txt", "-format=json",
                  env={"LD_LIBRARY_PATH": "A:B"})
    warning, = warnings(done)
    assert f"A/bench.so and B/bench.so both load {Path('A/libwork.so').resolve()}," in warning
    assert comments(Path("epochs.txt").read_text()) == [warning]
    assert json.loads(done.stdout)["warnings"] == [warning]
    shutil.copy("A/bench.so", "A/saved.so")
    assert "both load" in cbench("ab", "A/saved.so", "A/bench.so", *ONCE).stderr


@pytest.mark.parametrize("other", ["B/bench.so", "A/bench.so", "./A/bench.so"])
def test_own_dependencies_or_one_library_twice_are_sound(sides, other):
    done = cbench("ab", "A/bench.so", other, *ONCE)
    assert done.stderr == "" and "identical" not in done.stdout


def test_identical_sides_get_a_note_and_system_libraries_no_warning():
    flags = ["-Wl,--no-as-needed", "-lz"]
    shutil.copy(library("LOOP(b)", flags=flags), "old.so")
    shutil.copy("old.so", "new.so")
    done = cbench("ab", "old.so", "new.so", *ONCE)
    assert done.stderr == "" and "old.so and new.so are identical files" in done.stdout
    shutil.copy(library("cbench_keep(1); LOOP(b)", flags=flags), "new.so")
    assert "identical" not in cbench("ab", "old.so", "new.so", *ONCE).stdout


@pytest.mark.parametrize("total, benchtime", [
    ("cbench_iterations(b) * 4096", "100000x"), ("cbench_iterations(b) * 4096", "200ms"),
    ("cbench_iterations(b) * 2 + 1", "200ms")])
def test_bytes_given_as_a_total(total, benchtime):
    done = cbench(library(f"LOOP(b); cbench_set_bytes(b, {total})"), "-benchtime", benchtime,
                  "-count=2")
    warning, = warnings(done)
    assert "bytes of one iteration" in warning and comments(done.stdout) == [warning]


@pytest.mark.parametrize("body", [
    "LOOP(b); cbench_set_bytes(b, 4096)", "cbench_set_bytes(b, 1LL << 40); LOOP(b)",
    "LOOP(b); cbench_set_bytes(b, cbench_iterations(b) * 64 / cbench_iterations(b))"])
@pytest.mark.parametrize("benchtime", ["1x", "64x", "4096x", "20ms"])
def test_bytes_of_one_iteration_are_sound(body, benchtime):
    done = cbench(library(body), "-benchtime", benchtime, "-count=2")
    assert done.stderr == "" and not comments(done.stdout)


def with_sub(statement, in_parent=""):
    sub = f"static void sub(cbench_t *b, void *parent) {{ {statement}; LOOP(b); }}"
    return cbench(library(f'{in_parent}; cbench_run(b, sub, b, "sub")', sub), *ONCE)


@pytest.mark.parametrize("call", ["cbench_set_bytes", "cbench_max_allocs"])
def test_a_setting_on_the_parents_handle(call):
    warning, = warnings(with_sub(f"{call}(parent, 8)"))
    assert warning.startswith(f"BenchmarkA/sub: {call} on a parent's handle")
    assert with_sub(f"{call}(b, 8)", in_parent=f"{call}(b, 8)").stderr == ""


@pytest.mark.parametrize("call", ["cbench_set_bytes(b, 8)", 'cbench_report_metric(b, 7, "things")'])
def test_a_figure_that_the_parent_gives_is_lost(call):
    warning, = warnings(with_sub("", in_parent=call))
    assert call.split("(")[0] in warning and "is lost" in warning


def test_a_metric_on_the_parents_handle_reaches_the_sub_benchmark():
    done = with_sub('cbench_report_metric(parent, 7, "things")')
    assert (parse_results(done.stdout)[0]["things"], done.stderr) == (7, "")


@pytest.mark.parametrize("size, flags, sparse", [
    (62, ["-benchtime=1000x"], True),
    (62, ["-benchtime=1000x", "-memprofilerate=1"], False),
    (4096, ["-benchtime=50000x"], False),
    (64 << 20, ["-benchtime=1x"], False),  # certain to be sampled
    (0, ["-benchtime=10x"], False)])
def test_a_heap_profile_of_few_samples(size, flags, sparse):
    body = f"while (cbench_loop(b)) {{ void *p = malloc({size}); cbench_keep(p); free(p); }}"
    done = cbench(library(body if size else "LOOP(b)"), "-memprofile=mem.pb.gz", *flags)
    assert ("too few to trust; -memprofilerate 1" in done.stderr) == sparse


def test_few_samples_of_a_program():
    program = compile_program("#include <stdlib.h>\n"
                              "int main(void) { void *volatile p = malloc(9); free(p); }")
    assert "too few" in cbench("exec", "-memprofile=m.pb.gz", program).stderr
    assert "too few" not in cbench("exec", "-memprofile=m.pb.gz", "-memprofilerate=1",
                                   program).stderr


def linked_with(command, source=WORK):
    compiler, *flags = command.split()
    Path("work.c").write_text(source)
    run(need(compiler), "-c", "-fPIC", *flags, "work.c")
    return compile_library(CALLER if source == WORK else CALLER + WORK,
                           flags=[str(Path("work.o").resolve())])


@pytest.mark.parametrize("command", ["gcc -g", "gcc -g -O2 -O0", "clang -g -grecord-command-line"])
def test_an_unoptimised_object(command):
    built = linked_with(command)
    done = cbench(built, *ONCE)
    warning, = warnings(done)
    assert warning.endswith("work.c was compiled without optimisation; add -O2")
    assert comments(done.stdout) == [warning]
    assert warnings(cbench("ab", built, built, *ONCE, "-o=epochs.txt")) == [warning]
    assert comments(Path("epochs.txt").read_text()) == [warning]


@pytest.mark.parametrize("command", [
    "gcc -g -O0 -O2", "gcc -g -Os", "gcc -g -O", "gcc -g -O2 -flto", "clang -g -O2",
    "gcc -g -O2 -gno-record-gcc-switches", "clang -g -O2 -grecord-command-line"])
def test_an_optimised_object_is_sound(command):
    assert cbench(linked_with(command), *ONCE).stderr == ""


def test_data_needs_no_optimising():
    assert cbench(linked_with("gcc -g", "const int table[] = {1};"), *ONCE).stderr == ""


def test_each_doubt_is_in_the_results_once():
    done = cbench(library("while (cbench_loop(b))"), "-benchtime=20000x", "-count=30")
    assert len(warnings(done)) == 1 and comments(done.stdout) == warnings(done)
    done = cbench(library("LOOP(b)", flags=["-O0"]), "-benchtime=1x", "-count=3")
    assert len(warnings(done)) == 1 and comments(done.stdout) == warnings(done)
