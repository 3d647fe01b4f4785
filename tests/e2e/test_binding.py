"""The code that is measured is the user's, and what cannot be counted is not printed."""

import shutil

import pytest

from harness import cbench, compile_library, need, need_library, parse_results

PLAIN = ("-shared", "-fPIC")
KEEP = "-Wl,--no-as-needed"
LINKERS = ["bfd", "gold", "lld"]


def asking(expression, declarations=""):
    """A benchmark that allocates 10 bytes per iteration, and reports the expression's value."""
    return f"""
        #include <cbench.h>
        void *malloc(size_t); void free(void *);
        {declarations}
        CBENCH(Ask, b)
        {{
            while (cbench_loop(b))
                free(cbench_opaque(malloc(10)));
            cbench_report_metric(b, {expression}, "answer");
        }}"""


def returning(function, value):
    return f"int {function}(void) {{ return {value}; }}"


def calling(function):
    return asking(f"{function}()", f"int {function}(void);")


def dependency(source, soname, *flags, **options):
    """Builds a library under its soname, and returns the flags that link it by an rpath."""
    built = compile_library(source, name="dep", flags=[f"-Wl,-soname,{soname}", *flags], **options)
    shutil.copy(built, built.with_name(soname))
    return KEEP, str(built.with_name(soname)), f"-Wl,-rpath,{built.parent}"


def linker_flag(linker):
    need(f"ld.{linker}")
    return f"-fuse-ld={linker}"


def with_jemalloc(how):
    """Returns link flags and an environment."""
    path = need_library("libjemalloc.so")
    return ((KEEP, path) if how == "linked" else (),
            {"LD_PRELOAD": path} if how == "preloaded" else {})


def one_result(library, *args, **options):
    output = cbench(library, "-benchtime", "10x", *args, **options)
    [result] = parse_results(output.stdout)
    return result, output.stderr


def refusal(library, **options):
    output = cbench(library, "-benchtime", "10x", status=1, **options)
    assert not parse_results(output.stdout)
    [line] = output.stderr.splitlines()
    return line


def assert_uncounted(library, reason):
    result, stderr = one_result(library, "-metrics", "peak")
    assert not {"B/op", "allocs/op", "peak-heap-B"} & set(result.values)
    assert reason in stderr and "cannot be counted" in stderr
    return result


# Whose function runs


@pytest.mark.parametrize("linker", LINKERS)
def test_the_recommended_flags_draw_no_warning(linker):
    library = compile_library(calling("work"), returning("work", 7), flags=[linker_flag(linker)])
    result, stderr = one_result(library)
    assert (result["answer"], result["allocs/op"], result["B/op"], stderr) == (7, 1, 10, "")


@pytest.mark.parametrize("linker", LINKERS)
def test_own_crc32_runs_and_its_plt_call_is_warned_of(linker):
    library = compile_library(calling("crc32"), returning("crc32", 7), base=PLAIN,
                              flags=[linker_flag(linker)])
    result, stderr = one_result(library)
    assert result["answer"] == 7
    assert "(crc32, for one) through the PLT" in stderr and "-Bsymbolic-functions" in stderr


@pytest.mark.parametrize("how", ["absent", "preloaded", "linked"])
def test_own_libz_on_an_rpath_runs(how):
    flags, env = with_jemalloc(how)
    libz = dependency(returning("crc32", 7), "libz.so.1")
    library = compile_library(calling("crc32"), flags=[*flags, *libz])
    assert one_result(library, env=env)[0]["answer"] == 7


def test_a_preloaded_dependency_does_not_bring_in_the_system_libz():
    early = dependency(returning("strverscmp", 1), "libearly.so", KEEP, need_library("libz.so"))
    libz = dependency(returning("zlibCompileFlags", 7), "libz.so.1")
    source = asking("strverscmp() + zlibCompileFlags()", "int strverscmp(), zlibCompileFlags();")
    assert one_result(compile_library(source, flags=[*early, *libz]))[0]["answer"] == 8


@pytest.mark.parametrize("how", ["preloaded", "linked"])
@pytest.mark.parametrize("where", ["library", "dependency"])
def test_the_libm_that_an_allocator_brings_displaces_nothing(where, how):
    flags, env = with_jemalloc(how)
    own = returning("fegetround", 7)
    if where == "library":
        library = compile_library(calling("fegetround"), own, base=PLAIN,
                                  flags=["-fno-builtin", *flags])
    else:
        library = compile_library(calling("fegetround"), flags=[
            "-fno-builtin", *flags, *dependency(own, "libown.so", "-fno-builtin")])
    assert one_result(library, env=env)[0]["answer"] == 7


