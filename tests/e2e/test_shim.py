"""The stand-alone shim's line, variables and header, and what it does with bad settings."""

import os
import re
import resource
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from harness import (BUILD, SHIM, benchstat, compile_program, missing, need, need_library,
                     parse_results, run)
from profiles import samples, total
from shim import (EVERYTHING, PROFILE, counts, files, kept, only_line, profile_of, scenario,
                  shim_run, warnings)

PLAIN = (40, 13000, 30)
UNITS = ["ns/op", "B/op", "allocs/op", "frees/op", "user-ns/op", "sys-ns/op", "peak-rss-B"]


@pytest.fixture
def plain():
    return scenario("endings", "plain")


# The line


def test_one_line_on_stderr_and_no_files(plain):
    done = shim_run(*plain)
    line = only_line(done.stderr)
    assert (line.full_name, line.iterations) == ("BenchmarkProcess/cmd=endings", 1)
    assert list(line.values) == UNITS
    assert counts(line) == PLAIN
    assert (done.stdout, files()) == ("", [])


def test_the_line_follows_buffered_output():
    program = compile_program('#include <stdio.h>\nint main(void) { puts("last words"); }')
    lines = shim_run(program, stderr=-2).stdout.splitlines()
    assert lines[0] == "last words" and lines[1].startswith("Benchmark")


def test_times_tell_sleep_from_work():
    asleep = only_line(shim_run("sleep", "0.2").stderr)
    assert asleep["ns/op"] >= 2e8 > asleep["user-ns/op"] + asleep["sys-ns/op"]
    program = compile_program("#include <time.h>\nint main(void) { while (clock() < 200000); }")
    busy = only_line(shim_run(program).stderr)
    assert busy["ns/op"] >= 1.5e8 and busy["user-ns/op"] + busy["sys-ns/op"] >= 1.5e8


def test_peak_rss_is_not_inherited_across_exec():
    script = "import os; b'x' * (200 << 20); os.execvp('true', ['true'])"
    large, small = parse_results(shim_run(sys.executable, "-c", script).stderr)
    assert large["peak-rss-B"] > 200 << 20 and 0 < small["peak-rss-B"] < 20 << 20


def test_ops_divides_all_but_the_peak(plain):
    line = only_line(shim_run(*plain, OPS=160).stderr)
    assert (line.iterations, counts(line)) == (160, (0.25, 81.3, 0.188))
    assert line["peak-rss-B"] > 500_000


@pytest.mark.parametrize("given, name", [
    ("Decode/n=1", "BenchmarkDecode/n=1"),
    ("BenchmarkDecode", "BenchmarkDecode"),
    ("Two words\nand\u00a0more", "BenchmarkTwo_words_and_more"),
    ("", "BenchmarkProcess/cmd=endings"),
])
def test_name(plain, given, name):
    assert only_line(shim_run(*plain, NAME=given).stderr).full_name == name


@pytest.mark.parametrize("file, name", [("my tool", "my_tool"), ("gcc-12", "gcc_12")])
def test_a_commands_name_is_made_safe(plain, file, name):
    shutil.copy(plain[0], file)
    line = only_line(shim_run(f"./{file}", "plain").stderr)
    assert line.full_name == f"BenchmarkProcess/cmd={name}"


def test_out_appends_what_benchstat_reads(plain):
    for _ in range(3):
        assert shim_run(*plain, OUT="out.txt").stderr == ""
    assert [counts(line) for line in parse_results(Path("out.txt").read_text())] == [PLAIN] * 3
    table = benchstat("out.txt")
    assert table.stderr == "" and re.search(r"Process/cmd=endings +40\.00", table.stdout)


def test_percent_p_is_the_pid(tmp_path):
    (tmp_path / "100%p").mkdir()
    os.chdir("100%p")
    pid = shim_run("sh", "-c", "echo $$", OUT="%p.%%.txt", MEMPROFILE="%p.gz").stdout.strip()
    assert files() == [f"{pid}.%.txt", f"{pid}.gz"]


