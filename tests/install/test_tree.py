"""`cmake --install`: into a folder that is then moved, and into the system."""

import re
from pathlib import Path

import pytest

from user import (VERSION, check_bare_preload, check_find_package, check_pkg_config,
                  check_smoke_test, files_under)

FILES = {
    "bin/cbench", "include/benchalloc.h", "include/cbench.h", "lib/libbenchalloc.so",
    "lib/cmake/cbench/CbenchAddBenchmark.cmake", "lib/cmake/cbench/cbench-config.cmake",
    "lib/cmake/cbench/cbench-config-version.cmake", "lib/cmake/cbench/cbench-targets.cmake",
    "lib/cmake/cbench/cbench-targets-relwithdebinfo.cmake", "lib/pkgconfig/cbench.pc",
    "libexec/cbench/cbench-symbolize", "libexec/cbench/cbench-worker",
    "share/bash-completion/completions/cbench", "share/doc/cbench/LICENSE",
    "share/man/man1/cbench.1", "share/zsh/site-functions/_cbench"}


def test_it_holds_these_files_for_everyone(tree):
    assert files_under(tree) == FILES
    assert {path.stat().st_mode & 0o7777 for path in tree.rglob("*")} == {0o644, 0o755}


def test_it_records_no_path(user, tree):
    for name in FILES:
        content = (tree / name).read_bytes()
        if content.startswith(b"\x7fELF"):
            assert not re.search("RPATH|RUNPATH", user.run("readelf", "-d", tree / name).stdout)
        else:
            assert bytes(user.home) not in content, name


def test_pkg_config(user, tree):
    check_pkg_config(user, tree / "bin/cbench", {"PKG_CONFIG_PATH": tree / "lib/pkgconfig"})


@pytest.mark.parametrize("language", ["C", "CXX"])
def test_find_package(user, tree, language):
    check_find_package(user, tree, f"-DCMAKE_PREFIX_PATH={tree}", f"-DWANTED={VERSION}",
                       language=language)


def test_find_package_refuses_an_older_version(user, tree):
    done = user.configure("found", "-DLANGUAGE=C", f"-DCMAKE_PREFIX_PATH={tree}", "-DWANTED=999",
                          status=1)
    assert f"version: {VERSION}" in done.stderr


def test_a_cross_build_tests_only_through_its_emulator(user, tree):
    user.configure("found", "-DLANGUAGE=C", f"-DCMAKE_PREFIX_PATH={tree}",
                   "-DCMAKE_SYSTEM_NAME=Linux")
    user.build()
    assert re.search(r"work\.smoke .*Disabled", user.ctest())
    user.configure("found", '-DCMAKE_CROSSCOMPILING_EMULATOR=sh;-c;echo emulating $# && "$@";sh')
    assert "emulating 4" in check_smoke_test(user)


def test_bare_preload_through_the_library_path(user, tree):
    check_bare_preload(user, {"LD_LIBRARY_PATH": tree / "lib"})


def test_another_prefix_leaves_the_loader_alone(user, install):
    output = install(user.run, "--prefix", "here").stdout
    assert f"add {user.folder}/here/lib to LD_LIBRARY_PATH" in output
    assert "ldconfig" not in output


def test_a_staged_install_leaves_the_loader_alone(user, install):
    assert "ldconfig" not in install(user.run, env={"DESTDIR": user.folder}).stdout
    assert files_under(user.folder / "usr/local") == FILES


def test_a_system_install_needs_no_settings(user, system, install):
    install(system)
    assert "/usr/local/lib/libbenchalloc.so" in system("/sbin/ldconfig", "-p").stdout
    check_bare_preload(user)
    check_pkg_config(user, "cbench")
    check_find_package(user, Path("/usr/local"))


def test_a_user_who_cannot_run_ldconfig_is_told(user, system, install):
    system("mount", "-t", "tmpfs", "-o", "mode=777", "tmpfs", "/usr/local")
    assert "run ldconfig as root" in " ".join(install(user.run).stderr.split())
