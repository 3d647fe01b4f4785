"""The command line, and the errors of a library that cannot be loaded."""

import re
import shutil
from pathlib import Path

import pytest

from harness import (ROOT, benchstat_rows, cbench, compile_library, compile_program, need,
                     parse_config, parse_results, run)

LOOP = "{ while (cbench_loop(b)) {} }"


def library_of(*names, name="suite"):
    return compile_library("#include <cbench.h>\n" + "".join(
        f"CBENCH({each}, b) {LOOP}\n" for each in names), name=name)


@pytest.fixture
def suite():
    return library_of(*"ABCDEFG")


def letters(*args, **options):
    out = cbench("-benchtime=1x", *args, **options).stdout
    return "".join(result.name[len("Benchmark"):] for result in parse_results(out))


@pytest.mark.parametrize("flags", [
    "-bench=[AC]$ -count=2", "-bench [AC]$ -count 2", "--bench=[AC]$ --count 2",
    "-test.bench [AC]$ --test.count=2", "-count 9 -bench G -bench [AC]$ -count 2",
    "-run Nothing -outputdir . -timeout 0 -v=false -skip [BD-G]$ -count 2"])
def test_spellings_before_or_after_the_library(suite, flags):
    assert letters(*flags.split(), suite) == letters(suite, *flags.split()) == "AACC"


def test_bare_names_and_several_libraries(suite):
    shutil.copy(suite, "libm.so.6")  # a name that the loader would find elsewhere
    shutil.copy(library_of("Z", name="other"), "-other.so")
    out = cbench("-benchtime=1x", "-bench=[AZ]$", "libm.so.6", "--", "-other.so").stdout
    assert re.findall(r"^(pkg: .*|goos|Benchmark.|PASS)", out, re.M) == [
        "goos", "pkg: libm.so.6", "BenchmarkA", "pkg: -other.so", "BenchmarkZ", "PASS"]


def test_two_builds_in_one_run_are_not_pooled_in_silence(suite):
    def warnings(*args):
        return re.findall(r"warning: (\S+) has the pkg: line .* use `cbench ab`",
                          cbench("-benchtime=1x", suite, *args).stderr)

    assert warnings(shutil.copy(suite, "libsuite.so")) == ["libsuite.so"]
    assert warnings(shutil.copy(suite, "libother.so")) == []
    assert warnings("libother.so", "-pkg=one") == ["libother.so"]
    assert warnings(library_of("Z")) == []


def test_pkg(suite):
    assert parse_config(cbench(suite, "-benchtime=1x").stdout)["pkg"] == "libsuite.so"
    assert parse_config(cbench(suite, "-benchtime=1x", "-pkg=a/b").stdout)["pkg"] == "a/b"


def test_count_zero_measures_nothing(suite):
    done = cbench(suite, "-count=0")
    assert (parse_results(done.stdout), done.stderr) == ([], "")


def test_benchmem_false_runs_without_the_shim():
    library = compile_library(r"""
        #include <cbench.h>
        #include <stdio.h>
        CBENCH(Maps, b) {
            FILE *maps = fopen("/proc/self/maps", "r");
            for (int c; (c = getc(maps)) != EOF;) putchar(c);
            while (cbench_loop(b)) {}
        }""")
    assert "libbenchalloc" in cbench(library, "-benchtime=1x").stderr
    done = cbench(library, "-benchtime=1x", "-benchmem=false")
    assert "libbenchalloc" not in done.stderr
    assert list(parse_results(done.stdout)[0].values) == ["ns/op"]


def test_shuffle_prints_a_seed_that_repeats_it(suite):
    out = cbench(suite, "-benchtime=1x", "-shuffle=on").stdout
    seed = re.match(r"-test\.shuffle (\d+)\n", out)[1]
    assert letters(suite, "-shuffle", seed) == "".join(r.name[-1] for r in parse_results(out))
    orders = {letters(suite, f"-shuffle={seed}") for seed in range(5)}
    assert len(orders) == 5 and {"".join(sorted(order)) for order in orders} == {"ABCDEFG"}
    assert letters(suite, "-shuffle=1", "-shuffle=off") == "ABCDEFG"


@pytest.mark.parametrize("seed, order, in_ab",
                         [(1, "FGEDABC", "GEFDBAC"), (42, "CEGADBF", "FBGCDEA")])
def test_a_seed_gives_the_same_order_in_every_release(suite, seed, order, in_ab):
    assert letters(suite, "-shuffle", seed) == order
    out = cbench("ab", suite, suite, "-count=1", "-benchtime=1x", "-cpu=1", "-shuffle", seed).stdout
    assert "".join(re.findall(r"^(.): 1 epoch", out, re.M)) == in_ab


def test_shards_part_the_suite_whatever_the_order(suite):
    other = library_of("Y", "Z", name="other")
    shards = [letters(suite, other, f"-shard={k}/3", "-shuffle=on") for k in (1, 2, 3)]
    assert sorted("".join(shards)) == list("ABCDEFGYZ")
    assert [len(shard) for shard in shards] == [3, 3, 3]
    assert "no benchmark falls to this shard" in cbench(suite, "-shard=8/8").stderr


def test_shards_concatenate(suite):
    Path("all.txt").write_text("".join(
        cbench(suite, "-benchtime=1x", "-cpu=1", "-count=2", f"-shard={k}/8").stdout
        for k in range(1, 9)))
    rows = [row[0] for row in benchstat_rows("-filter", ".unit:ns/op", "all.txt") if row and row[0]]
    assert [row for row in rows if ": " not in row] == [*"ABCDEFG", "geomean"]


def test_version_and_help():
    assert re.fullmatch(r"cbench \d+\.\d+\.\d+\n", cbench("-version").stdout)
    for spelling in "-h", "-help", "--help":
        assert cbench(spelling).stdout.startswith("usage: cbench")


