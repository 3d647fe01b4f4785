"""Profiles name the right code, whatever built it. `go tool pprof` and addr2line are the judges."""

import os
import re
import shutil
import signal
import socket
import time
import urllib.error
import urllib.request
from collections import namedtuple
from pathlib import Path

import pytest

from harness import (FIXTURES, cbench, compile_library, finish, missing, need, need_library, pprof,
                     run, start)

SOURCE = FIXTURES / "symbolize.c"
PROFILE = "mem.pb.gz"
OPS = 10

Frame = namedtuple("Frame", "name file line start_line")
Location = namedtuple("Location", "address mapping frames")
Mapping = namedtuple("Mapping", "start offset file build_id flags")


def line_of(comment):
    lines = SOURCE.read_text().splitlines()
    return next(n for n, text in enumerate(lines, 1) if f"/* {comment} */" in text)


def record(library, path=PROFILE, ops=OPS, **options):
    return cbench(library, "-benchtime", f"{ops}x", "-memprofile", path, "-memprofilerate", "1",
                  **options)


def local_copy(**options):
    return Path(shutil.copy(compile_library("symbolize.c", **options), ".")).resolve()


def build_id(path):
    return re.search(r"Build ID: (\w+)", run(need("readelf"), "-n", path).stdout)[1]


def parse_mappings(text):
    pattern = r"^(\d+): (\w+)/\w+/(\w+) (\S+) (\w*) ?(.*)$"
    return {number: Mapping(int(begin, 16), int(offset, 16), *rest)
            for number, begin, offset, *rest in re.findall(pattern, text, re.M)}


def parse_locations(text, mappings):
    locations = {}
    pattern = r"^ *(\d+): (0x\w+) (?:M=(\d+) )?(.*(?:\n {13}.*)*)"
    for number, address, mapping, lines in re.findall(pattern, text, re.M):
        frames = [Frame(name, file, int(line), int(first)) for name, file, line, first
                  in re.findall(r"^ *(.+) (\S*?):(\d+)(?::\d+)? s=(\d+)", lines, re.M)]
        locations[number] = Location(int(address, 16), mappings.get(mapping), frames)
    return locations


def read_stacks(*flags, env=None):
    """Maps each size of allocation to its locations. pprof must have nothing to complain of."""
    result = pprof("-raw", *flags, PROFILE, env=env)
    assert result.stderr == ""
    samples, locations, mappings = re.split(r"^(?:Locations|Mappings)$", result.stdout, flags=re.M)
    locations = parse_locations(locations, parse_mappings(mappings))
    return {int(space) // int(objects): [locations[number] for number in stack.split()]
            for objects, space, stack
            in re.findall(r"^ +(\d+) +(\d+) +\d+ +\d+: (.*)$", samples, re.M)}


def names(location):
    return [frame.name for frame in location.frames]


def file_address(location, path):
    """Turns an address into the file's own, by way of its offset, as binutils would."""
    offset = location.address - location.mapping.start + location.mapping.offset
    headers = run(need("readelf"), "-lW", path).stdout
    segment = re.search(r"LOAD +(\w+) (\w+) .* R E ", headers)
    return offset - int(segment[1], 16) + int(segment[2], 16)


