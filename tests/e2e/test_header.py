"""include/cbench.h under each compiler, standard and way of linking."""

import re
from pathlib import Path

import pytest

from harness import FIXTURES, ROOT, cbench, compile_library, need, parse_results, run

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Wconversion", "-Wsign-conversion",
          "-Wcast-qual", "-Wundef", "-Wformat=2", "-Wmissing-declarations", "-Werror"]
STRICT_C = ["-xc", "-Wstrict-prototypes", "-Wmissing-prototypes"]
STRICT_CXX = ["-xc++", "-Wold-style-cast", "-Wzero-as-null-pointer-constant"]
COMPILERS = ["gcc", "clang"]
WHOLE_API = FIXTURES / "whole_api.c"


def compile_object(compiler, source, *flags, status=0):
    if isinstance(source, str):
        Path("source").write_text(source)
        source = "source"
    return run(need(compiler), f"-I{ROOT / 'include'}", *flags, "-c", source, "-o", "object.o",
               status=status)


def names(library):
    return [r.name for r in parse_results(cbench(library, "-benchtime=2x").stdout)]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("dialect", [
    "-std=c11 -O2", "-std=c11 -O0", "-std=c17 -O2 -fexceptions", "-std=c++11 -O2", "-std=c++14 -O0",
    "-std=c++17 -O2", "-std=c++20 -O2", "-std=c++11 -O2 -fno-exceptions -fno-rtti"])
def test_no_warnings(compiler, dialect):
    language = STRICT_CXX if "++" in dialect else STRICT_C
    assert compile_object(compiler, WHOLE_API, *STRICT, *language, *dialect.split()).stderr == ""


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("language, source", [
    (STRICT_C, "#include <cbench.h>\n#include <cbench.h>\n"),
    (STRICT_CXX, "#include <cbench.h>\n"),
    (STRICT_CXX, f'extern "C" {{\n#include <cbench.h>\n}}\n#include "{WHOLE_API}"\n'),
    (STRICT_CXX, f'#include <cbench.h>\nnamespace space {{\n#include "{WHOLE_API}"\n}}\n'),
], ids=["unused in C", "unused in C++", "extern C", "namespace"])
def test_ways_to_include(compiler, language, source):
    assert compile_object(compiler, source, *STRICT, *language).stderr == ""


@pytest.mark.parametrize("call", ['cbench_log(b, "%s", 1)', 'cbench_run(b, 0, 0, "%s", 1)'])
def test_formats_are_checked(call):
    source = f"#include <cbench.h>\nCBENCH(A, b) {{ {call}; }}\n"
    assert "format" in compile_object("gcc", source, "-xc", "-Wall", "-Werror", status=1).stderr


# Libraries that are already built rely on these words staying where they are.
ABI_1 = {
    "cbench": "left_ host_",
    "cbench_host_": "next_batch stop_timer start_timer run run_parallel set_bytes report_metric "
                    "max_allocs cleanup message leave iterations elapsed_ns name is_short procs "
                    "thread_index",
    "cbench_entry_": "abi_version next name file compiler line fn forced_unwind get_cfa "
                     "exception_state guard",
}


def test_the_abi_only_grows():
    checks = [f'_Static_assert(offsetof(struct {name}, {field}) == {8 * at}, "{field} moved");\n'
              for name, fields in ABI_1.items() for at, field in enumerate(fields.split())]
    assert compile_object("gcc", "#include <cbench.h>\n" + "".join(checks), "-xc").stderr == ""


# A type, a value of it, and a test that `v` has that value.
TYPES = [
    ("bool", "1", "v"), ("char", "1", "v == 1"), ("unsigned short", "1", "v == 1"),
    ("int", "1", "v == 1"), ("uint64_t", "1", "v == 1"), ("__int128", "1", "v == 1"),
    ("enum color", "GREEN", "v == GREEN"), ("float", "1", "v == 1"), ("double", "1", "v == 1"),
    ("long double", "1", "v == 1"), ("const int *", "0", "!v"), ("function *", "0", "!v"),
    ("_Complex float", "1", "__real__ v == 1"), ("_Complex double", "1", "__real__ v == 1"),
    ("vector8", "{1}", "v[0] == 1"), ("vector16", "{1}", "v[0] == 1"),
    ("struct small", "{1}", "v.a == 1"), ("struct large", "{{1}}", "v.a[0] == 1"),
    ("union either", "{1}", "v.a == 1"),
]
CXX_TYPES = [("scoped", "scoped::one", "v == scoped::one"), ("member", "nullptr", "!v"),
             ("method", "nullptr", "!v")]
