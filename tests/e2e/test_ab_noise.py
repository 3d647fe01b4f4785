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


def test_a_plain_run_leaves_the_pages_alone(pages):
    said = cbench("-count=1", "-benchtime=1x", pages).stderr
    assert last_line(said, "shared") == "code=1 constant=1 variable=1 dependency=1 libc=1"


# An iteration sleeps for 1 ms, but six in a row sleep for 30 ms, and 10 ms more on one side. A file
# counts each side's calls, so that the six can move, and the side can change, with the epoch.
BURSTS = r"""
#include <cbench.h>
#include <fcntl.h>
#include <unistd.h>

CBENCH(Bursts, b) {
    int fd = open(SIDE ? "new.calls" : "old.calls", O_WRONLY | O_CREAT | O_APPEND, 0600);
    int call = write(fd, "", 1) == 1 ? (int)lseek(fd, 0, SEEK_CUR) : 0;
    int first = 2 + (MOVES ? call % 4 * 8 : 0);
    for (int i = 0; cbench_loop(b); i++)
        usleep(i < first || i >= first + 6 ? 1000 : call % 2 == SIDE ? 40000 : 30000);
}
"""


@pytest.mark.parametrize("moves, count, counted", [(1, 8, False), (0, 8, True), (1, 4, True)])
def test_slow_rounds_count_unless_other_epochs_show_them_to_be_a_burst(moves, count, counted):
    sides = [compile_library(BURSTS, flags=[f"-DSIDE={side}", f"-DMOVES={moves}"],
                             name=f"side{side}") for side in (0, 1)]
    done = cbench("ab", "-format=json", f"-count={count}", "-benchtime=40x", *sides)
    row = json.loads(done.stdout)["comparisons"][0]
    # In full the six make it over 5 ms.
    assert (row["old"] > 0.004, row["new"] > 0.004) == (counted, counted)