def assert_fully_named(stacks):
    assert [frame[:3] for frame in stacks[1001][0].frames] == [
        (name, str(SOURCE), line_of(f"at {name}")) for name in ("churn", "middle", "outer")]
    assert [frame.start_line for frame in stacks[1001][0].frames[1:]] == [
        line_of("start of middle"), line_of("start of outer")]
    assert stacks[1002][0].frames[-1][:3] == ("split", str(SOURCE), line_of("at split"))


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", ""),
    ("gcc", "-O0"),
    ("gcc", "-gdwarf-4 -gz"),
    ("gcc", "-flto"),
    ("gcc", "-Wl,-z,noseparate-code,-z,max-page-size=0x200000"),
    ("clang", ""),
    ("clang", "-gdwarf-4 -fuse-ld=lld"),
    ("clang", "-flto -fuse-ld=lld"),
])
def test_frames_match_the_source_and_addr2line(compiler, flags):
    if "lld" in flags:
        need("ld.lld")
    library = compile_library("symbolize.c", compiler=compiler,
                              flags=["-Wl,--build-id", *flags.split()])
    record(library)
    stacks = read_stacks()
    assert_fully_named(stacks)
    leaf = stacks[1001][0]
    assert leaf.mapping[2:] == (str(library), build_id(library), "[FN][FL][LN][IN]")
    told = run(need("addr2line"), "-fe", library, hex(file_address(leaf, library))).stdout
    assert re.search(r":(\d+)", told)[1] == str(line_of("at churn"))


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_code_that_the_linker_dropped_lends_no_names_or_lines(linker):
    need(f"ld.{linker}")
    record(compile_library("symbolize.c", compiler="clang", flags=[
        "-DWITH_UNUSED", "-ffunction-sections", "-Wl,--gc-sections", f"-fuse-ld={linker}"]))
    assert_fully_named(read_stacks())


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", ["-gsplit-dwarf"]), ("gcc", ["-gsplit-dwarf", "-gdwarf-4"]),
    ("clang", ["-gsplit-dwarf"]), ("gcc", []),
])
def test_split_dwarf_and_relative_source_paths(compiler, flags):
    Path("src").mkdir()
    copy = Path(shutil.copy(SOURCE, "src")).resolve()
    run(need(compiler), "-O2", "-g", "-fPIC", *flags, f"-I{FIXTURES.parents[1] / 'include'}", "-c",
        "./src/symbolize.c")
    run(need(compiler), "-shared", "symbolize.o", "-o", "lib.so")
    record("./lib.so")
    assert [frame[:3] for frame in read_stacks()[1001][0].frames] == [
        (name, str(copy), line_of(f"at {name}")) for name in ("churn", "middle", "outer")]


@pytest.mark.parametrize("compiler, flags", [("g++", []), ("g++", ["-flto"]), ("clang++", [])])
def test_cxx_names_without_the_allocation_operators(compiler, flags):
    record(compile_library("symbolize.cpp", compiler=compiler, flags=flags))
    stacks = read_stacks()
    assert names(stacks[2001][0]) == ["shop::Cart::fill"]
    inlined, function = names(stacks[2002][0])
    assert inlined == "shop::(anonymous namespace)::Till::ring"
    assert re.fullmatch(r"shop::visit.*::operator\(\)", function)
    assert names(stacks[2003][0]) == ["shop::visit"]


def test_the_symbol_table_serves_without_dwarf():
    library = compile_library("symbolize.c", compiler="gcc", flags=["-g0"])
    assert "split.cold" in run(need("nm"), library).stdout
    record(library)
    stacks = read_stacks()
    assert [names(stacks[size][0]) for size in (1001, 1002)] == [["outer"], ["split"]]
    assert stacks[1001][0].mapping.flags == "[FN]"


def move_debug_info(library, debug):
    run(need("objcopy"), "--only-keep-debug", library, debug)
    run(need("objcopy"), "--strip-all", f"--add-gnu-debuglink={debug}", library)


@pytest.mark.parametrize("identity", ["sha1", "none"])
def test_a_debug_link_is_followed_only_to_the_same_build(identity):
    library = local_copy(flags=[f"-Wl,--build-id={identity}"])
    move_debug_info(library, "lib.debug")
    record(library)
    assert_fully_named(read_stacks())

    shutil.copy(compile_library("symbolize.c", flags=["-O0"]), "lib.debug")
    record(library)
    assert names(read_stacks()[1001][0]) == []


def test_a_debug_file_is_found_by_build_id():
    libc = build_id(need_library("libc.so.6"))
    if not Path(f"/usr/lib/debug/.build-id/{libc[:2]}/{libc[2:]}.debug").exists():
        missing("libc6-dbg")
    record(compile_library("symbolize.c"))
    frame = read_stacks()[17][0].frames[0]
    assert frame.name.endswith("strdup") and frame.file.endswith("strdup.c") and frame.line > 0


def test_names_that_dwz_moved_to_a_shared_file():
    library = local_copy(compiler="gcc")
    shutil.copy(library, "twin.so")
    run(need("dwz"), "-m", "shared.debug", library, "twin.so")
    record(library)
    assert_fully_named(read_stacks())

    shutil.copy(compile_library("symbolize.c", flags=["-O0"]), "shared.debug")
    record(library)
    assert names(read_stacks()[1001][0]) == ["outer"]


