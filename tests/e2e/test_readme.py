"""The README's example, as written there."""

import re
from pathlib import Path

from harness import BUILD, ROOT, parse_results, run


def test_the_example_builds_and_runs():
    blocks = re.findall(r"```(\w*)\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
    at = next(i for i, (language, _) in enumerate(blocks) if language == "c")
    (_, source), (_, commands), (_, shown) = blocks[at:at + 3]
    Path("copy_bench.c").write_text(source)
    Path("include").symlink_to(ROOT / "include")
    Path("build").symlink_to(BUILD)
    run("bash", "-euo", "pipefail", "-c", commands.replace("-count 6", "-count 6 -benchtime 10x"))
    results, (expected,) = parse_results(Path("new.txt").read_text()), parse_results(shown)
    assert len(results) == 6
    for result in results:
        assert (result.name, list(result.values)) == (expected.name, list(expected.values))
        assert (result["B/op"], result["allocs/op"]) == (expected["B/op"], expected["allocs/op"])


def test_links_between_pages_hold():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