def test_a_built_in_allocator_gets_no_false_zero():
    program = compile_program("""
        #include <stddef.h>
        static char pool[1 << 20], *next = pool;
        void *malloc(size_t size) { return (next += (size + 15) & ~15) - ((size + 15) & ~15); }
        void free(void *block) { (void)block; }
        int main(void) { return 0; }""", flags=["-fno-builtin"])
    stderr = shim_run(program).stderr
    [line], [warning] = parse_results(stderr), warnings(stderr)
    assert list(line.values) == ["ns/op", "user-ns/op", "sys-ns/op", "peak-rss-B"]
    assert "its malloc is its own" in warning


@pytest.mark.parametrize("allocator", ["libjemalloc.so", "libmimalloc.so"])
def test_another_allocator_behind_the_shim(allocator):
    preload = {"LD_PRELOAD": f"{SHIM} {need_library(allocator)}"}
    done = shim_run(*scenario("children", "by_fork"), env=preload, **EVERYTHING)
    child, parent = parse_results(done.stderr)
    assert counts(child) == (3, 3000, 0)
    assert kept(profile_of(parent)) == 10


def test_the_shim_links_libc_alone():
    needed = re.findall(r"NEEDED.*\[(.*)\]", run(need("readelf"), "-d", SHIM).stdout)
    assert [name for name in needed if not name.startswith("ld-")] == ["libc.so.6"]


# The profile


def test_in_use_is_what_was_live_at_exit(plain):
    found = profile_of(only_line(shim_run(*plain, **EVERYTHING).stderr))
    assert (total(found, "inuse_objects"), total(found, "inuse_space")) == (10, 10000)
    assert kept(found, under="main") == 10
    assert total(found, "alloc_objects", leaf="churn") == 30
    assert files() == [PROFILE]


def test_an_installed_tree_can_be_moved(plain):
    run(need("cmake"), "--install", BUILD, "--prefix", Path("first").resolve())
    os.rename("first", "moved tree")
    [shim] = Path("moved tree").resolve().glob("**/libbenchalloc.so")
    os.symlink(shim, "link.so")
    done = shim_run(*plain, env={"LD_PRELOAD": "./link.so"}, **EVERYTHING)
    assert kept(profile_of(only_line(done.stderr))) == 10


def test_a_shim_without_its_helper_still_counts(plain):
    shutil.copy(SHIM, "alone.so")
    stderr = shim_run(*plain, env={"LD_PRELOAD": "./alone.so"}, **EVERYTHING).stderr
    [line], [warning] = parse_results(stderr), warnings(stderr)
    assert counts(line) == PLAIN and "cannot find cbench-symbolize" in warning


# One warning, and the program runs on


@pytest.mark.parametrize("name, value", [
    ("OPS", "many"), ("OPS", "0"), ("OPS", "-1"), ("OPS", "9" * 30),
    ("MEMPROFILERATE", "512k"), ("MEMPROFILERATE", "0"), ("CHILDREN", "no"),
    ("SIGNAL", "WHISTLE"), ("SIGNAL", "KILL"), ("SIGNAL", "11"), ("SIGNAL", "32"),
    ("OUT", "absent/out.txt"), ("OUT", "."), ("OUT", "/dev/null/out.txt"),
    pytest.param("OUT", "x" * 5000, id="OUT-long"),
    ("MEMPROFILE", "absent/heap.pb.gz"), ("MEMPROFILE", "."),
])
def test_a_bad_variable_is_one_warning_for_all_processes(plain, name, value):
    done = shim_run("sh", "-c", '"$0" plain; "$0" plain; echo done; exit 3', plain[0], status=3,
                    **{name: value})
    [warning] = warnings(done.stderr)
    assert f"BENCHALLOC_{name}=" in warning
    lines = parse_results(done.stderr)
    assert [counts(line) for line in lines if line.name.endswith("endings")] == [PLAIN] * 2
    assert (done.stdout, files()) == ("done\n", [])


@pytest.mark.parametrize("name", ["OUT", "MEMPROFILE"])
def test_a_full_disk_is_told_even_after_stderr_is_closed(name):
    done = shim_run("ls", "-d", "/", **{name: "/dev/full"})
    [warning] = warnings(done.stderr)
    assert "/dev/full: No space left on device" in warning
    assert (done.stdout, len(parse_results(done.stderr))) == ("/\n", 1)


