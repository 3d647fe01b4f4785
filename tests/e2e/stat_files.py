"""Small result files for the tests of `cbench stat`."""

import json
from pathlib import Path

from harness import cbench


def samples(name, values, unit="ns/op"):
    return "".join(f"Benchmark{name}\t1000\t{value} {unit}\n" for value in values)


def around(name, centre, unit="ns/op", count=7):
    """Distinct values within 1% of the centre, which is the median of an odd count."""
    return samples(name, [centre * (1 + (i - count // 2) / 10000) for i in range(count)], unit)


def write(*contents):
    """Writes the files old, new and third, or the first of them, and returns their names."""
    names = ["old", "new", "third"][:len(contents)]
    for name, content in zip(names, contents):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return names


def stat(*args, **options):
    return cbench("stat", *args, **options)


def stat_json(*args, **options):
    def refuse(word):
        raise ValueError(f"{word} is not JSON")

    return json.loads(stat("-format", "json", *args, **options).stdout, parse_constant=refuse)


def cells(*args, **options):
    """Maps (name, unit) to the number of samples and their median."""
    return {(cell["name"], table["unit"]): (cell["n"], cell["center"])
            for table in stat_json(*args, **options)["tables"] for cell in table["cells"]}
