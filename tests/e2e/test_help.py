"""The help and the man page, and that both stay in step with the flag tables."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from command_line import COMMANDS, flags_of, invocation
from harness import CBENCH, ROOT, cbench, compile_library, need, parse_results, run

PAGE = ROOT / "share" / "man" / "cbench.1"
TOPICS = ["flags", *COMMANDS]


def test_these_are_all_the_commands():
    listed = cbench("help").stdout.split("Commands:\n")[1]
    assert re.findall(r"^  (\w+)", listed, re.M) == [*COMMANDS, "help"]


@pytest.mark.parametrize("args", ["help", "-h", "help -h", "help help", "help flags",
                                  *(f"{command} -h" for command in COMMANDS)])
def test_help_fits_a_screen_and_shows_an_example(args):
    text = cbench(*args.split()).stdout
    lines = text.splitlines()
    assert len(lines) < 24, "the next prompt needs a line too"
    assert [line for line in lines if len(line) > 80] == []
    assert lines[0].startswith("usage: cbench") and "\nExample: cbench " in text


@pytest.mark.parametrize("topic", TOPICS)
def test_the_example_uses_the_commands_own_flags(topic):
    example = re.search(r"^Example: cbench (.*?)( \| .*)?$", cbench("help", topic).stdout, re.M)[1]
    words, name = example.split(), invocation(topic)
    assert words[:len(name)] == name
    # -h is answered only if everything before it parses.
    end = words.index("--") if "--" in words else len(words)
    assert cbench(*words[:end], "-h").stdout.startswith("usage: ")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_command_is_its_h(command):
    assert cbench("help", command).stdout == cbench(command, "-h").stdout


def test_the_overview_names_every_flag_for_libraries():
    overview = cbench("-h").stdout
    assert overview == cbench("help").stdout and "`cbench help flags`" in overview
    named = re.findall(r" (-\w+)", overview.split("\nFlags")[1])
    assert sorted(named) == sorted(flags_of("flags"))
    assert re.search(r"^  -bench REGEXP +\w", overview, re.M)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_mistyped_flag_suggests_the_right_one(topic):
    for flag in (flag for flag in [*flags_of(topic), "-help"] if len(flag) > 2):
        for slip in flag + flag[-1], "-" + flag[2] + flag[1] + flag[3:]:
            said = cbench(*invocation(topic), slip, status=2).stderr
            assert f"{slip}; did you mean {flag}? (see `cbench" in said


@pytest.mark.parametrize("name", ["flags", "run", "complete", "-complete"])
def test_a_library_may_have_any_name(name):
    shutil.copy(compile_library("#include <cbench.h>\nCBENCH(A, b) { while (cbench_loop(b)) {} }"),
                name)
    args = ["-benchtime=1x", "--", name] if name[0] == "-" else [name, "-benchtime=1x"]
    assert len(parse_results(cbench(*args).stdout)) == 1


def test_the_man_page_is_what_the_script_makes():
    shutil.copy(PAGE, "page")
    run(sys.executable, ROOT / "scripts" / "man", CBENCH, "page")
    assert Path("page").read_text() == PAGE.read_text(), "run scripts/man build/cbench"


def rendered(locale="C.UTF-8"):
    return run(need("man"), "--warnings=w", "--local-file", PAGE,
               env={"LC_ALL": locale, "MANWIDTH": 80, "MANOPT": None})


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_the_man_page_is_clean(locale):
    done = rendered(locale)
    assert done.stderr == "" and "EXIT STATUS" in done.stdout
    assert [line for line in done.stdout.splitlines() if len(line) > 80] == []


def test_the_man_page_has_each_command_with_its_flags():
    parts = re.split(r"^   cbench (\S+)\n", rendered().stdout, flags=re.M)
    sections = dict(zip(parts[1::2], parts[2::2]))
    sections["flags"] = sections.pop("LIBRARY.so...")
    assert sorted(sections) == sorted([*TOPICS, "help"])
    for topic in TOPICS:
        assert [flag for flag in flags_of(topic)
                if not re.search(f"^ +{flag} ", sections[topic], re.M)] == []


def test_the_man_page_has_the_shims_variables():
    private = {"BENCHALLOC_WORKER", "BENCHALLOC_EXEC"}  # between cbench and the shim
    source = "".join(file.read_text() for file in (ROOT / "src" / "preload").glob("*.[ch]"))
    read = set(re.findall(r'"(BENCHALLOC_[A-Z]+)"', source)) - private
    assert set(re.findall(r"^\.B (BENCHALLOC_\w+)$", PAGE.read_text(), re.M)) == read
