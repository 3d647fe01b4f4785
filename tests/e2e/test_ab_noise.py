"""What `cbench ab` does about unlucky pages and bursts of other work."""

import json
import re

import pytest

from harness import cbench, compile_library


@pytest.fixture
def pages():
    dependency = compile_library("ab_pages.c", name="dependency", flags=["-DDEPENDENCY"])
    return compile_library("ab_pages.c", name="pages", flags=["-Wl,--no-as-needed", dependency])


def last_line(stderr, word):
    return re.findall(f"^{word} (.*)", stderr, re.M)[-1]


def test_an_epoch_has_its_own_copy_of_all_but_the_systems_pages(pages):
    said = cbench("ab", "-count=1", "-benchtime=1x", pages, pages).stderr
    assert last_line(said, "shared") == "code=0 constant=0 variable=0 dependency=0 libc=1"
    assert last_line(said, "writable") == "code=0 constant=0 patched=1"
    assert last_line(said, "values") == "1 2 3 42"


def test_a_plain_run_and_a_benchmark_that_forks_leave_the_pages_alone(pages):
    for command in [pages], ["ab", pages, pages]:
        said = cbench(*command, "-count=1", "-benchtime=1x", env={"FORKS": "1"}).stderr
        assert last_line(said, "shared") == "code=1 constant=1 variable=1 dependency=1 libc=1"


# An iteration sleeps for 1 ms in the old build and 2 ms in the new, but six in a row sleep for
# 30 ms more, give or take SWAY. A file counts the calls, so that the six move with the epoch.
BURSTS = r"""
#include <cbench.h>
#include <fcntl.h>
#include <unistd.h>

CBENCH(Bursts, b) {
    int fd = open(SIDE ? "new.calls" : "old.calls", O_WRONLY | O_CREAT | O_APPEND, 0600);
    int call = write(fd, "", 1) == 1 ? (int)lseek(fd, 0, SEEK_CUR) : 0;
    for (int i = -2 - call % 4 * 8; cbench_loop(b); i++)
        usleep(1000 * (1 + SIDE + (i >= 0 && i < 6 ? 30 + SWAY : 0)));
}
"""


def compare_bursts(sway):
    sides = [compile_library(BURSTS, name=f"side{side}", flags=[f"-DSIDE={side}", f"-DSWAY={sway}"])
             for side in (0, 1)]
    done = cbench("ab", "-format=json", "-count=8", "-benchtime=40x", *sides)
    return json.loads(done.stdout)["comparisons"][0]


def test_bursts_leave_the_change_but_stay_in_the_times_and_the_interval():
    row = compare_bursts("(call%2==SIDE?20:-20)")
    # In full, the old build takes 5.5 ms, and the new one is 25% slower.
    assert row["old"] > 0.005 and row["ci_low_pct"] < 40
    assert row["delta_pct"] > 50 and row["verdict"] == "worse"


def test_bursts_that_always_favour_one_side_count_in_full():
    row = compare_bursts("(SIDE?-20:20)")
    assert row["delta_pct"] < -30 and row["verdict"] == "better"