def test_a_preloaded_dependency_can_call_back():
    flags, _ = with_jemalloc("linked")
    caller = dependency("int hook(void); int call(void) { return hook(); }", "libcaller.so")
    library = compile_library(calling("call"), returning("hook", 7), flags=[*flags, *caller])
    result, _ = one_result(library)
    assert (result["answer"], result["allocs/op"]) == (7, 1)


@pytest.mark.parametrize("flag", ["-ljemalloc", "-fsanitize=address"])
def test_a_preloaded_dependency_may_include_the_header(flag):
    need_library("libjemalloc.so" if "jemalloc" in flag else "libasan.so")
    helper = dependency("#include <cbench.h>\n" + returning("work", 7), "libhelper.so")
    library = compile_library(calling("work"), flags=[*helper, flag], compiler="gcc")
    assert one_result(library, env={"ASAN_OPTIONS": "detect_leaks=0"})[0]["answer"] == 7


# `step` is in libc only for old programs: dlsym does not find it, but a relocation does.
@pytest.mark.parametrize("name", ["getpid", "step"])
@pytest.mark.parametrize("linker", LINKERS)
def test_a_function_with_a_libc_name_runs_or_is_refused(name, linker):
    sources, flags = (calling(name), returning(name, -7)), [linker_flag(linker)]
    assert one_result(compile_library(*sources, flags=flags))[0]["answer"] == -7
    line = refusal(compile_library(*sources, flags=flags, base=PLAIN))
    assert f"libc's {name} " in line and "-Bsymbolic-functions" in line


def test_a_variable_with_a_libc_name_is_used_or_refused():
    source = asking("timezone", "long timezone = 7;")
    assert "libc's timezone " in refusal(compile_library(source))
    assert one_result(compile_library(source, flags=["-Wl,-Bsymbolic"]))[0]["answer"] == 7


@pytest.mark.parametrize("called", ["getppid", "outer"])
def test_a_dependency_keeps_its_function_with_a_libc_name(called):
    own = dependency(returning("getppid", 7) + "int outer(void) { return getppid(); }", "libown.so",
                     base=PLAIN)
    assert one_result(compile_library(calling(called), flags=own))[0]["answer"] == 7


def test_dependencies_are_preloaded_from_a_folder_with_an_awkward_name(tmp_path):
    folder = tmp_path / "a b:c"
    folder.mkdir()
    _, own, _ = dependency(returning("getppid", 7), "libown.so")
    shutil.copy(own, folder)
    library = compile_library(calling("getppid"), flags=[KEEP, own, "-Wl,-rpath,$ORIGIN"])
    assert one_result(shutil.copy(library, folder))[0]["answer"] == 7


def test_a_missing_dependency_is_named_beside_an_allocator():
    flags, _ = with_jemalloc("linked")
    gone = dependency(returning("work", 7), "libgone.so")[:2]
    assert "libgone.so" in refusal(compile_library(calling("work"), flags=[*flags, *gone]))


# Allocators


def test_an_allocator_behind_libc_is_unused_as_in_a_program():
    flags, _ = with_jemalloc("linked")
    middle = dependency(returning("work", 7), "libmiddle.so", *flags)
    result, stderr = one_result(compile_library("count_hooks.c", flags=middle), "-bench", "Calloc")
    assert "from-glibc" in result and result["allocs/op"] == 1
    assert "libjemalloc.so.2 is not used" in stderr


def test_the_users_allocator_goes_before_the_librarys():
    library = compile_library("count_hooks.c", flags=with_jemalloc("linked")[0])
    result, _ = one_result(library, "-bench", "Calloc",
                           env={"LD_PRELOAD": need_library("libmimalloc.so")})
    assert "from-mimalloc" in result and result["allocs/op"] == 1


