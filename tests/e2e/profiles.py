"""Reads profiles back through the real `go tool pprof`."""

import re
from dataclasses import dataclass

from harness import pprof


@dataclass
class Sample:
    values: dict
    stack: list  # function names, innermost first; "" where there is none
    labels: dict


def _locations(lines):
    locations = {}
    for line in lines:
        head = re.match(r"\s*(\d+): 0x[0-9a-f]+ (?:M=\d+ ?)?(.*)", line)
        if head:
            names = locations[head[1]] = []
        text = head[2] if head else line.strip()
        # Names and paths may both hold spaces, so a path is known by how it begins.
        names.append(re.sub(r" (?:\.{0,2}/.*|\S*):\d+(:\d+)? s=\d+.*", "", text))
    return locations


def samples(path):
    lines = pprof("-raw", "-symbolize=demangle=default", path).stdout.splitlines()
    first, middle, last = (lines.index(word) for word in ("Samples:", "Locations", "Mappings"))
    types = [name.split("/")[0] for name in lines[first + 1].split()]
    locations = _locations(lines[middle + 1:last])
    found = []
    for line in lines[first + 2:middle]:
        row = re.fullmatch(r"([-\d\s]+):([\d\s]*)", line)
        if row:
            stack = [name for id in row[2].split() for name in locations[id]]
            found.append(Sample(dict(zip(types, map(int, row[1].split()))), stack, {}))
        else:
            found[-1].labels.update(re.findall(r"(\w+):\[(.*?)\]", line))
    return found


def total(found, kind, *, leaf=None, under=None, benchmark=None):
    """Sums one sample type over the samples that end in `leaf`, or pass through `under`."""
    return sum(s.values[kind] for s in found
               if (leaf is None or s.stack[:1] == [leaf])
               and (under is None or under in s.stack)
               and (benchmark is None or s.labels.get("benchmark") == benchmark))
