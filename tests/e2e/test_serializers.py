"""The serializer study: one iteration of everything, and its checks against faulty codecs."""

import re
from itertools import product
from pathlib import Path

import pytest

from harness import (ROOT, cbench, compile_library, missing, need_built, parse_results,
                     run)

STUDY = ROOT / "bench" / "serializers"
BOTH = ("encode", "decode")
# Each library's format, and the operations that it can stream.
LIBRARIES = {
    "cjson": ("json", ()), "jansson": ("json", BOTH), "json-c": ("json", ("decode",)),
    "yajl": ("json", BOTH), "libbson": ("schemaless", ()), "libcbor": ("schemaless", ()),
    "msgpack-c": ("schemaless", BOTH), "avro-c": ("schema", BOTH), "libtirpc": ("schema", BOTH),
    "nanopb": ("schema", BOTH), "protobuf-c": ("schema", ("encode",)),
}
# About one instance as protobuf, worked out from the shapes.
PROTOBUF_BYTES = {"Message": 48, "Document": 185, "Telemetry": 294, "Strings": 370, "Event": 120}
# The same for the values alone, without tags or names, which is what Avro writes.
BARE_BYTES = {"Message": 40, "Document": 141, "Telemetry": 290, "Strings": 338, "Event": 102}


def name_of(fixture, op, n, mode, lib):
    return f"Benchmark{fixture}/op={op}/n={n}/mode={mode}/format={LIBRARIES[lib][0]}/lib={lib}"


def by_name(text):
    return {result.name: result for result in parse_results(text)}


def need_codecs(*libs):
    library = need_built("libserializers_bench.so")
    versions = cbench(library, "-bench", "Message/none", "-benchtime", "1x").stdout
    for lib in libs:
        if not re.search(rf"^# {lib}: \d", versions, re.M):
            missing(lib)
    return library


@pytest.fixture(scope="module")
def rows():
    return by_name(cbench(need_codecs(), "-benchtime", "1x").stdout)


def size(rows, fixture, lib, n=100):
    return rows[name_of(fixture, "encode", n, "buffer", lib)]["encoded-B"]


@pytest.mark.parametrize("lib", LIBRARIES)
def test_every_round_trip_holds(rows, lib):
    need_codecs(lib)
    cases = [case for case in product(PROTOBUF_BYTES, BOTH, (1, 100), ("buffer", "stream"))
             if case[3] == "buffer" or case[1] in LIBRARIES[lib][1]]
    assert {name for name in rows if name.endswith(f"={lib}")} == {
        name_of(*case, lib) for case in cases}
    for fixture, op, n, mode in cases:
        row = rows[name_of(fixture, op, n, mode, lib)]
        assert row["fidelity"] == 1
        assert row["encoded-B"] == size(rows, fixture, lib, n)
        assert 0.8 < row["encoded-B"] / n / BARE_BYTES[fixture] < 4
        assert row["ops/s"] == pytest.approx(1e9 / row["ns/op"], rel=0.01)
        assert "B/op" in row and "allocs/op" in row


@pytest.mark.parametrize("fixture", PROTOBUF_BYTES)
def test_sizes_agree_within_a_format_and_differ_between(rows, fixture):
    need_codecs("protobuf-c", "nanopb", "avro-c", "msgpack-c", "jansson", "json-c")
    assert size(rows, fixture, "avro-c") == pytest.approx(100 * BARE_BYTES[fixture], rel=0.1)
    protobuf = size(rows, fixture, "protobuf-c")
    assert protobuf == size(rows, fixture, "nanopb")
    assert protobuf == pytest.approx(100 * PROTOBUF_BYTES[fixture], rel=0.1)
    assert size(rows, fixture, "jansson") == size(rows, fixture, "json-c")
    assert size(rows, fixture, "msgpack-c") < size(rows, fixture, "jansson")


def test_only_the_librarys_allocations_count(rows):
    need_codecs("nanopb", "cjson")
    assert rows[name_of("Strings", "decode", 100, "buffer", "nanopb")]["allocs/op"] == 0
    # A node and a copy for each of 3,200 strings.
    assert rows[name_of("Strings", "decode", 100, "buffer", "cjson")]["allocs/op"] >= 6400


def test_clashing_names_reach_the_right_library(tmp_path):
    library = need_codecs("jansson", "json-c", "libtirpc")
    cbench(library, "-list", ".",
           env={"LD_BIND_NOW": 1, "LD_DEBUG": "bindings", "LD_DEBUG_OUTPUT": tmp_path / "ld"})
    log = "".join(file.read_text() for file in tmp_path.iterdir())
    bindings = {
        (Path(user).name.split(".")[0], symbol, Path(owner).name.split(".")[0])
        for user, owner, symbol in re.findall(
            r"binding file (\S+) \S+ to (\S+) \S+ normal symbol `((?:json_|xdr)\w+)'", log)}
    ours = {symbol: owner for user, symbol, owner in bindings if user == "libserializers_bench"}
    assert ours["json_object_get"] == ours["json_loadb"] == "libjansson"
    assert ours["json_tokener_parse_ex"] == "libjson-c"
    # glibc still exports an old XDR of its own.
    assert {owner for symbol, owner in ours.items() if symbol.startswith("xdr")} == {"libtirpc"}
    assert not [(user, symbol, owner) for user, symbol, owner in bindings
                if user in ("libjansson", "libjson-c", "libtirpc") and owner != user]


@pytest.fixture(scope="module")
def faulty():
    sources = [STUDY / name for name in ("serializers_bench.c", "fixtures.c", "fidelity.c")]
    library = compile_library("faulty_codecs.c", *sources)
    return cbench(library, "-bench", "Message", "-benchtime", "1x", status=1).stdout


def faulty_row(faulty, op, n, lib):
    return by_name(faulty)[f"BenchmarkMessage/op={op}/n={n}/mode=buffer/format=raw/lib={lib}"]


@pytest.mark.parametrize("field", ["verified", "code", "id", "score", "label"])
def test_a_corrupted_field_keeps_its_row_and_fails_the_run(faulty, field):
    for op in BOTH:
        assert faulty_row(faulty, op, 1, field)["fidelity"] == 7 / 8
        assert 0.998 < faulty_row(faulty, op, 100, field)["fidelity"] < 1
        assert faulty_row(faulty, op, 100, "copy")["fidelity"] == 1
    assert f"1 of 800 fields differ, first .batch[99].{field}\n" in faulty
    assert f" {field} changed fields in a round trip\n" in faulty


def test_a_decoder_that_writes_nothing_or_refuses_is_caught(faulty):
    for op in BOTH:
        assert faulty_row(faulty, op, 100, "idle")["fidelity"] == 0
    assert "refuse could not decode what it encoded" in faulty


@pytest.mark.parametrize("args", [["--rounds", "0"], ["--out"]])
def test_the_script_refuses_bad_usage(args):
    assert run(STUDY / "run", *args, status=2).stderr.startswith("usage:")