def test_the_libunwind_that_tcmalloc_brings_does_not_replace_the_unwinder():
    source = """
        #include <cbench.h>
        #include <pthread.h>
        static int destroyed;
        struct local { ~local() { destroyed++; } };
        static void *leave(void *) { local l; pthread_exit(nullptr); }
        CBENCH(Exit, b)
        {
            while (cbench_loop(b)) {
                pthread_t thread;
                pthread_create(&thread, nullptr, leave, nullptr);
                pthread_join(thread, nullptr);
            }
            cbench_report_metric(b, destroyed, "destroyed");
        }"""
    library = compile_library(source, cxx=True, flags=[KEEP, need_library("libtcmalloc.so")])
    assert one_result(library)[0]["destroyed"] == 10


@pytest.mark.parametrize("linker", LINKERS)
def test_own_malloc_also_serves_libc_and_is_not_counted(linker):
    source = asking('(free(strdup(cbench_opaque("x"))), 7)', "char *strdup(const char *);")
    library = compile_library(source, "bind_own_malloc.c", flags=[linker_flag(linker)])
    assert assert_uncounted(library, "has its own malloc")["answer"] == 7


def test_a_hidden_malloc_is_not_counted():
    library = compile_library(asking("7"), "bind_own_malloc.c", flags=["-fvisibility=hidden"])
    assert_uncounted(library, "has its own malloc")


def test_a_hidden_malloc_in_a_dependency_is_not_counted(tmp_path):
    (tmp_path / "exports").write_text("{ local: *; };")
    hidden = dependency("bind_own_malloc.c", "libhidden.so",
                        f"-Wl,--version-script={tmp_path}/exports")
    assert_uncounted(compile_library(asking("7"), flags=hidden), "libhidden.so has its own malloc")


def test_a_stripped_static_allocator_is_not_counted():
    flags = [need_library("libjemalloc_pic.a"), "-lm", "-Wl,--exclude-libs,ALL", "-s"]
    # Its thread-local storage is too large for dlopen's default reserve.
    output = cbench(compile_library(asking("7"), flags=flags), "-benchtime", "10x",
                    env={"GLIBC_TUNABLES": "glibc.rtld.optional_static_tls=65536"})
    [result] = parse_results(output.stdout)
    assert "allocs/op" not in result and "has its own malloc" in output.stderr


@pytest.mark.parametrize("function, file", [("mi_malloc", "libmimalloc.so"),
                                            ("tc_malloc", "libtcmalloc_minimal.so")])
def test_an_allocators_own_interface_is_not_counted(function, file):
    library = compile_library(asking("7"), flags=[f"-Dmalloc={function}", need_library(file)])
    assert_uncounted(library, f"calls {function}")


@pytest.mark.parametrize("how", ["absent", "preloaded", "linked"])
@pytest.mark.parametrize("benchmem", ["true", "false"])
def test_own_new_and_delete_stay_a_pair(how, benchmem):
    flags, env = with_jemalloc(how)
    result, stderr = one_result(compile_library("bind_own_new.cpp", flags=flags),
                                f"-benchmem={benchmem}", env=env)
    assert (result["news/op"], result["deletes/op"]) == (2, 2)
    assert result.values.get("allocs/op") == (2 if benchmem == "true" else None)
    assert "has its own operator new" in stderr


def test_own_new_that_avoids_malloc_is_not_counted():
    library = compile_library("bind_own_new.cpp", flags=["-DPOOL"])
    assert assert_uncounted(library, "has its own operator new")["news/op"] == 2


def test_a_static_libstdcxx_is_counted():
    library = compile_library("count_operators.cpp", flags=["-static-libstdc++"])
    result, stderr = one_result(library, "-bench", "Containers")
    assert (result["allocs/op"], result["B/op"], stderr) == (2, 140, "")


def test_new_without_a_cxx_runtime_is_refused():
    source = asking("!_Znwm(1)", "void *_Znwm(size_t);")
    assert "link with c++" in refusal(compile_library(source))


# Sanitizers


@pytest.mark.parametrize("source", ["count_hooks.c", "count_operators.cpp"])
def test_an_asan_library_runs_and_is_not_counted(source):
    need_library("libasan.so")
    library = compile_library(source, flags=["-fsanitize=address"],
                              compiler="g++" if source.endswith("pp") else "gcc")
    result, stderr = one_result(library, "-bench", "(Calloc|Containers)$",
                                env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert "allocs/op" not in result and "sanitizer" in stderr


def test_an_asan_library_without_its_runtime_is_refused():
    library = compile_library(asking("(__asan_init(), 7)", "void __asan_init(void);"))
    assert "-shared-libasan" in refusal(library)
