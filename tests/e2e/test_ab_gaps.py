"""`cbench ab` when allocations could be counted in only some epochs."""

import json

import pytest

from harness import cbench, compile_library

SOURCE = """
#define _GNU_SOURCE
#include <cbench.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
CBENCH(Plugin, b) {
    char name[] = SIDE "-a";
    while (mkdir(name, 0700) != 0)
        name[sizeof name - 2]++;
    if (name[sizeof name - 2] == GAP)
        cbench_keep(dlopen("libm.so.6", RTLD_NOW | RTLD_DEEPBIND));
    while (cbench_loop(b))
        free(cbench_opaque(malloc(8)));
}
"""


def compare(gaps, *flags, **options):
    """Each side passes the shim by in one process: its first for "a", its second for "b"."""
    sides = [compile_library(SOURCE, flags=[f'-DSIDE="{side}"', f"-DGAP='{gap}'"])
             for side, gap in zip(("old", "new"), gaps)]
    return cbench("ab", "-count=8", "-benchtime=100x", *flags, *sides, **options)


@pytest.mark.parametrize("gaps", ["-d", "ce"])
@pytest.mark.parametrize("form", ["text", "csv", "markdown"])
def test_tables_say_it_in_words(gaps, form):
    done = compare(gaps, "-format", form)
    assert "NaN" not in done.stdout and "Inf%" not in done.stdout
    assert done.stdout.count("not in every epoch") == 2
    assert "some epochs lack this unit" in done.stdout + done.stderr


def test_json_and_the_gate_give_the_cause():
    found = json.loads(compare("-d", "-format=json", "-threshold=allocs/op=0", status=1).stdout)
    notes = {c["unit"]: (c["delta_pct"] is None, c["notes"]) for c in found["comparisons"]}
    assert notes["allocs/op"] == (True, ["some epochs lack this unit"])
    assert notes["sec/op"] == (False, [])
    reason, = found["unjudged"]
    assert reason.endswith("some epochs lack this unit")


def test_whole_epochs_are_compared():
    assert "every epoch" not in compare("--").stdout
