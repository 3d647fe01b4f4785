"""Acting as a user: not root, outside the checkout, in a path with a space."""

import os
import pwd
import re
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, need, parse_results, pprof, run

VERSION = re.search(r"project\(cbench VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
ACCOUNT = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
JOBS = min(len(os.sched_getaffinity(0)), 8)


def hand_over(path):
    if ACCOUNT:
        run("chown", "-R", f"{ACCOUNT.pw_uid}:{ACCOUNT.pw_gid}", path)


@dataclass
class User:
    """Runs commands in one folder, with an environment that knows nothing of the checkout."""

    home: Path
    folder: Path
    enter: tuple = ()  # a command that leads into another mount namespace

    @property
    def projects(self):
        return self.home / "projects"

    def run(self, *argv, env=None, **options):
        become = ["setpriv", f"--reuid={ACCOUNT.pw_uid}", f"--regid={ACCOUNT.pw_gid}",
                  "--clear-groups"] if ACCOUNT else []
        cmake = Path(need("cmake")).parent
        variables = {"HOME": self.home, "TMPDIR": self.home, "LC_ALL": "C",
                     "PATH": f"/usr/local/bin:/usr/bin:/bin:{cmake}", **(env or {})}
        return run(*self.enter, *become, "env", "-i", "-C", self.folder,
                   *(f"{name}={value}" for name, value in variables.items()), *argv,
                   timeout=600, **options)

    def configure(self, project, *options, **more):
        return self.run("cmake", "-S", self.projects / project, "-B", "build", *options, **more)

    def build(self, *options):
        return self.run("cmake", "--build", "build", "-j", JOBS, *options)

    def ctest(self, *options, **more):
        return self.run("ctest", "--test-dir", "build", "-V", *options, **more).stdout


def files_under(root):
    return {str(path.relative_to(root)) for path in root.rglob("*") if not path.is_dir()}


def weight(profile, kind, *frames):
    """Sums the samples whose stacks begin with `frames`, by the names in the file itself."""
    output = pprof("-traces", "-symbolize=none", f"-sample_index={kind}", profile).stdout
    # With no symbolizing, pprof also leaves a C++ name mangled.
    stack = r"\s+".join(rf"(?:{name}|_ZL?{len(name)}{name}\w+)" for name in frames)
    return sum(map(int, re.findall(rf"^ *(\d+) +{stack}$", output, re.M)))


def check_main_job(user, runner, library):
    """Runs the benchmark with both profiles. Returns the warnings."""
    done = user.run(runner, library, "-bench", ".", "-count", 2, "-benchtime", "150ms",
                    "-cpuprofile", "cpu.pb.gz", "-memprofile", "mem.pb.gz", "-memprofilerate", 1)
    results = parse_results(done.stdout)
    assert [(r["B/op"], r["allocs/op"]) for r in results] == [(4096, 1)] * 2
    assert "through the PLT" not in done.stderr
    assert (user.folder / "cpu.pb.gz").stat().st_uid != 0

    assert weight(user.folder / "cpu.pb.gz", "samples", "stir", "BenchmarkWork") > 0
    assert (weight(user.folder / "mem.pb.gz", "alloc_objects", "make_box", "BenchmarkWork")
            == sum(r.iterations for r in results))
    return done.stderr


def check_smoke_test(user, *options):
    """There is one test. It runs one iteration, and fails when the benchmark does."""
    output = user.ctest(*options)
    assert "0 tests failed out of 1\n" in output
    assert re.findall(r"BenchmarkWork\S*\s+(\d+)\s", output) == ["1"]
    assert "asked to fail" in user.ctest(*options, env={"WORK_FAILS": 1}, status=8)
    return output


def check_find_package(user, prefix, *options, language="C", **more):
    user.configure("found", f"-DLANGUAGE={language}", "-DCMAKE_BUILD_TYPE=RelWithDebInfo",
                   *options, **more)
    commands = user.build("--target", "work", "by_hand", "--verbose").stdout
    assert "-fno-semantic-interposition" in commands and "-Bsymbolic-functions" in commands
    runner = (user.folder / "build/runner.txt").read_text()
    assert runner == str(prefix / "bin/cbench")
    check_smoke_test(user)
    check_main_job(user, runner, "build/libwork.so")


def check_pkg_config(user, runner, env=None):
    flags = user.run("pkg-config", "--cflags", "--libs", "cbench", env=env).stdout.strip()
    assert {"-fPIC", "-fno-semantic-interposition", "-Wl,-Bsymbolic-functions"} <= {*flags.split()}
    assert user.run("pkg-config", "--modversion", "cbench", env=env).stdout == f"{VERSION}\n"
    # As in a makefile, the shell reads the flags, and so the backslash before a space.
    user.run("sh", "-c", f'cc -O2 -g -shared "$0" {flags} -o libwork.so',
             user.projects / "work_bench.c")
    check_main_job(user, runner, "libwork.so")


def check_bare_preload(user, env=None):
    """The loader finds the shim by its name alone, and the shim finds its helper."""
    user.run("cc", "-O1", "-g", user.projects / "program.c", "-o", "program")
    done = user.run("./program", env={
        "LD_PRELOAD": "libbenchalloc.so", "BENCHALLOC_MEMPROFILE": "heap.pb.gz",
        "BENCHALLOC_MEMPROFILERATE": 1, **(env or {})})
    assert [(r["B/op"], r["allocs/op"]) for r in parse_results(done.stderr)] == [(7000, 7)]
    assert weight(user.folder / "heap.pb.gz", "alloc_objects", "make_block", "main") == 7
