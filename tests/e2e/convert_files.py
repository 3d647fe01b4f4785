"""What the tests of `cbench convert` share. testdata/convert/remake made the files."""

import json

from harness import TESTDATA, cbench, results_by_name

DATA = TESTDATA / "convert"
TREE = DATA / "criterion/tree"
GOOD = ["criterion/bencher.txt", "libtest/plain.txt", "libtest/plain.json",
        "google-old/plain.json", "google-new/plain.json", "catch2-old/plain.xml",
        "catch2-new/plain.xml", "hyperfine-old/plain.json", "hyperfine-new/plain.json"]


def convert(*args, **options):
    return cbench("convert", *args, **options)


def rows(*args, **options):
    """Maps each converted name, less its prefix, to its results."""
    grouped = results_by_name(convert(*args, **options).stdout)
    return {name[len("Benchmark"):]: results for name, results in grouped.items()}


def load(path):
    """Reads JSON with raw control characters, keeping the first of two equal keys."""
    return json.loads((DATA / path).read_text(), strict=False,
                      object_pairs_hook=lambda pairs: dict(reversed(pairs)))


def google(*entries, **context):
    """A Google Benchmark file, for cases that the recorded versions do not produce."""
    usual = dict(name="A", run_type="iteration", iterations=8, real_time=100, time_unit="ns")
    return json.dumps(dict(context=context, benchmarks=[{**usual, **e} for e in entries]))


def bench_lines(*names):
    return "".join(f"test {name} ... bench: 5 ns/iter (+/- 1)\n" for name in names)
