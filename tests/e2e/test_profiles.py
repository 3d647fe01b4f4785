"""-memprofile and -cpuprofile."""

import os
from pathlib import Path

import pytest
from harness import cbench, compile_library, need_library, parse_results, pprof
from profiles import samples, total
from pytest import approx

EVERY = ("-memprofile", "mem.pb.gz", "-memprofilerate", "1")


@pytest.fixture
def library():
    return compile_library("profiled.c", flags=["-fomit-frame-pointer"])


@pytest.fixture
def cxx_library():
    return compile_library("profiled_cxx.cpp", flags=["-std=c++17"])


def cpu_used(stdout):
    return sum(r["cpu-ns/op"] * r.iterations for r in parse_results(stdout))


@pytest.mark.parametrize("extra", [(), ("-metrics", "peak"), ("-benchmem=false",)])
def test_every_allocation_of_the_loop_and_no_other(library, extra):
    run = cbench(library, "-bench", "Exact", "-benchtime", "50x", "-count", "2", *EVERY, *extra)
    found = samples("mem.pb.gz")
    assert {s.stack[0] for s in found} == {"in_loop", "retained", "regrown"}
    assert all("BenchmarkExact" in s.stack for s in found)
    assert total(found, "alloc_objects") == 2 * 50 * 4
    assert total(found, "alloc_space") == 2 * 50 * 1410
    assert total(found, "inuse_objects") == total(found, "inuse_objects", leaf="retained") == 100
    assert total(found, "inuse_space") == 100 * 300
    assert "ns/op includes the cost" in run.stderr
    for result in parse_results(run.stdout):
        if "-benchmem=false" in extra:
            assert "B/op" not in result
        else:
            assert (result["B/op"], result["allocs/op"]) == (1410, 4)
        if "peak" in extra:
            assert result["peak-heap-B"] == 50 * 300 + 1000


def test_warm_up_is_left_out(library):
    run = cbench(library, "-bench", "Threads", "-benchtime", "20ms", "-cpu", "1,3", *EVERY)
    iterations = sum(r.iterations for r in parse_results(run.stdout))
    found = samples("mem.pb.gz")
    assert total(found, "alloc_objects") == total(found, "alloc_objects", leaf="in_loop")
    assert total(found, "alloc_objects") == iterations


def test_labels_and_a_crash(library):
    run = cbench(library, "-bench", "Exact|Crash|Threads", "-benchtime", "10x", *EVERY, status=1)
    assert "--- FAIL: BenchmarkCrash" in run.stdout
    found = samples("mem.pb.gz")
    assert total(found, "alloc_objects", benchmark="BenchmarkExact") == 40
    assert total(found, "alloc_objects", benchmark="BenchmarkThreads") == 10
    top = pprof("-top", "-tagfocus", "benchmark=Threads", "mem.pb.gz").stdout
    assert "in_loop" in top and "retained" not in top


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_sampling_is_unbiased(library, seed):
    # Each site gets 1,200 samples or more, so the standard error is under 3%.
    count = 4000
    cbench(library, "-bench", "Mixed", "-benchtime", f"{count}x", "-memprofile", "mem.pb.gz",
           env={"BENCHALLOC_SEED": seed})
    found = samples("mem.pb.gz")
    for leaf, each, size in [("small", 5000, 32), ("medium", 10, 40000), ("large", 1, 2000000)]:
        assert total(found, "alloc_objects", leaf=leaf) == approx(count * each, rel=0.09)
        assert total(found, "alloc_space", leaf=leaf) == approx(count * each * size, rel=0.09)
    assert total(found, "alloc_space") == approx(count * 2560000, rel=0.01)
    assert total(found, "inuse_space") == 0


@pytest.mark.parametrize("allocator", [None, "libjemalloc.so", "libmimalloc.so",
                                       "libtcmalloc_minimal.so"])
def test_new_is_charged_to_its_caller(cxx_library, allocator):
    env = {"LD_PRELOAD": need_library(allocator)} if allocator else {}
    cbench(cxx_library, "-bench", "New", "-benchtime", "50x", *EVERY, env=env)
    found = samples("mem.pb.gz")
    assert {s.stack[0] for s in found} == {"shop::every_new"}
    assert total(found, "alloc_objects") == 50 * 6
    assert total(found, "alloc_space") == 50 * (8 + 100 + 4 + 64 + 0 + 10)
    assert total(found, "inuse_objects") == 0


