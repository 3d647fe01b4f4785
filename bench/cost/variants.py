"""What is measured. To add a variant, yield one more from a group; to add a group, list it.

A group gets the folder that holds cbench, and a function that runs a command in the scratch folder.
The variants run there too.
"""

import functools
import os
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterator, Optional, Sequence

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CC, CXX = os.environ.get("CC", "cc"), os.environ.get("CXX", "c++")
LIBRARY = ["-O2", "-g", "-shared", "-fPIC", "-fno-semantic-interposition",
           "-Wl,-Bsymbolic-functions"]
PROFILE = "heap.out"
SELDOM = 5

Make = Callable[..., str]
Environment = dict[str, str]


@dataclass
class Variant:
    """A command that prints one result line."""

    name: str
    argv: Sequence[object]
    references: tuple[str, ...] = ()  # the variants that it is compared with
    env: Environment = field(default_factory=dict)
    every: int = 1  # it takes part in one round of so many
    pinned: bool = True


def program(name: str) -> Optional[str]:
    path = shutil.which(name)
    if not path:
        print(f"{name} is not installed, and is left out", file=sys.stderr)
    return path


def system_library(make: Make, name: str, package: str) -> Optional[str]:
    path = make(CC, f"-print-file-name={name}").strip()
    if os.path.isabs(path):
        return path
    print(f"{name} is left out: install {package}", file=sys.stderr)
    return None


@functools.cache
def tools(build: Path, make: Make) -> dict[str, Environment]:
    """The environment that puts a program under each tool. The profilers write PROFILE."""
    shim = {"LD_PRELOAD": str(build / "libbenchalloc.so"), "BENCHALLOC_OUT": os.devnull}
    sampled = {**shim, "BENCHALLOC_MEMPROFILE": PROFILE}
    found: dict[str, Environment] = {
        "none": {}, "count": shim, "sampled": sampled,
        "exact": {**sampled, "BENCHALLOC_MEMPROFILERATE": "1"}}
    # Its recorder alone, writing to a file: the usual pipe to its symbolizer would only slow it.
    if heaptrack := program("heaptrack"):
        recorder = Path(heaptrack).resolve().parents[1] / "lib/heaptrack/libheaptrack_preload.so"
        found["heaptrack"] = {"LD_PRELOAD": str(recorder), "DUMP_HEAPTRACK_OUTPUT": PROFILE}
    return found


def launch(env: Environment, *argv: object, runs: int = 1) -> list[object]:
    return ["./launch", runs, *(f"{name}={value}" for name, value in env.items()), *argv]


def with_stopwatch(env: Environment) -> Environment:
    # Destructors run in the order of this list.
    return {**env, "LD_PRELOAD": f"./libstopwatch.so {env.get('LD_PRELOAD', '')}"}


def prepare(make: Make) -> None:
    """Builds what several groups use."""
    make(CC, "-O2", HERE / "launch.c", "-o", "launch")
    make(CC, *LIBRARY, HERE / "stopwatch.c", "-o", "libstopwatch.so")
    make(CC, "-O2", "-g", "-pthread", HERE / "churn.c", "-o", "churn")


def churn_argv(tool: str) -> list[object]:
    return ["./churn", {"exact": 300000, "heaptrack": 100000}.get(tool, 2000000)]


def churn(build: Path, make: Make) -> Iterator[Variant]:
    make(CC, *LIBRARY, HERE / "floor.c", "-o", "libfloor.so")
    bare, floor, heaptrack = (f"Churn/tool={tool}" for tool in ("none", "floor", "heaptrack"))
    yield Variant(floor, churn_argv("floor"), (bare,), {"LD_PRELOAD": "./libfloor.so"})
    for tool, env in tools(build, make).items():
        references = {"none": (), "exact": (bare, heaptrack), "heaptrack": (bare,)}
        yield Variant(f"Churn/tool={tool}", churn_argv(tool), references.get(tool, (bare, floor)),
                      env)
    if memusage := system_library(make, "libmemusage.so", "libc6"):
        yield Variant("Churn/tool=memusage", churn_argv("memusage"), (bare,),
                      {"LD_PRELOAD": memusage})
    if program("valgrind"):
        yield Variant("Churn/tool=dhat", ["valgrind", "-q", "--tool=dhat",
                                          f"--dhat-out-file={os.devnull}", "./churn", 30000],
                      (bare,), every=SELDOM)


def samplers(_build: Path, make: Make) -> Iterator[Variant]:
    argv = churn_argv("none")
    if library := system_library(make, "libjemalloc.so.2", "libjemalloc2"):
        env, bare = {"LD_PRELOAD": library}, "Churn/tool=jemalloc"
        yield Variant(bare, argv, env=env)
        yield Variant(f"{bare}_sampled", argv, (bare,),
                      {**env, "MALLOC_CONF": "prof:true,lg_prof_sample:19"})
        yield Variant(f"{bare}_exact", ["./churn", 10000], (bare,),
                      {**env, "MALLOC_CONF": "prof:true,lg_prof_sample:0"})
    if library := system_library(make, "libtcmalloc.so.4", "libgoogle-perftools4"):
        env, bare = {"LD_PRELOAD": library}, "Churn/tool=tcmalloc"
        yield Variant(bare, argv, env=env)
        yield Variant(f"{bare}_sampled", argv, (bare,),
                      {**env, "TCMALLOC_SAMPLE_PARAMETER": "524288"})


