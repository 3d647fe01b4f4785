"""Libraries that load early, or in ways that pass the shim by."""

import shutil
from pathlib import Path

import pytest

from harness import cbench, compile_library, compile_program, parse_results
from shim import only_line, shim_run, warnings

PLUGIN = "#include <stdlib.h>\nvoid *volatile kept; void entry(void) { kept = malloc(10); }"
HEAD = "#define _GNU_SOURCE\n#include <cbench.h>\n#include <dlfcn.h>\n"
PLAIN = 'dlopen("libplugin.so", RTLD_NOW)'
BASE = 'dlmopen(LM_ID_BASE, "libplugin.so", RTLD_NOW)'
BYPASSES = ['dlopen("libplugin.so", RTLD_NOW | RTLD_DEEPBIND)',
            'dlmopen(LM_ID_NEWLM, "libplugin.so", RTLD_NOW)']


def rpath():
    return [f"-Wl,--enable-new-dtags,-rpath,{compile_library(PLUGIN, name='plugin').parent}"]


def host(call):
    return compile_program(HEAD + f"int main(void) {{ return !{call}; }}", flags=rpath())


def benchmark(call):
    return compile_library(HEAD + f"""CBENCH(Plugin, b) {{
        void (*entry)(void) = (void (*)(void))dlsym({call}, "entry");
        while (cbench_loop(b))
            entry(); }}""", flags=rpath())


@pytest.mark.parametrize("call", [PLAIN, BASE])
def test_the_callers_rpath_still_serves(call):
    assert "allocs/op" in only_line(shim_run(host(call)).stderr)
    result, = parse_results(cbench(benchmark(call), "-benchtime=10x").stdout)
    assert result["allocs/op"] == 1


@pytest.mark.parametrize("call", BYPASSES)
def test_a_library_that_binds_past_the_shim_gives_no_false_count(call):
    alone = shim_run(host(call))
    assert "RTLD_DEEPBIND or dlmopen" in warnings(alone.stderr)[0]
    repeated = cbench("exec", "--", host(call))
    looped = cbench(benchmark(call), "-benchtime=10x")
    for text, said in ((alone.stderr, alone.stderr), (repeated.stdout, repeated.stderr),
                       (looped.stdout, looped.stderr)):
        result, = parse_results(text)
        assert "allocs/op" not in result and "RTLD_DEEPBIND or dlmopen" in said


def test_a_child_forked_before_the_shims_start_counts_from_zero():
    shutil.copy(compile_library("""
        #include <stdlib.h>
        #include <sys/wait.h>
        #include <unistd.h>
        void *volatile kept;
        __attribute__((constructor)) static void early(void)
        {
            for (int i = 0; i < 1000; i++)
                kept = malloc(10);
            if (fork())
                wait(NULL);
        }"""), "libearly.so")
    program = compile_program("int main(void) { return 0; }",
                              flags=["-Wl,--no-as-needed", str(Path("libearly.so").resolve())])
    assert [line["allocs/op"] for line in parse_results(shim_run(program).stderr)] == [0, 1000]
    result, = parse_results(cbench("exec", "--", program).stdout)
    assert result["allocs/op"] == 1000