PRELUDE = """#include <cbench.h>
enum color { RED, GREEN };
typedef void function(void);
typedef int vector8 __attribute__((vector_size(8)));
typedef float vector16 __attribute__((vector_size(16)));
struct small { char a; };
struct large { long a[9]; };
union either { int a; float b; };
#ifdef __cplusplus
#include <type_traits>
enum class scoped { one };
typedef char small::*member;
typedef void (small::*method)();
#define SAME(x, T) static_assert(std::is_same<std::decay<decltype(x)>::type, T>::value, "")
#else
#define SAME(x, T) _Static_assert(_Generic(x, T: 1, default: 0), "")
#endif
"""
# The optimiser may drop a call of a const function, and a call on a branch that it knows to be
# dead. What it dropped shows in the object's undefined symbols.
PROBE = """
typedef {type} type{n};
int kept{n}(void) __attribute__((const)), dropped{n}(void) __attribute__((const));
int pointee{n}(void) __attribute__((const));
void hidden{n}(void), folded{n}(void);
static inline type{n} from{n}(int x) {{
    type{n} v;
    __builtin_memset(&v, x & 1, sizeof v);
    return v;
}}
void keep{n}(void) {{ cbench_keep(from{n}(kept{n}())); }}
void drop{n}(void) {{ (void)from{n}(dropped{n}()); }}
void point{n}(void) {{ type{n} a[2]; a[1] = from{n}(pointee{n}()); cbench_keep(&a[0]); }}
void hide{n}(void) {{
    const type{n} known = {value};
    SAME(cbench_opaque(known), type{n});
    type{n} v = cbench_opaque(known);
    if (!({test})) hidden{n}();
}}
void fold{n}(void) {{ type{n} v = {value}; if (!({test})) folded{n}(); }}
"""


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("language", ["c", "c++"])
def test_keep_and_opaque_defeat_the_optimiser(compiler, language):
    types = TYPES + (CXX_TYPES if language == "c++" else [])
    probes = [PROBE.format(n=n, type=type, value=value, test=test)
              for n, (type, value, test) in enumerate(types)]
    compile_object(compiler, PRELUDE + "".join(probes), f"-x{language}", "-O3")
    symbols = run(need("nm"), "-uC", "object.o").stdout
    left = {(word, types[int(n)][0]) for word, n in re.findall(r" ([a-z]+)(\d+)\b", symbols)}
    assert left == {(word, type[0]) for word in ("kept", "pointee", "hidden") for type in types}


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_keep_and_opaque_copy_no_object(compiler):
    library = compile_library("""
        #include <cbench.h>
        #include <memory>
        #include <vector>
        static int nothing() noexcept { return 0; }
        CBENCH(Objects, b) {
            const std::vector<int> numbers(100, 7);
            std::unique_ptr<int> owner(new int(3));
            while (cbench_loop(b)) {
                cbench_keep(numbers), cbench_keep(owner);
                cbench_keep(nullptr), cbench_keep(nothing), cbench_keep("text");
                owner = cbench_opaque(std::move(owner));
                if (cbench_opaque(numbers)[99] + *cbench_opaque(owner) != 10)
                    cbench_fatal(b, "the values changed");
            }
        }""", cxx=True, compiler=compiler, flags=["-std=c++17"])
    assert parse_results(cbench(library, "-benchtime=10x").stdout)[0]["allocs/op"] == 0


def test_keep_and_opaque_evaluate_once():
    library = compile_library("""
        #include <cbench.h>
        CBENCH(Once, b) {
            int n = 0, sum = 0;
            while (cbench_loop(b)) {
                cbench_keep(n++);
                sum += cbench_opaque(cbench_opaque(n++) + 100);
            }
            cbench_report_metric(b, n, "n");
            cbench_report_metric(b, sum, "sum");
        }""")
    result, = parse_results(cbench(library, "-benchtime=2x").stdout)
    assert (result["n"], result["sum"]) == (4, 101 + 103)


def defining(*benchmarks):
    return "#include <cbench.h>\n" + "".join(
        f"CBENCH({name}, b) {{ while (cbench_loop(b)) {{}} }}\n" for name in benchmarks)


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", "-Wl,--no-undefined"),
    ("gcc", "-flto -fvisibility=hidden -ffunction-sections -fdata-sections -Wl,--gc-sections -s"),
    ("g++", "-flto -fvisibility=hidden -Wl,--no-undefined -static-libstdc++ -static-libgcc"),
    ("clang", "-flto -fuse-ld=lld -fvisibility=hidden -Wl,--gc-sections,--icf=all -s"),
    ("clang++", "-flto=thin -fuse-ld=lld -fvisibility=hidden -Wl,--no-undefined"),
])
def test_several_files_keep_source_order(compiler, flags):
    if "lld" in flags:
        need("ld.lld")
    library = compile_library(defining("Z", "A"), defining("M", "A", "B"), compiler=compiler,
                              flags=flags.split(), cxx="++" in compiler)
    assert names(library) == ["Benchmark" + name for name in ("Z", "A", "M", "A#01", "B")]


def test_benchmarks_on_one_line_keep_their_order():
    library = compile_library("""
        #include <cbench.h>
        #define ONE(name) CBENCH(name, b) { while (cbench_loop(b)) {} }
        ONE(B) ONE(C) ONE(A)""")
    assert names(library) == ["BenchmarkB", "BenchmarkC", "BenchmarkA"]


def test_c_and_cxx_share_a_library():
    Path("second.cpp").write_text(defining("Cxx"))
    Path("first.c").write_text(defining("C"))
    library = compile_library(Path("first.c").resolve(), Path("second.cpp").resolve(),
                              compiler="cc", flags=["-lstdc++", "-Wl,--no-undefined"])
    assert names(library) == ["BenchmarkC", "BenchmarkCxx"]


@pytest.mark.parametrize("compiler", ["gcc", "clang", "g++", "clang++"])
def test_whole_api_runs(compiler):
    cxx = "++" in compiler
    library = compile_library(f'#include "{WHOLE_API}"\n', compiler=compiler, cxx=cxx)
    subs = ["serial", "parallel=1"] + (["lambda=1", "both"] if cxx else [])
    assert names(library) == ["BenchmarkCalls"] + [f"BenchmarkSubs/{sub}" for sub in subs]
