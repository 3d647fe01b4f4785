"""Completion, by pressing Tab in a real bash and a real zsh on a terminal."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from command_line import COMMANDS, flags_of, invocation
from harness import BUILD, ROOT, cbench, compile_library, need, run

SCRIPTS = ROOT / "share" / "completions"

# Ctrl-T shows the line as it stands, and clears it. No typed text holds the markers.
SETUP = {
    "bash": f"""
        source {shlex.quote(str(SCRIPTS / "cbench.bash"))}
        bind 'set show-all-if-ambiguous on'; bind 'set page-completions off'
        show() {{ printf '\\n<%s>%s<%s>\\n' line "$READLINE_LINE" end; READLINE_LINE=; }}
        bind -x '"\\C-t": show'
    """,
    "zsh": f"""
        fpath=({shlex.quote(str(SCRIPTS))} $fpath)
        autoload -Uz compinit; compinit -u -D
        unsetopt list_ambiguous
        show() {{ printf '\\n<%s>%s<%s>\\n' line "$BUFFER" end; BUFFER=; }}
        zle -N show; bindkey -e; bindkey '^T' show
    """,
}
START = {"bash": "bash --norc --noprofile -i", "zsh": "zsh -f -i"}

# Keys are sent only once the prompt shows: until then the terminal, not the shell, would edit them.
DRIVER = r"""
    zmodload zsh/zpty
    zpty shell "stty rows 100 columns 200; exec $1"
    zpty -w shell "source ../setup; PS1='rea''dy> '"
    zpty -r shell screen '*ready> *'
    zpty -w -n shell "$2"$'\t\C-t'
    zpty -r shell screen '*<end>*'
    print -r -- "$screen"
    zpty -d shell
"""


@pytest.fixture(params=["bash", "zsh"])
def tab(request, tmp_path):
    """Types text and a Tab. Returns the line that results, and the words that were listed."""
    need(request.param)
    Path("setup").write_text(SETUP[request.param])
    for name in "old results.txt", "libmine.so", "stamp.so", "outs.txt", "out dir/x":
        Path("work", name).parent.mkdir(exist_ok=True)
        Path("work", name).touch()

    def press(text):
        env = {"PATH": f"{BUILD}:{os.environ['PATH']}", "TERM": "vt100", "HOME": tmp_path,
               "INPUTRC": "/dev/null"}
        screen = run(need("zsh"), "-fc", DRIVER, "driver", START[request.param], text, env=env,
                     cwd="work").stdout
        listed, line = re.search(r"(.*)<line>(.*)<end>", screen, re.S).groups()
        listed = re.sub(r"\0|\x1b\[[\d;?]*[a-zA-Z]", " ", listed)
        return " ".join(line.split()), set(re.sub(r" -- .*|ready> .*", "", listed).split())

    return press


@pytest.mark.parametrize("typed, completed", [
    ("cbench conv", "cbench convert"),
    ("cbench stat 'a b' -format=c", "cbench stat 'a b' -format=csv"),
    ("cbench conv -v\x02\x02\x02", "cbench convert -v"),  # the cursor has moved back
    ("cbench stat ~/work/libm", "cbench stat ~/work/libmine.so"),
    ("cbench help rep", "cbench help report"),
    ("cbench help fl", "cbench help flags"),
    ("cbench libm", "cbench libmine.so"),
    ("cbench libmine.so conv", "cbench libmine.so conv"),
    ("cbench libmine.so -benchti", "cbench libmine.so -benchtime"),
    ("cbench --benchti", "cbench --benchtime"),
    ("cbench stat -benchti", "cbench stat -benchti"),
    ("cbench stat -format m", "cbench stat -format markdown"),
    ("cbench ab -count=3 -format=j", "cbench ab -count=3 -format=json"),
    ("cbench convert -from hy", "cbench convert -from hyperfine"),
    ("cbench -metrics cpu,fa", "cbench -metrics cpu,faults"),
    ("cbench exec -metrics=cpu,peak,in", "cbench exec -metrics=cpu,peak,instructions"),
    ("cbench -benchmem=f", "cbench -benchmem=false"),
    ("cbench -benchmem libm", "cbench -benchmem libmine.so"),
    ("cbench -count libm", "cbench -count libm"),
    ("cbench -bench -count libm", "cbench -bench -count libmine.so"),
    ("cbench -bench 'a b' -shuffle of", "cbench -bench 'a b' -shuffle off"),
    ("cbench -- -benchti", "cbench -- -benchti"),
    ("cbench ol", r"cbench old\ results.txt"),
    (r"cbench stat old\ r", r"cbench stat old\ results.txt"),
    ("cbench stat 'old r", "cbench stat 'old results.txt'"),
    ("cbench stat before=ol", r"cbench stat before=old\ results.txt"),
    ("cbench convert -like=ol", r"cbench convert -like=old\ results.txt"),
    ("cbench -outputdir ou", r"cbench -outputdir out\ dir/"),
    ("cbench exec -count 2 sha256su", "cbench exec -count 2 sha256sum"),
    ("cbench exec -- sha256sum libm", "cbench exec -- sha256sum libmine.so"),
    ("cbench exec sort -warm", "cbench exec sort -warm"),
    ("true; X=1 cbench conv", "true; X=1 cbench convert"),
])
def test_one_way_to_finish(tab, typed, completed):
    assert tab(typed)[0] == completed


@pytest.mark.parametrize("tab", ["bash"], indirect=True)
def test_bash_replaces_a_word_with_its_quotes(tab):
    assert tab('cbench "conv"')[0] == "cbench convert"


def test_the_first_word_is_a_command_or_a_library(tab):
    assert tab("cbench ")[1] >= {*COMMANDS, "help", "libmine.so"}
    assert tab("cbench sta")[1] >= {"stat", "stamp.so"}


@pytest.mark.parametrize("topic", ["flags", *COMMANDS])
def test_a_dash_lists_the_commands_own_flags(tab, topic):
    listed = tab(" ".join(["cbench", *invocation(topic), "-"]))[1]
    assert {word for word in listed if re.fullmatch(r"-\w+", word)} == {*flags_of(topic), "-help"}


def test_it_asks_the_cbench_that_was_typed(tab):
    Path("cbench").write_text("#!/bin/sh\nprintf 'nothing\\n\\n-newer\\tflag\\n'\n")
    Path("cbench").chmod(0o755)
    assert tab("~/cbench -n")[0] == "~/cbench -newer"


def test_it_loads_no_library_and_runs_no_word(tab):
    shutil.copy(compile_library("""
        #include <cbench.h>
        #include <stdio.h>
        __attribute__((constructor)) static void f(void) { fopen("loaded", "w"); }
        CBENCH(A, b) { while (cbench_loop(b)) {} }"""), "work/libmine.so")
    assert tab("cbench libmine.so -pkg '$(touch loaded)' -list . -ben")[0].endswith(" -bench")
    tab("cbench libmine.so -bench ")
    assert not Path("work/loaded").exists()
    cbench("libmine.so", "-list=.", cwd="work")
    assert Path("work/loaded").exists()


@pytest.mark.parametrize("topic", ["flags", *COMMANDS])
def test_every_value_on_offer_is_accepted(topic):
    offered = [f"{flag}={line.split()[0]}" for flag in flags_of(topic) for line in
               cbench("-complete", *invocation(topic), f"{flag}=").stdout.splitlines()[2:]]
    assert offered or topic == "report"
    assert cbench(*invocation(topic), *offered, "-h").stdout.startswith("usage: ")


def test_complete_without_words():
    assert "needs the words" in cbench("-complete", status=2).stderr
