"""Input that a measured command would not get, and a library given as a command."""

import os
import shutil
import struct
from pathlib import Path

import pytest

from harness import CBENCH, cbench, compile_library, compile_program, parse_results, run

ADVICE = "sh -c 'cmd < file'"
MAIN = "int main(void) { return 0; }"
COMMANDS = [("exec", "-count=2", "--", "true"),
            ("ab", "-exec", "-count=2", "-benchtime=1x", "true", "true 1")]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_on_stdin_is_warned_of_and_left_unread(command):
    Path("in").write_text("select 1;\n")
    with open("in") as file:
        assert cbench(*command, stdin=file).stderr.count(ADVICE) == 1
        assert file.read() == "select 1;\n"


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("data", [b"select 1;\n", b""])
def test_a_pipe_is_warned_of_only_if_it_holds_data(command, data):
    reader, writer = os.pipe()
    with open(reader, "rb") as pipe:
        with open(writer, "wb", buffering=0) as feed:
            feed.write(data)
            assert cbench(*command, stdin=pipe).stderr.count(ADVICE) == bool(data)
        assert pipe.read() == data


def test_a_pipe_that_fills_during_the_run():
    os.mkfifo("pipe")
    with open("pipe", "r+b", buffering=0) as pipe:
        assert ADVICE in cbench("exec", "sh", "-c", "echo late > pipe", stdin=pipe).stderr


@pytest.mark.parametrize("script", [
    '"$0" exec true < /dev/null', '"$0" exec true < empty', '"$0" exec true <&-',
    '"$0" exec sh -c "wc -l < list"', 'while read x; do "$0" exec true; done < list'])
def test_sound_uses_of_stdin_are_quiet(script):
    Path("empty").touch()
    Path("list").write_text("a\nb\n")
    assert "warning" not in run("sh", "-c", script, CBENCH).stderr


@pytest.mark.parametrize("mode", [0o755, 0o644])
@pytest.mark.parametrize("name", ["lib.so", "./lib.so"])
def test_a_library_is_no_command(name, mode):
    shutil.copy(compile_library("int one(void) { return 1; }"), "lib.so")
    os.chmod("lib.so", mode)
    for command in (("exec", "--", name), ("ab", "-exec", name, "true")):
        done = cbench(*command, status=1)
        said = done.stdout + done.stderr
        assert "is a library" in said and f"`cbench {name}`" in said
        assert "statically" not in said and "SIGSEGV" not in said


@pytest.mark.parametrize("marked", [True, False])
def test_a_static_pie_is_still_a_program(marked):
    image = compile_program(MAIN, flags=["-static-pie"]).read_bytes()
    flag = struct.pack("=QQ", 0x6FFFFFFB, 0x8000000)  # DF_1_PIE, which older linkers leave out
    assert marked or flag in image
    Path("pie").write_bytes(image if marked else image.replace(flag, flag[:8] + bytes(8)))
    os.chmod("pie", 0o755)
    done = cbench("exec", "./pie")
    assert "statically linked" in done.stderr and len(parse_results(done.stdout)) == 1