def test_unwinding_works_under_both_profilers(cxx_library):
    run = cbench(cxx_library, "-bench", "Unwinding", "-benchtime", "2000x", *EVERY,
                 "-cpuprofile", "cpu.pb.gz")
    allocs = parse_results(run.stdout)[0]["allocs/op"]
    assert total(samples("mem.pb.gz"), "alloc_objects") == approx(2000 * allocs, rel=0.002)
    assert total(samples("cpu.pb.gz"), "cpu", under="BenchmarkUnwinding") > 0


@pytest.mark.parametrize("name, rate", [("Split", 10), ("Split", 4000), ("Paused", 250),
                                        ("Sleepy", 1000), ("Spinners", 1000)])
def test_cpu_total_is_the_cpu_time_used(library, name, rate):
    run = cbench(library, "-bench", name, "-benchtime", "300ms", "-cpu", "2", "-metrics", "cpu",
                 "-cpuprofile", "cpu.pb.gz", "-cpuprofilerate", rate)
    found = samples("cpu.pb.gz")
    assert total(found, "cpu") == approx(cpu_used(run.stdout), rel=0.1)
    assert total(found, "cpu", under="spin_setup") == total(found, "cpu", under="spin_paused") == 0
    assert {s.labels["benchmark"] for s in found} == {f"Benchmark{name}"}
    assert "PROFILE" not in run.stderr


def test_three_to_one(library):
    # 750 samples: the standard error of the share is 1.6%.
    cbench(library, "-bench", "Split", "-benchtime", "3s", "-cpuprofile", "cpu.pb.gz",
           "-benchmem=false", env={"CPUPROFILE": "stray", "CPUPROFILE_REALTIME": "1"})
    found = samples("cpu.pb.gz")
    three, one = (total(found, "cpu", leaf=leaf) for leaf in ("spin_three", "spin_one"))
    assert three / (three + one) == approx(0.75, abs=0.07)
    assert {s.stack[1] for s in found if s.stack[0] == "spin_three"} == {"BenchmarkSplit"}
    assert os.listdir() == ["cpu.pb.gz"]


def test_the_heap_sampler_stays_out_of_the_cpu_profile(library):
    run = cbench(library, "-bench", "Churn", "-benchtime", "1s", "-metrics", "cpu", *EVERY,
                 "-cpuprofile", "cpu.pb.gz")
    raw = pprof("-raw", "cpu.pb.gz").stdout
    assert "libunwind" not in raw and "src/preload" not in raw and "pthread_mutex" not in raw
    assert 0 < total(samples("cpu.pb.gz"), "cpu") < 0.9 * cpu_used(run.stdout)


@pytest.mark.parametrize("flag", ["-memprofile", "-cpuprofile"])
def test_a_bad_path_is_found_before_the_run(library, flag):
    run = cbench(library, flag, "absent/out.pb.gz", status=1)
    assert run.stdout == ""
    assert "absent/out.pb.gz" in run.stderr and "No such file" in run.stderr


def test_outputdir(library):
    Path("out").mkdir()
    cbench(library, "-bench", "Exact", "-benchtime", "1x", *EVERY, "-outputdir", "out",
           "-cpuprofile", Path("cpu.pb.gz").resolve())
    assert os.listdir("out") == ["mem.pb.gz"]
    assert total(samples("out/mem.pb.gz"), "alloc_objects") == 4
    assert "Type: cpu" in pprof("-top", "cpu.pb.gz").stdout


def test_memory_follows_stacks_not_allocations():
    source = """
        #include <cbench.h>
        #include <stdlib.h>
        #include <sys/resource.h>
        CBENCH(Sizes, b) {
            size_t n = 0;
            while (cbench_loop(b))
                free(cbench_opaque(malloc(n++ % 100000)));
            struct rusage usage;
            getrusage(RUSAGE_SELF, &usage);
            cbench_report_metric(b, usage.ru_maxrss, "KiB");
        }
    """
    few, many = (parse_results(cbench(compile_library(source), "-benchtime", n, *EVERY).stdout)[0]
                 for n in ("200000x", "4000000x"))
    assert many["KiB"] - few["KiB"] < 1024
