"""The decode fixtures against their generator, and against a reader that shares no code with it.

The reader follows docs/workloads.md, so it also shows that the checksum can be had from the text.
"""

import io
import struct

import pytest

from harness import TESTDATA, need_built, run

COMMITTED = TESTDATA / "decode"
REQUESTS = ["remote_write_200.snappy", "remote_write_2000.snappy"]

# Field number to type; a list is a repeated field, and a tuple of numbers is a oneof.
SPAN = {1: "sint", 2: "int"}
HISTOGRAM = {(1, 2): "int", 3: "double", 4: "sint", 5: "double", (6, 7): "int",
             8: [SPAN], 9: ["sint"], 10: ["double"], 11: [SPAN], 12: ["sint"], 13: ["double"],
             14: "int", 15: "int", 16: ["double"], 17: "int"}
SERIES = {1: ["int"], 2: [{1: "double", 2: "int", 3: "int"}], 3: [HISTOGRAM],
          4: [{1: ["int"], 2: "double", 3: "int"}], 5: {1: "int", 3: "int", 4: "int"}}
REQUEST = {4: ["string"], 5: [SERIES]}


class Reader(io.BytesIO):
    def more(self):
        return self.tell() < len(self.getbuffer())

    def fixed(self, size=8):
        return int.from_bytes(self.read(size), "little")

    def varint(self):
        byte = self.read(1)[0]
        return byte if byte < 0x80 else byte & 0x7F | self.varint() << 7


def decompress(path):
    block, out = Reader(path.read_bytes()), bytearray()
    size = block.varint()
    while block.more():
        length, kind = divmod(block.fixed(1), 4)
        if kind == 0:
            out += block.read(1 + (length if length < 60 else block.fixed(length - 59)))
            continue
        if kind == 1:
            length, offset = length % 8 + 4, length >> 3 << 8 | block.fixed(1)
        else:
            length, offset = length + 1, block.fixed(2 if kind == 2 else 4)
        for _ in range(length):
            out.append(out[-offset])
    assert len(out) == size
    return bytes(out)


def split_fields(message):
    reader, fields = Reader(message), {}
    read = {0: reader.varint, 1: reader.fixed, 2: lambda: reader.read(reader.varint())}
    while reader.more():
        number, wire_type = divmod(reader.varint(), 8)
        fields.setdefault(number, []).append(read[wire_type]())
    return fields


def unpack(packed, kind):
    reader = Reader(packed)
    while reader.more():
        yield reader.fixed() if kind == "double" else reader.varint()


def word(value):
    return struct.pack("<Q", value % 2**64)


def flatten(value, kind):
    """The bytes that the checksum is taken over; `value` is None for an absent field."""
    if isinstance(kind, dict):
        fields = split_fields(value or b"")
        return b"".join(flatten_field(fields, *entry) for entry in kind.items())
    if kind == "string":
        return word(len(value)) + value
    value = value or 0
    return word(value >> 1 ^ -(value & 1) if kind == "sint" else value)


def flatten_field(fields, number, kind):
    if isinstance(number, tuple):
        chosen = next((n for n in number if n in fields), 0)
        return word(chosen) + flatten_field(fields, chosen, kind)
    values = fields.get(number, [])
    if not isinstance(kind, list):
        return flatten(values[-1] if values else None, kind)
    if kind[0] in ("int", "sint", "double"):
        values = list(unpack(b"".join(values), kind[0]))
    return word(len(values)) + b"".join(flatten(value, kind[0]) for value in values)


def fnv1a(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


def manifest(name):
    rows = (line.split() for line in (COMMITTED / "manifest.txt").read_text().splitlines())
    pairs = next(row[1:] for row in rows if row[0] == name)
    return {key: int(value, 0) for key, value in (pair.split("=") for pair in pairs)}


def test_generator_reproduces_the_committed_files(tmp_path):
    run(need_built("generate_decode_fixtures"), tmp_path)
    assert {f.name for f in tmp_path.iterdir()} == {f.name for f in COMMITTED.iterdir()}
    for name in ["manifest.txt", "varints_2000.bin"]:
        assert (tmp_path / name).read_bytes() == (COMMITTED / name).read_bytes()
    # Snappy's compressor picks different matches from one version and CPU to the next.
    for name in REQUESTS:
        assert decompress(tmp_path / name) == decompress(COMMITTED / name)


def test_varint_checksum():
    values = list(unpack((COMMITTED / "varints_2000.bin").read_bytes(), "int"))
    flat = b"".join(map(word, [len(values), *values]))
    assert fnv1a(flat) == manifest("varints_2000.bin")["checksum"]


@pytest.mark.parametrize("name", REQUESTS)
def test_request_checksum(name):
    raw = decompress(COMMITTED / name)
    assert len(raw) == manifest(name)["raw_bytes"]
    assert fnv1a(flatten(raw, REQUEST)) == manifest(name)["checksum"]
