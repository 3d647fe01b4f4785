"""What `cbench ab` does about unlucky pages, bursts of other work, ticks and cold starts."""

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


# In a worker, time passes only in work(), and each call has one chance in 40 of a 0.3 ms tick.
CLOCKS = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long long fine = 1000000000, coarse;

void work(long long ns, int ticks) {
    fine += ns;
    if (ticks && random() % 40 == 0)
        fine += 300000, coarse += 40 * ns + 300000;
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    if (strcmp(program_invocation_short_name, "cbench-worker"))
        return syscall(SYS_clock_gettime, clock, now);
    long long ns = clock == CLOCK_MONOTONIC_COARSE ? coarse : fine;
    *now = (struct timespec){ns / 1000000000, ns % 1000000000};
    return 0;
}
"""

# The new build takes 1% longer. A file counts both builds' calls, so every other one set up first.
SIMULATED = r"""
#include <cbench.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

void work(long long ns, int ticks);

static int count_call(void) {
    int fd = open("calls", O_WRONLY | O_CREAT | O_APPEND, 0600);
    return write(fd, "", 1) == 1 ? (int)lseek(fd, 0, SEEK_CUR) : 0;
}

CBENCH(Ticks, b) {
    srandom(count_call());
    while (cbench_loop(b))
        work(100000 + 1000 * SIDE, 1);
}

CBENCH(ColdStart, b) {
    int cold = count_call() % 2 * 30;
    for (int i = 0; cbench_loop(b); i++)
        work((100000 + 1000 * SIDE) * (i < cold ? 2 : 1), 0);
}
"""


@pytest.mark.parametrize("name", ["Ticks", "ColdStart"])
def test_a_simulated_machine_does_not_hide_one_percent(name):
    clocks = compile_library(CLOCKS, name="clocks")
    sides = [compile_library(SIMULATED, name=f"side{side}",
                             flags=[f"-DSIDE={side}", "-Wl,--no-as-needed", clocks])
             for side in (0, 1)]
    done = cbench("ab", "-format=json", "-bench", name, *sides, env={"LD_PRELOAD": clocks})
    row = json.loads(done.stdout)["comparisons"][0]
    assert row["verdict"] == "worse"
    assert 0.7 < row["ci_low_pct"] <= row["ci_high_pct"] < 1.3
