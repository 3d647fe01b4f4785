"""Includes point down the table of folders in docs/architecture.md."""

import re

from harness import ROOT

SOURCE = ROOT / "src"
LAYERS = re.findall(r"(?m)^\| `src/(\w+)/` \|", (ROOT / "docs" / "architecture.md").read_text())


def includes(path):
    """The files of src/ that a file includes, however it spells them."""
    for name in re.findall(r'(?m)^\s*#\s*include\s*["<]([^">]+)', path.read_text()):
        for found in ((path.parent / name).resolve(), (SOURCE / name).resolve()):
            if found.is_file():
                yield found
                break


def test_the_table_lists_every_folder():
    assert sorted(LAYERS) == sorted(path.name for path in SOURCE.iterdir() if path.is_dir())


def test_includes_point_down():
    place = {SOURCE / name: index for index, name in enumerate(LAYERS)}
    edges = [(path, header) for path in SOURCE.rglob("*.[ch]") for header in includes(path)
             if header.parent != ROOT / "include"]
    assert edges
    assert [f"{path.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
            for path, header in edges if place.get(header.parent, -1) < place[path.parent]] == []


def test_the_studies_stand_apart_from_the_source():
    files = [path for study in ("decode", "serializers")
             for path in (ROOT / "bench" / study).rglob("*.[ch]")]
    assert files
    assert [path for path in files if any(SOURCE in h.parents for h in includes(path))] == []
