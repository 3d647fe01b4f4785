"""The examples of the README and of the API's page, as written there."""

import re
import shutil
from pathlib import Path

import pytest

from harness import (BUILD, ROOT, SANITIZED, TESTDATA, cbench, compile_library, compile_program,
                     parse_results, run)


def blocks(page):
    """Its code blocks, as language and text."""
    return re.findall(r"```(\w*)\n(.*?)```", (ROOT / page).read_text(), re.S)


def example():
    """The README's source, the commands that run it, their output, and the other commands."""
    found = blocks("README.md")
    at = next(i for i, (language, _) in enumerate(found) if language == "c")
    return [text for _, text in found[at:]]


def test_the_example_builds_and_runs():
    source, commands, shown, _ = example()
    Path("copy_bench.c").write_text(source)
    Path("include").symlink_to(ROOT / "include")
    Path("build").symlink_to(BUILD)
    run("bash", "-euo", "pipefail", "-c", commands.replace("-count 6", "-count 6 -benchtime 10x"))
    results, (expected,) = parse_results(Path("new.txt").read_text()), parse_results(shown)
    assert len(results) == 6
    for result in results:
        assert (result.name, list(result.values)) == (expected.name, list(expected.values))
        assert (result["B/op"], result["allocs/op"]) == (expected["B/op"], expected["allocs/op"])


@pytest.mark.skipif(SANITIZED, reason="slow, and each command has tests of its own")
def test_the_other_commands_run():
    source, _, _, commands = example()
    for folder in ".", "old", "new":
        Path(folder).mkdir(exist_ok=True)
        shutil.copy(compile_library(source), f"{folder}/lib.so")
    Path("new.txt").write_text(cbench("lib.so", "-count=6", "-benchtime=10x").stdout)
    shutil.copy("new.txt", "old.txt")
    shutil.copy(compile_program("int main(void) { return 0; }"), "program")
    shutil.copytree(TESTDATA / "convert/criterion/tree", "target/criterion")
    expected = ["PASS", "vs base", "vs base", "BenchmarkProcess/cmd=program",
                "BenchmarkProcess/cmd=program", "ns/op", ""]
    for command, text in zip(commands.splitlines(), expected, strict=True):
        done = run("bash", "-c", f"PATH=$0:$PATH; export LD_LIBRARY_PATH=$0; {command}", BUILD)
        assert text in done.stdout + done.stderr, command
    assert "BenchmarkCopy" in Path("report.html").read_text()
    assert Path("mem.pb.gz").stat().st_size > 0


def test_the_examples_of_the_api_run():
    names = [result.name for language, source in blocks("docs/api.md") if "CBENCH(" in source
             for result in parse_results(cbench(
                 compile_library(source, cxx=language == "cpp"), "-benchtime=2x").stdout)]
    assert names == ["BenchmarkSearch/size=64", "BenchmarkSearch/size=4096",
                     "BenchmarkFill/n=10", "BenchmarkFill/n=1000"]


def test_links_between_pages_hold():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
