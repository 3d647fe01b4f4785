"""What reaches stdout, stderr and a terminal, wherever cbench is installed."""

import contextlib
import fcntl
import os
import pty
import re
import struct
import termios
from pathlib import Path

import pytest

from harness import (BUILD, CBENCH, benchstat, cbench, compile_library, finish, missing, need,
                     parse_results, run, start)


def api(*flags):
    return [compile_library("api.c"), *flags]


def test_benchstat_reads_results_among_logs_skips_and_failures():
    flags = "-benchtime=2x", "-count=6", "-cpu=2", "-v", "-shuffle=on", "-metrics=cpu"
    out = cbench(*api("-bench=Logs$|Skips|Crash|Last", *flags), compile_library("unruly.c"),
                 status=1).stdout
    Path("out.txt").write_text(out)
    done = benchstat("out.txt")
    assert done.stderr == ""
    assert set(re.findall(r"^([A-Z]\S+) ", done.stdout, re.M)) == {
        "Logs-2", "SubCrash/x-2", "SubCrash/x#02-2", "Last-2"}
    assert set(re.findall(r"^(\w+): ", done.stdout, re.M)) == {"goos", "goarch", "pkg", "cpu"}
    assert {"sec/op", "B/s", "B/op", "allocs/op", "cpu-sec/op"} <= set(done.stdout.split())


def on_terminal(*args, columns=80, term="xterm"):
    """Runs with stderr on a terminal; returns stdout and what the terminal received."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    modes = termios.tcgetattr(theirs)
    modes[3] |= termios.TOSTOP
    termios.tcsetattr(theirs, termios.TCSANOW, modes)
    process = start(CBENCH, *args, stderr=theirs, env={"TERM": term},
                    preexec_fn=lambda: fcntl.ioctl(2, termios.TIOCSCTTY, 0))
    os.close(theirs)
    screen = b""
    with contextlib.suppress(OSError):  # a terminal's end of file
        while chunk := os.read(ours, 4096):
            screen += chunk
    os.close(ours)
    return finish(process).stdout, screen.decode()


def test_a_terminal_shows_progress_and_time_left():
    out, screen = on_terminal(*api("-bench=Pages|Sleeps", "-benchtime=20ms", "-count=2"))
    assert re.search(r"about \d+:\d\d left  \[1/2\] epoch 1/2  BenchmarkPages", screen)
    assert "[2/2] epoch 2/2  BenchmarkSleeps" in screen
    assert screen.endswith("\r\033[K") and "\n" not in screen
    assert len(parse_results(out)) == 4 and "\033" not in out


def test_progress_fits_the_terminal():
    _, screen = on_terminal(*api("-bench=Sleeps", "-benchtime=1ms"), columns=20)
    assert max(map(len, screen.replace("\033[K", "").split("\r"))) == 19


def test_a_benchmark_may_print_to_a_terminal_that_stops_background_jobs():
    _, screen = on_terminal(*api("-bench=Cleanup", "-benchtime=1x", "-timeout=5s"))
    assert "parent" in screen


def test_no_progress_elsewhere():
    flags = api("-bench=Sleeps", "-benchtime=1ms")
    assert on_terminal(*flags, term="dumb")[1] == cbench(*flags).stderr == ""


def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        done = cbench(*api("-benchtime=1x"), stdout=full, status=1)
    assert done.stderr == "cbench: cannot write to standard output: No space left on device\n"


def test_setlocale_changes_no_number(tmp_path):
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        missing("the locales package")
    run(need("localedef"), "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "comma")
    library = compile_library(r"""
        #include <cbench.h>
        #include <locale.h>
        #include <stdio.h>
        static void sub(cbench_t *b, void *arg) {
            while (cbench_loop(b)) {}
            cbench_report_metric(b, 1.5, "things");
            cbench_log(b, "logged %.1f", 1.5);
            printf("own %.1f\n", 1.5);
        }
        CBENCH(Locale, b) {
            setlocale(LC_ALL, "");
            cbench_run(b, sub, NULL, "x=%.1f", 1.5);
        }""")
    done = cbench(library, "-benchtime=0.001s", env={"LOCPATH": tmp_path, "LC_ALL": "comma"})
    result, = parse_results(done.stdout)
    assert (result.name, result["things"]) == ("BenchmarkLocale/x=1.5", 1.5)
    assert "logged 1.5" in done.stdout and "own 1,5" in done.stderr


def test_a_loop_that_was_optimised_away_is_warned_of():
    library = compile_library("""
        #include <cbench.h>
        static unsigned work(unsigned x) {
            for (int i = 0; i < 200; i++) x = x * x + 12345;
            return x;
        }
        CBENCH(Dropped, b) { while (cbench_loop(b)) work(1); }
        CBENCH(Kept, b) { while (cbench_loop(b)) cbench_keep(work(cbench_opaque(1))); }
        """)
    # One undisturbed epoch in many is enough, so a busy machine does not matter.
    warning, = cbench(library, "-benchtime=20000x", "-count=30").stderr.splitlines()
    assert re.search("BenchmarkDropped .*optimised away.*cbench_keep", warning)


def test_a_build_without_optimisation_is_warned_of():
    done = cbench(compile_library("api.c", flags=["-O0"]), "-bench=Sleeps", "-benchtime=1x")
    warning, = done.stderr.splitlines()
    assert warning.endswith("api.c was compiled without optimisation; add -O2")


@pytest.fixture
def moved(tmp_path):
    """An installed tree, moved to a path that LD_PRELOAD cannot hold."""
    run(need("cmake"), "--install", BUILD, "--prefix", tmp_path / "first")
    return (tmp_path / "first").rename(tmp_path / "second place:b")


def test_an_installed_tree_can_be_moved(moved):
    Path("link").symlink_to(moved / "bin" / "cbench")
    done = run("./link", *api("-bench=Untimed", "-benchtime=1x"))
    assert (parse_results(done.stdout)[0]["allocs/op"], done.stderr) == (1, "")
    assert (moved / "include" / "cbench.h").exists()


@pytest.mark.parametrize("name", ["libbenchalloc.so", "cbench-worker"])
def test_a_broken_installation_is_named(moved, name):
    next(moved.rglob(name)).unlink()
    done = run(moved / "bin" / "cbench", *api(), status=1)
    assert re.fullmatch(f"cbench: .*cannot find {name} .*reinstall cbench\n", done.stderr)
