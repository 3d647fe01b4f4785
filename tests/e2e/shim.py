"""What the tests of the stand-alone shim share."""

import time
from pathlib import Path

from harness import SHIM, compile_program, parse_results, run, start
from profiles import samples, total

PROFILE = "heap.pb.gz"
EVERYTHING = dict(MEMPROFILE=PROFILE, MEMPROFILERATE=1)


def environment(**variables):
    """Preloads the shim; OUT=x stands for BENCHALLOC_OUT=x."""
    return {"LD_PRELOAD": SHIM, **{f"BENCHALLOC_{k}": v for k, v in variables.items()}}


def _split(options):
    variables = {key: options.pop(key) for key in list(options) if key.isupper()}
    return {**options, "env": {**environment(**variables), **options.get("env", {})}}


def shim_run(*argv, **options):
    """As run(), under the shim. Options in capitals are its variables."""
    return run(*argv, **_split(options))


def shim_start(*argv, **options):
    return start(*argv, **_split(options))


def scenario(group, name, *args, **compiling):
    """The command for a scenario of fixtures/shim_GROUP.c."""
    return (compile_program(f"shim_{group}.c", name=group, **compiling), name, *args)


def only_line(text):
    """The result, which must be all that the text holds."""
    assert len(text.splitlines()) == 1, text
    [result] = parse_results(text)
    return result


def warnings(text):
    return [line for line in text.splitlines() if line.startswith("benchalloc: warning: ")]


def counts(result):
    return result["allocs/op"], result["B/op"], result["frees/op"]


def files(pattern="*"):
    return sorted(path.name for path in Path().glob(pattern))


def kept(found, **where):
    """The live blocks that the fixtures' keep() made."""
    return total(found, "inuse_objects", leaf="keep", **where)


def profile_of(result, path=PROFILE):
    """Reads a profile of rate 1, whose totals must be those of the result line."""
    found = samples(path)
    assert (total(found, "alloc_objects"), total(found, "alloc_space")) == counts(result)[:2]
    return found


def await_ready(process):
    assert process.stdout.readline() == "ready\n"


def await_file(name):
    deadline = time.monotonic() + 60
    while not Path(name).exists():
        assert time.monotonic() < deadline, f"{name} never came; there is {files()}"
        time.sleep(0.005)
    return name