def threads(build: Path, make: Make) -> Iterator[Variant]:
    """One thread here is not the main one, since glibc is quicker in a process without any."""
    for tool, env in tools(build, make).items():
        for count in 1, 2:
            yield Variant(f"Threads/tool={tool}/n={count}", [*churn_argv(tool), count],
                          (f"Threads/tool=none/n={count}",) * (tool != "none"), env, pinned=False)


def harnesses(build: Path, make: Make) -> Iterator[Variant]:
    make(CC, *LIBRARY, HERE / "loop_bench.c", "-o", "libloop.so")
    commands: dict[str, list[object]] = {"cbench": [build / "cbench", "libloop.so"]}
    if program("go"):
        make("go", "test", "-c", "-o", "loop.test", HERE / "loop_test.go")
        commands["go"] = ["./loop.test"]
    for harness, argv in commands.items():
        def versus(name: str) -> tuple[str, ...]:
            return (f"{name}/harness=go",) * (harness != "go")
        for name, length in ("Empty", "30000000x"), ("Pause", "2000x"):
            yield Variant(f"{name}/harness={harness}",
                          [*argv, "-test.bench", name, "-test.benchtime", length], versus(name))
        yield Variant(f"Start/harness={harness}",
                      launch({}, *argv, "-test.bench=Empty", "-test.benchtime=1x", runs=5),
                      versus("Start"))
    if system_library(make, "libbenchmark.so", "libbenchmark-dev"):
        make(CXX, "-O2", HERE / "loop_gbench.cc", "-lbenchmark", "-o", "loop_gbench")
        for name in "Empty", "Pause":
            yield Variant(f"{name}/harness=google", ["./loop_gbench", f"--benchmark_filter={name}"],
                          (f"{name}/harness=go",))
    for lang, compiler in ("c", CC), ("c++", CXX):
        yield Variant(f"Compile/lang={lang}", launch({}, compiler, *LIBRARY, "-x", lang,
                                                     HERE / "one_bench.c", "-o", "libone.so"),
                      every=SELDOM)


def shim_start(build: Path, _make: Make) -> Iterator[Variant]:
    shim = {"LD_PRELOAD": str(build / "libbenchalloc.so")}
    yield Variant("Spawn/tool=none", launch({}, program("true"), runs=30))
    yield Variant("Spawn/tool=count", launch(shim, program("true"), runs=30))


QUERY = """create table t as with recursive n(i) as (select 1 union all select i + 1 from n
           where i < 150000) select i, printf('row %d', i * 7919 % 50000) as s from n;
           create index by_s on t(s); select count(*) from (select upper(s) || i from t
           group by s order by 1);"""
SCRIPT = """import json, re
rows = [{"id": i, "text": "word %d " % i * 90, "tags": list(range(i % 100))} for i in range(9000)]
print(sum(len(re.split(" ", row["text"])) for row in json.loads(json.dumps(rows))))"""
SOURCE = """#include <map>
#include <string>
#include <vector>
int count(const std::vector<std::string> &words)
{
    std::map<std::string, int> seen;
    for (const auto &word : words)
        seen[word]++;
    return seen.size();
}"""


def programs(build: Path, make: Make) -> Iterator[Variant]:
    Path("words.cc").write_text(SOURCE)
    make(CXX, "-E", "words.cc", "-o", "words.ii")
    compiler = make("g++", "-print-prog-name=cc1plus").strip()
    commands: dict[str, list[str]] = {
        "python3": [sys.executable, "-S", "-c", SCRIPT],
        "cc1plus": [compiler, "-quiet", "-fpreprocessed", "-O2", "words.ii", "-o", "-"]}
    if program("sqlite3"):
        commands["sqlite3"] = ["sqlite3", ":memory:", QUERY]
    for name, argv in commands.items():
        for tool, env in tools(build, make).items():
            references = ["none"] * (tool != "none") + ["heaptrack"] * (tool == "exact")
            yield Variant(f"Program/cmd={name}/tool={tool}", launch(with_stopwatch(env), *argv),
                          tuple(f"Program/cmd={name}/tool={other}" for other in references),
                          every=SELDOM if tool in ("exact", "heaptrack") else 1)


def scaling(build: Path, make: Make) -> Iterator[Variant]:
    make(CC, "-O2", "-g", "-pthread", HERE / "scale.c", "-o", "scale")
    shapes = {"base": (100000, 2, 2000), "allocations": (1000000, 2, 2000),
              "threads": (100000, 20, 2000), "stacks": (100000, 2, 20000)}
    for tool in "none", "sampled", "exact":
        env = with_stopwatch(tools(build, make)[tool])
        for more, shape in shapes.items():
            yield Variant(f"Scale/tool={tool}/more={more}", launch(env, "./scale", *shape),
                          (f"Scale/tool={tool}/more=base",) * (more != "base"), every=SELDOM)


def symbolizing(build: Path, make: Make) -> Iterator[Variant]:
    if system_library(make, "librados.so.2", "librados2-dbg"):
        make(CC, "-O2", "-g", HERE / "ceph_client.c", "-o", "ceph_client")
        yield Variant("Symbolize/cmd=ceph", launch(with_stopwatch(tools(build, make)["exact"]),
                                                   "./ceph_client"), every=4 * SELDOM)


GROUPS = [churn, samplers, threads, harnesses, shim_start, programs, scaling, symbolizing]