@pytest.mark.parametrize("flag", ["-fuse-ld=bfd", "-fuse-ld=lld", "-Wl,-z,max-page-size=0x200000"])
def test_pprof_resolves_a_stripped_library_later(flag):
    if "lld" in flag:
        need("ld.lld")
    # Go's DWARF reader gives up on a line table whose addresses descend, as they do once lld has
    # put the cold code last; so all code stays in one section.
    flags = ["-Wl,--build-id", "-fno-reorder-functions", "-fno-reorder-blocks-and-partition", flag]
    library = local_copy(compiler="gcc", flags=flags)
    run(need("strip"), library)
    record(library)
    stacks = read_stacks()
    assert names(stacks[1001][0]) == []
    assert names(stacks[1003][0]) == ["exported"]
    assert stacks[1001][0].mapping.flags == ""
    assert build_id(library) in pprof("-comments", PROFILE).stdout

    unstripped = compile_library("symbolize.c", compiler="gcc", flags=flags)
    stacks = read_stacks(env={"PPROF_BINARY_PATH": unstripped.parent})
    assert stacks[1001][0].frames[-1][:3] == ("outer", str(SOURCE), line_of("at churn"))


def test_no_debuginfod_server_is_asked():
    library = local_copy(flags=["-Wl,--build-id", "-s"])
    with socket.create_server(("127.0.0.1", 0)) as server:
        record(library, env={"DEBUGINFOD_URLS": f"http://127.0.0.1:{server.getsockname()[1]}",
                             "DEBUGINFOD_CACHE_PATH": Path("cache").resolve(),
                             "DEBUGINFOD_TIMEOUT": 1})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_library_rebuilt_during_the_run_keeps_its_addresses():
    replace = """
        #include <cbench.h>
        #include <stdio.h>
        #include <stdlib.h>
        CBENCH(Rebuild, b)
        {
            while (cbench_loop(b))
                free(cbench_opaque(malloc(1001)));
            rename("other.so", "lib.so");
        }
    """
    library = compile_library(replace, flags=["-Wl,--build-id"])
    shutil.copy(library, "lib.so")
    shutil.copy(compile_library("symbolize.c", flags=["-O0"]), "other.so")
    assert "lib.so: it has changed since it ran" in record("./lib.so").stderr
    leaf = read_stacks()[1001][0]
    assert names(leaf) == []
    assert leaf.mapping.build_id == build_id(library)


def test_top_list_and_diff_base_need_no_binary():
    library = local_copy()
    record(library, "base.pb.gz")
    record(library, ops=3 * OPS)
    library.unlink()

    top = pprof("-top", "-unit=B", PROFILE)
    assert top.stderr == ""
    assert "File: libsymbolize.so" in top.stdout and "Type: alloc_space" in top.stdout
    assert re.search(rf" {3 * OPS * 1001}B .* outer$", top.stdout, re.M)
    listing = pprof("-list", "^outer$", "-unit=B", PROFILE).stdout
    assert re.search(rf" {3 * OPS * 1001}B +{line_of('at outer')}: +middle\(\);", listing)
    diff = pprof("-top", "-unit=B", "-diff_base", "base.pb.gz", PROFILE).stdout
    assert re.search(rf" {2 * OPS * 1001}B .* outer$", diff, re.M)


def test_a_cpu_profile_has_inlined_frames():
    cbench(compile_library("symbolize.c"), "-benchtime", "300ms", "-cpuprofile", "cpu.pb.gz")
    top = pprof("-top", "-nodefraction=0", "cpu.pb.gz")
    assert top.stderr == ""
    assert "File: libsymbolize.so" in top.stdout and "Type: cpu" in top.stdout
    assert "churn (inline)" in top.stdout


def fetch(url):
    """Retries, because pprof announces its address before it listens."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        try:
            return direct.open(url, timeout=60).read().decode()
        except urllib.error.URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError):
                raise
            time.sleep(0.05)
    pytest.fail(f"nothing listens at {url}")


def test_the_web_interface_shows_flames_and_source():
    record(compile_library("symbolize.c"))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    server = start(need("go"), "tool", "pprof", "-no_browser", f"-http={address}", PROFILE)
    try:
        assert address in server.stderr.readline()
        assert '"outer"' in fetch(f"http://{address}/ui/flamegraph")
        assert "/* at outer */" in fetch(f"http://{address}/ui/source?f=outer")
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        finish(server, status=None)