def test_the_docs_name_every_flag_in_the_help():
    docs = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    flags = re.findall(r"^  (-\w+)", cbench("help", "flags").stdout, re.M)
    assert len(flags) > 15
    assert [flag for flag in flags if not re.search(f"`{flag}[ `=]", docs)] == []


@pytest.mark.parametrize("flags", ["-bench=Nothing", "-skip=.", "-bench=A/sub", "-list=Nothing"])
def test_no_match_is_a_warning(suite, flags):
    warning, = cbench(suite, flags).stderr.splitlines()
    assert warning.startswith("cbench: warning: no benchmark matches")


def complaint(*args, status):
    done = cbench(*args, status=status)
    line, = done.stderr.splitlines()
    assert done.stdout == "" and line.startswith("cbench: ")
    return line


@pytest.mark.parametrize("flag, words", [
    ("-cuont=2", "not defined: -cuont; did you mean -count?"),
    ("-zzzzzz", "not defined: -zzzzzz (see `cbench -h`)"),
    ("-count", "needs an argument: -count N"),
    ("-count=-1", "use 0 or more"),
    ("-count=six", "use a whole number"),
    ("-benchtime=1", "such as 500ms"),
    ("-benchtime=0s", "such as 500ms"),
    ("-benchtime=0x", "use 1x or more"),
    ("-timeout=5", "a number and a unit"),
    ("-cpu=1,0", "as in 1,2,4"),
    ("-benchmem=no", "use true or false"),
    ("-shuffle=yes", "use on, off"),
    ("-shard=0/2", "K from 1 to N"),
    ("-shard=3/2", "K from 1 to N"),
    ("-metrics=cpu,heat", 'no metric "heat"; use cpu'),
    ("-bench=A/(", '-bench: invalid regexp "(": missing closing parenthesis'),
    ("-skip=*", '-skip: invalid regexp "*"'),
    ("-list=[", 'invalid regexp "["'),
])
def test_bad_flag(suite, flag, words):
    assert words in complaint(suite, flag, status=2)


@pytest.mark.parametrize("spelling", ["./out.pb.gz", "here/out.pb.gz"])
def test_one_file_for_both_profiles_however_it_is_spelt(suite, spelling):
    Path("here").symlink_to(".")
    assert "cannot hold both" in complaint(suite, "-benchtime=1x", "-cpuprofile=out.pb.gz",
                                           "-memprofile", spelling, status=1)


def test_no_library():
    assert "no benchmark library is named" in complaint("-count=1", status=2)


def written(content):
    Path("input.so").write_bytes(content)
    return "input.so"


def one_benchmark(before="", body="", **options):
    return compile_library(f"#include <cbench.h>\n{before}\n"
                           f"CBENCH(A, b) {{ {body}; {LOOP} }}\n", **options)


def object_file():
    run(need("cc"), "-xc", "-c", "-", "-o", "input.o", input="int x;")
    return "input.o"


def lacking_a_dependency():
    dependency = compile_library("int gone(void) { return 1; }\n", name="gone")
    return one_benchmark("int gone(void);", "gone()", flags=[f"-L{dependency.parent}", "-lgone"])


def with_entries_hidden():
    Path("exports").write_text("{ local: *; };")
    return one_benchmark(flags=[f"-Wl,--version-script={Path('exports').resolve()}"])


def for_another_machine():
    image = one_benchmark().read_bytes()
    return written(image[:18] + b"\x2b\0" + image[20:])  # e_machine: SPARC


NOT_A_LIBRARY = "not a shared library; build one with `cc -shared -fPIC`"
BAD_LIBRARIES = {
    "missing": (lambda: "absent.so", "No such file or directory; check the path"),
    "boolean": (lambda: "false", "as in -benchmem=false"),
    "directory": (lambda: ".", NOT_A_LIBRARY),
    "empty": (lambda: written(b""), NOT_A_LIBRARY),
    "text": (lambda: written(b"int main;\n" * 50), NOT_A_LIBRARY),
    "object": (object_file, NOT_A_LIBRARY),
    "program": (lambda: compile_program("int main(void) { return 0; }\n"), NOT_A_LIBRARY),
    "truncated": (lambda: written(one_benchmark().read_bytes()[:5000]), "cut short; build"),
    "foreign": (for_another_machine, "another architecture; rebuild"),
    "unresolved": (lambda: one_benchmark("void absent(void);", "absent()"),
                   "undefined symbol: absent; link the library"),
    "dependency": (lacking_a_dependency, "libgone.so: cannot open .*LD_LIBRARY_PATH"),
    "no benchmarks": (lambda: compile_library("int x;\n"), "no benchmarks; define one with CBENCH"),
    "hidden": (with_entries_hidden, "no benchmarks; .*cbench_entries_ exported"),
    "newer": (lambda: one_benchmark("#undef CBENCH_ABI_VERSION\n#define CBENCH_ABI_VERSION 999"),
              "ABI version 999.*upgrade cbench"),
    "constructor": (lambda: one_benchmark("__attribute__((constructor)) static void f(void)"
                                          "{ __builtin_abort(); }"), "while loading.*SIGABRT"),
}


@pytest.mark.parametrize("kind", BAD_LIBRARIES)
def test_bad_library(kind):
    make, pattern = BAD_LIBRARIES[kind]
    path = make()
    assert re.match(f"cbench: {re.escape(str(path))}: .*{pattern}", complaint(path, status=1))


def test_a_bad_library_costs_only_its_own_results(suite):
    assert letters("absent.so", suite, status=1) == "ABCDEFG"
    assert letters("absent.so", suite, "-failfast", status=1) == ""
