"""What end-to-end tests share: running programs, compiling fixtures, reading results.

CBENCH_BUILD names the build directory; the default is build/ in the repository.
"""

import atexit
import contextlib
import csv
import functools
import os
import re
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
TESTDATA = ROOT / "testdata"
BUILD = Path(os.environ.get("CBENCH_BUILD", ROOT / "build")).resolve()
CBENCH = BUILD / "cbench"
SHIM = BUILD / "libbenchalloc.so"

LIBRARY_FLAGS = ("-shared", "-fPIC", "-fno-semantic-interposition", "-Wl,-Bsymbolic-functions")
SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|:\d+:\d+: runtime error: ")


def _built_with_sanitizers():
    cache = BUILD / "CMakeCache.txt"
    text = cache.read_text() if cache.exists() else ""
    return bool(re.search(r"^CBENCH_SANITIZE:\w+=(ON|1|TRUE|YES)$", text, re.M | re.I))


SANITIZED = _built_with_sanitizers()


# Tools


def missing(what):
    """Skips the test, except in CI, where a skip would quietly drop a check."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"{what} is missing, and CI must have it")
    pytest.skip(f"needs {what}")


def need(tool):
    """Returns the path of a program, preferring the pinned copy in .tools/."""
    path = os.pathsep.join([str(ROOT / ".tools"), os.environ.get("PATH", os.defpath)])
    return shutil.which(tool, path=path) or missing(tool)


def need_library(name):
    """Returns the path of a system library, given a file name such as libjemalloc.so."""
    path = Path(run(need("cc"), f"-print-file-name={name}").stdout.strip())
    return path.resolve() if path.is_absolute() else missing(name)


def need_built(name):
    """Returns the path of something that the build may leave out."""
    return BUILD / name if (BUILD / name).exists() else missing(name)


# Running


def start(*argv, env=None, **options):
    """Starts a process group with piped text output. `env` adds variables; None removes one."""
    merged = {**os.environ, **(env or {})}
    defaults = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                    encoding="utf-8", errors="replace", start_new_session=True)
    return subprocess.Popen([str(arg) for arg in argv],
                            env={k: str(v) for k, v in merged.items() if v is not None},
                            **{**defaults, **options})


def finish(process, *, status=0, timeout=60, input=None):
    """Waits for what start() began and checks its exit status, unless `status` is None."""
    try:
        stdout, stderr = process.communicate(input, timeout)
    except subprocess.TimeoutExpired as expired:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        pytest.fail(f"{process.args} outlasted {timeout} s\n{expired.stdout}\n{expired.stderr}")
    story = f"{' '.join(process.args)}\n--- stdout\n{stdout}\n--- stderr\n{stderr}"
    # Sanitizers exit with 1, which many tests expect for other reasons.
    if SANITIZED and SANITIZER_REPORT.search(stderr or ""):
        pytest.fail(f"sanitizer report: {story}")
    if status is not None and process.returncode != status:
        pytest.fail(f"exit status {process.returncode}, expected {status}: {story}")
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def run(*argv, status=0, timeout=60, input=None, **options):
    """Runs a program to its end; see start() and finish() for the options."""
    if input is not None:
        options["stdin"] = subprocess.PIPE
    return finish(start(*argv, **options), status=status, timeout=timeout, input=input)


def cbench(*args, **options):
    if SANITIZED and (options.get("env") or {}).get("LD_PRELOAD"):
        pytest.skip("ASan refuses to start behind a preloaded library")
    return run(CBENCH, *args, **options)


# Compiling


@functools.lru_cache(maxsize=None)
def _scratch_root():
    path = tempfile.mkdtemp(prefix="cbench-test-")
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return path


def _scratch():
    return Path(tempfile.mkdtemp(dir=_scratch_root()))


def _source_file(source, path_for_text):
    """A file name is looked up in tests/fixtures/; anything else is source text."""
    if isinstance(source, Path) or re.fullmatch(r"[\w./-]+", source):
        return FIXTURES / source
    path_for_text.write_text(source)
    return path_for_text


@functools.lru_cache(maxsize=None)
def _compile(sources, output, flags, compiler, cxx):
    folder = _scratch()
    suffix = ".cpp" if cxx else ".c"
    files = [_source_file(s, folder / f"source{i}{suffix}") for i, s in enumerate(sources)]
    cxx = cxx or any(file.suffix in (".cc", ".cpp") for file in files)
    run(need(compiler or ("c++" if cxx else "cc")), "-O2", "-g", "-pthread",
        f"-I{ROOT / 'include'}", f"-I{FIXTURES}", *files, "-o", folder / output, *flags,
        timeout=120)
    return folder / output


def _default_name(source):
    return Path(source).stem if re.fullmatch(r"[\w./-]+", str(source)) else "fixture"


def compile_program(*sources, name=None, flags=(), compiler=None, cxx=False):
    """Builds a program at -O2 -g from fixture names or source text, and returns its path.

    `cxx` says that source text is C++. `flags` come last, so they override. Equal calls share
    one build: copy the file before changing it.
    """
    return _compile(sources, name or _default_name(sources[0]), tuple(flags), compiler, cxx)


def compile_library(*sources, name=None, flags=(), compiler=None, cxx=False, base=LIBRARY_FLAGS):
    """As compile_program(), for libNAME.so; `base` replaces the recommended flags."""
    output = f"lib{name or _default_name(sources[0])}.so"
    return _compile(sources, output, (*base, *flags), compiler, cxx)


# Results


@dataclass
class Result:
    """One result line; result["ns/op"] is the value of that unit."""

    full_name: str
    iterations: int
    values: dict

    @property
    def name(self):
        """The name without its CPU suffix."""
        return re.sub(r"-\d+$", "", self.full_name)

    def __getitem__(self, unit):
        return self.values[unit]

    def __contains__(self, unit):
        return unit in self.values


def parse_results(text):
    """Returns the result lines in order. A torn or malformed one fails the test."""
    results = []
    for line in text.splitlines():
        fields = line.split()
        if not line.startswith("Benchmark") or len(fields) == 1:  # -v prints bare names
            continue
        assert len(fields) >= 4 and len(fields) % 2 == 0, f"malformed result: {line!r}"
        values = {unit: float(value) for value, unit in zip(fields[2::2], fields[3::2])}
        results.append(Result(fields[0], int(fields[1]), values))
    return results


def results_by_name(text):
    """Maps each name, without its CPU suffix, to its results."""
    grouped = {}
    for result in parse_results(text):
        grouped.setdefault(result.name, []).append(result)
    return grouped


def parse_config(text):
    """Returns the `key: value` lines; the last value of a key wins."""
    return dict(re.findall(r"^([a-z][^\sA-Z:]*):[ \t]+(.*)$", text, re.M))


# Oracles


def benchstat(*args, **options):
    """Runs Go's benchstat. It reports lines that it cannot parse on stderr, and still exits 0."""
    return run(need("benchstat"), *args, **options)


def benchstat_rows(*args):
    """Returns benchstat's tables as lists of cells."""
    return list(csv.reader(benchstat("-format", "csv", *args).stdout.splitlines()))


def pprof(*args, timeout=300, **options):
    """Runs `go tool pprof`. The timeout allows for Go building the tool on first use."""
    return run(need("go"), "tool", "pprof", *args, timeout=timeout, **options)
