"""FetchContent, from a local git URL."""

import re
from pathlib import Path

import pytest

from user import check_main_job, check_smoke_test, files_under


@pytest.fixture(scope="module")
def parent(new_user, repository):
    user = new_user()
    user.configure("fetched", f"-DURL={repository}")
    user.build("--target", "work")
    return user


def test_building_the_benchmark_alone_is_enough_to_run_it(parent):
    check_smoke_test(parent)
    runner = (parent.folder / "build/runner.txt").read_text()
    warnings = check_main_job(parent, runner, "build/libwork.so")
    # The parent has no build type, and cbench says so instead of choosing one.
    assert "without optimisation" in warnings


def test_none_of_our_examples_or_tests_is_built_or_looked_for(parent):
    parent.build()
    build = parent.folder / "build"
    made = {path.name for path in (build / "_deps/cbench-build").iterdir()}
    assert made - {"CMakeFiles", "Makefile", "cmake_install.cmake", "CTestTestfile.cmake"} == {
        "src", "cbench", "cbench-symbolize", "cbench-worker", "libbenchalloc.so"}
    cache = (build / "CMakeCache.txt").read_text()
    assert not re.findall("(?i)cmocka|protoc|protobuf|snappy|nanopb|codec_|benchmark_DIR", cache)


def test_the_parent_installs_only_its_own_files(parent):
    parent.run("cmake", "--install", "build", "--prefix", "prefix")
    assert files_under(parent.folder / "prefix") == {"lib/libwork.so"}
    assert not list((parent.folder / "build").glob("CPack*"))


def test_a_multi_config_parent_with_settings_of_its_own(user, repository):
    user.configure("opinionated", "-G", "Ninja Multi-Config", f"-DURL={repository}")
    user.build("--config", "Debug", "--target", "work")
    check_smoke_test(user, "-C", "Debug")
    runner = Path((user.folder / "build/runner-Debug.txt").read_text())
    check_main_job(user, runner, "build/lib/libwork.so")
    for name in "cbench-worker", "libbenchalloc.so":
        needed = re.findall(r"NEEDED.*\[(lib.*)\]",
                            user.run("readelf", "-d", runner.with_name(name)).stdout)
        assert needed == ["libc.so.6"]
