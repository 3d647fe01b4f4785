"""What is measured. To add a variant, yield one more from a group; to add a group, list it."""

import os
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CC, CXX = os.environ.get("CC", "cc"), os.environ.get("CXX", "c++")
LIBRARY = ["-O2", "-g", "-shared", "-fPIC", "-fno-semantic-interposition",
           "-Wl,-Bsymbolic-functions"]


@dataclass
class Variant:
    """A command that prints one result line or, if `timed`, whose own duration is the result."""

    name: str
    argv: list
    references: tuple = ()  # the variants that it is compared with
    env: dict = field(default_factory=dict)
    timed: bool = False


# A group gets the folder that holds cbench, and a function that runs a command in the scratch
# folder. The variants run there too.


def churn(build, make):
    make(CC, "-O2", "-g", HERE / "churn.c", "-o", "churn")
    make(CC, *LIBRARY, HERE / "floor.c", "-o", "libfloor.so")
    argv = ["./churn", "1000000"]
    bare, floor = "Churn/shim=none", "Churn/shim=floor"
    yield Variant(bare, argv)
    yield Variant(floor, argv, (bare,), {"LD_PRELOAD": "./libfloor.so"})
    shim = {"LD_PRELOAD": str(build / "libbenchalloc.so"), "BENCHALLOC_OUT": os.devnull}
    yield Variant("Churn/shim=benchalloc", argv, (bare, floor), shim)


def loop(build, make):
    make(CC, *LIBRARY, HERE / "loop_bench.c", "-o", "libloop.so")
    go = shutil.which("go")
    if go:
        make(go, "test", "-c", "-o", "loop.test", HERE / "loop_test.go")
    else:
        print("no go in PATH: its variants are left out", file=sys.stderr)
    for name, length in ("Empty", "30000000x"), ("Pause", "2000x"):
        flags = ["-test.bench", name, "-test.benchtime", length]
        if go:
            yield Variant(f"{name}/harness=go", ["./loop.test", *flags])
        yield Variant(f"{name}/harness=cbench", [build / "cbench", "libloop.so", *flags],
                      (f"{name}/harness=go",))


def compilation(build, make):
    for lang, compiler in ("c", CC), ("c++", CXX):
        argv = [compiler, *LIBRARY, "-x", lang, HERE / "one_bench.c", "-o", "libone.so"]
        yield Variant(f"Compile/lang={lang}", argv, timed=True)


GROUPS = [churn, loop, compilation]