@pytest.mark.parametrize("name", ["OUT", "MEMPROFILE"])
def test_a_file_size_limit_raises_no_signal(plain, name):
    done = shim_run(*plain, **{name: "output"},
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    [warning], [line] = warnings(done.stderr), parse_results(done.stderr)
    assert "File too large" in warning and counts(line) == PLAIN


def test_a_fifo_without_a_reader_does_not_hang(plain):
    os.mkfifo("fifo")
    stderr = shim_run(*plain, OUT="fifo").stderr
    assert (len(warnings(stderr)), len(parse_results(stderr))) == (1, 1)


def test_a_broken_stderr_raises_no_signal():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as broken:
        assert shim_run(*scenario("endings", "by_exit"), stderr=broken, status=None).returncode == 7


@pytest.mark.parametrize("bit", [0o4000, 0o2000], ids=["setuid", "setgid"])
def test_a_privileged_program_ignores_the_variables(bit):
    """The loader drops LD_PRELOAD there, so this one links the shim."""
    nobody = 65534
    groups = [nobody] if os.geteuid() == 0 else sorted(set(os.getgroups()) - {os.getegid()})
    if not groups or (bit == 0o4000 and os.geteuid() != 0):
        pytest.skip("this user cannot give a file away")
    with tempfile.TemporaryDirectory() as folder:
        if os.statvfs(folder).f_flag & os.ST_NOSUID:
            missing("a temporary directory that allows setuid")
        os.chmod(folder, 0o755)
        os.mkdir(f"{folder}/outputs")
        os.chmod(f"{folder}/outputs", 0o777)
        os.chdir(f"{folder}/outputs")
        for file in (SHIM, BUILD / "cbench-symbolize"):
            shutil.copy(file, folder)
        linked = ["-Wl,--no-as-needed", f"-L{folder}", "-lbenchalloc", f"-Wl,-rpath,{folder}"]
        program = shutil.copy(scenario("endings", "plain", flags=linked)[0], folder)
        options = dict(OUT="out.txt", NAME="Named", OPS=2, **EVERYTHING, env={"LD_PRELOAD": None})
        assert shim_run(program, "plain", **options).stderr == ""
        assert files() == [PROFILE, "out.txt"]
        for name in files():
            os.remove(name)

        os.chown(program, nobody if bit == 0o4000 else -1, groups[0])
        os.chmod(program, 0o755 | bit)
        line = only_line(shim_run(program, "plain", EXEC=os.getcwd(), **options).stderr)
        assert (line.name, line.iterations, files()) == ("BenchmarkProcess/cmd=endings", 1, [])


# benchalloc.h


def header_user(*flags, compiler=None):
    return compile_program("shim_header.c", compiler=compiler,
                           flags=["-Wall", "-Wextra", "-pedantic", "-Werror", *flags])


def answers(done):
    return {key: int(value) for key, value in re.findall(r"(\w+)=(\d+)", done.stdout)}


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", ["-std=c99", "-no-pie", "-fno-pie"]), ("clang", ["-std=c11"]), ("g++", ["-std=c++11"]),
])
def test_the_header_reads_counts_and_does_nothing_without_the_shim(compiler, flags):
    program = header_user(*flags, compiler=compiler)
    alone = answers(run(program))
    assert alone == dict.fromkeys(alone, 0) and len(alone) == 10
    counted = answers(shim_run(program))
    assert counted == {**alone, "before": counted["before"],
                       "counted": 1, "allocs": 2, "bytes": 123, "frees": 1}
    assert files() == []


def test_the_header_writes_snapshots():
    done = shim_run(header_user(), **EVERYTHING)
    said = answers(done)
    assert [said[key] for key in ("named", "on_disk", "numbered", "unwritable")] == [1, 1, 1, 0]
    assert len(warnings(done.stderr)) == 1
    for name in ("renamed.pb.gz", f"{PROFILE}.snapshot.1"):
        found = samples(name)
        assert (total(found, "alloc_space"), total(found, "inuse_space")) == (123, 23)
