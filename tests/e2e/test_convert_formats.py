"""Each format's converted values, against what its tool reported."""

import json
import re
import shutil
import statistics
from xml.etree import ElementTree

import pytest
from pytest import approx

from convert_files import DATA, TREE, bench_lines, convert, google, load, rows

SIX_DIGITS = 1e-5
both_versions = pytest.mark.parametrize("age", ["old", "new"])


def times(results):
    return [result["ns/op"] for result in results]


# Criterion


@pytest.fixture
def tree(tmp_path):
    return shutil.copytree(TREE, tmp_path / "criterion")


@pytest.mark.parametrize("folder, name, baseline", [
    ("sum_size=64", "Sum/size=64", "new"), ("sum_size=64", "Sum/size=64", "main"),
    ("slow sha-256", "Slow_sha_256", "new"), ("report/bits/512", "Report/bits/512", "new")])
def test_criterion_samples_give_its_estimates(folder, name, baseline):
    estimates = load(TREE / folder / baseline / "estimates.json")
    samples = times(rows("-epochs", 0, "-baseline", baseline, TREE)[name])
    assert statistics.mean(samples) == approx(estimates["mean"]["point_estimate"], SIX_DIGITS)
    assert statistics.median(samples) == approx(estimates["median"]["point_estimate"], SIX_DIGITS)


@pytest.mark.parametrize("flags, count", [((), 6), (("-epochs", 1), 1), (("-epochs", 99), 99),
                                          (("-epochs", 500), 100)])
def test_criterion_epochs_lose_nothing(flags, count):
    sample = load(TREE / "sum_size=64/new/sample.json")
    epochs = rows(*flags, TREE)["Sum/size=64"]
    assert len(epochs) == count
    assert sum(e.iterations for e in epochs) == sum(sample["iters"])
    assert sum(e.iterations * e["ns/op"] for e in epochs) == approx(sum(sample["times"]),
                                                                    SIX_DIGITS)


def test_criterion_epochs_share_the_work():
    counts = [epoch.iterations for epoch in rows(TREE)["Sum/size=64"]]
    assert max(counts) < 1.15 * min(counts)


@pytest.mark.parametrize("kind, size, items", [
    ("bytes", 4096, 0), ("decimal", 4096, 0), ("bits", 512, 0), ("elements", 0, 512),
    ("both", 4096, 512)])
def test_criterion_throughput(kind, size, items):
    for result in rows(TREE)[f"Report/{kind}/512"]:
        seconds = result["ns/op"] / 1e9
        assert result.values.get("MB/s", 0) == approx(size / 1e6 / seconds, 2 * SIX_DIGITS)
        assert result.values.get("items/s", 0) == approx(items / seconds, 2 * SIX_DIGITS)


def test_criterion_baseline_that_is_partial_or_absent():
    assert 'the baseline "main" lacks 6' in convert("-baseline", "main", TREE).stderr
    assert "no other/benchmark.json" in convert("-baseline", "other", TREE, status=1).stderr


def test_criterion_links_are_followed_once(tree):
    (tree / "report/loop").symlink_to(tree)
    (tree / "twin").symlink_to("report")
    (tree / "self").symlink_to("self")
    assert convert(tree).stdout == convert(TREE).stdout


def test_criterion_runs_in_one_folder_pool(tree):
    shutil.copytree(TREE, tree.parent / "second")
    assert {len(results) for results in rows("-epochs", 1, tree.parent).values()} == {2}


def test_criterion_old_samples_and_one_run_alone(tree):
    run = tree / "sum_size=64/new"
    (run / "sample.json").write_text("[[1.0,2.0],[10.0,30.0]]", encoding="utf-16")
    assert times(rows(run)["Sum/size=64"]) == [10, 15]


@pytest.mark.parametrize("text, cause", [
    ('{"iters":[1.0,', "cut off"), ('{"iters":[1,2],"times":[5]}', "equal length"),
    ('{"iters":[0],"times":[5]}', "sample 1"), ('{"iters":[1],"times":[null]}', "sample 1")])
def test_criterion_damage_costs_one_benchmark(tree, text, cause):
    (tree / "sum_size=64/new/sample.json").write_text(text)
    assert re.search(f"sum_size=64/new/sample.json: .*{cause}", convert(tree, status=1).stderr)
    assert set(rows(TREE)) - set(rows(tree, status=1)) == {"Sum/size=64"}


# libtest


@pytest.mark.parametrize("path, names", [
    ("libtest/plain.txt", ["Codec/decode", "Sum"]), ("libtest/colour.txt", ["Codec/decode", "Sum"]),
    ("criterion/bencher.txt", ["Sum/size=64", "Slow_sha_256"])])
def test_libtest_text(path, names):
    text = (DATA / path).read_text()
    assert ("\033" in text) == ("colour" in path)
    printed = re.findall(r"([\d,.]+) ns/iter \S+ \S+(?: = (\d+) MB/s)?", text)
    converted = rows(DATA / path)
    assert list(converted)[:2] == names
    assert [(r["ns/op"], r.values.get("MB/s", 0)) for r, in converted.values()] == [
        (float(ns.replace(",", "")), int(rate or 0)) for ns, rate in printed]


def test_libtest_json():
    path = DATA / "libtest/plain.json"
    event = next(e for e in map(json.loads, path.read_text().splitlines()) if e["type"] == "bench")
    result, = rows(path)["Codec/decode"]
    assert result.values == {"ns/op": round(event["median"], 2), "MB/s": event["mib_per_second"]}
    assert result["MB/s"] == approx(16000 * 1e3 / result["ns/op"], abs=1.1)


@pytest.mark.parametrize("text, ns", [("1,1000.00", 2000), ("1,999,1000.00", 2000000),
                                      ("1,234,567.89", 1234567.89), ("0.31", 0.31), ("1234", 1234)])
def test_libtest_numbers(text, ns):
    assert times(rows(input=f"test a ... bench: {text} ns/iter (+/- 1,1000.00)\n")["A"]) == [ns]


@pytest.mark.parametrize("figures", ["12,5 ns/iter (+/- 1)", "1.234,56 ns/iter (+/- 1)", "1,2",
                                     "1 234 ns/iter (+/- 1)", "5 cycles/iter (+/- 1)",
                                     "5 ns/iter (+/- 1) = 81"])
def test_libtest_refuses_doubtful_numbers(figures):
    done = convert(input=f"test a ... bench: {figures}\n", status=1)
    assert "-:1: " in done.stderr and not done.stdout


@pytest.mark.parametrize("file", ["broken.txt", "terse.txt", "broken.json"])
def test_libtest_failures(file):
    path = DATA / "libtest" / file
    assert list(rows(path, status=1)) == ["Codec/decode", "Sum"]
    assert re.findall("--- FAIL: (.*)", convert(path, status=1).stdout) == [
        "BenchmarkBroken_idle", "BenchmarkBroken_panic"]


def test_libtest_result_after_other_output():
    text = "test a ... \nWarning: Unable to complete 100 samples\nbench:  7 ns/iter (+/- 1)\n"
    assert times(rows(input=text)["A"]) == [7]


def test_libtest_keeps_binaries_apart_and_pools_runs():
    def suite(*names):
        return f"running {len(names)} tests\n{bench_lines(*names)}test result: ok.\n"

    def counts(text):
        return {name: len(results) for name, results in rows(input=text).items()}

    assert counts(2 * (suite("a") + suite("a", "b"))) == {"A": 2, "A#01": 2, "B": 2}
    announced = (f"Running {binary}.rs (target/release/deps/{binary}-{build})\n{suite('a')}"
                 for build in ("01ab", "02cd") for binary in "xy")
    assert counts("".join(announced)) == {"A": 2, "A#01": 2}


# Google Benchmark


@both_versions
def test_google_agrees_with_its_console(age):
    console = (DATA / f"google-{age}/plain.txt").read_text()
    printed = re.findall(r"^Sum/size:64/repeats:3 +(\S+) ns +(\S+) ns +(\d+) \D+([\d.]+)G", console,
                         re.M)
    results = rows(DATA / f"google-{age}/plain.json")["Sum/size=64"]
    assert len(results) == len(printed) == 3
    for result, (real, cpu, iterations, gibibytes) in zip(results, printed):
        assert result.iterations == int(iterations)
        assert [result["ns/op"], result["cpu-ns/op"]] == approx([float(real), float(cpu)], 0.006)
        assert result["MB/s"] == approx(float(gibibytes) * 2**30 / 1e6, 2 * SIX_DIGITS)
        assert result["items/s"] == approx(result["MB/s"] * 1e6 / 8, SIX_DIGITS)


@both_versions
def test_google_time_units_and_memory(age):
    converted = rows(DATA / f"google-{age}/plain.json")
    for unit in ("us", "ms", "s"):
        result, = converted[f"Unit/{unit}/manual_time"]
        assert [result[u] for u in ("ns/op", "B/op", "allocs/op", "peak-heap-B")] == [
            1250000, 100, 2, 700]


def test_google_bytes_of_repetitions_only_where_sound():
    old, new = (DATA / f"google-{age}/plain.json" for age in ("old", "new"))
    assert [r.values.get("B/op") for r in rows(new)["Sum/size=64"]] == [100] * 3
    assert [(r["allocs/op"], "B/op" in r) for r in rows(old)["Sum/size=64"]] == [(2, False)] * 3
    assert "bytes of repeated benchmarks are left out" in convert(old).stderr


@both_versions
@pytest.mark.parametrize("threads", [1, 4])
def test_google_threads_mean_the_same_in_each_version(age, threads):
    """Each iteration handles 1 MB, so time and rate must agree, as they do in Go."""
    result, = rows(DATA / f"google-{age}/plain.json")[f"Sleep/threads={threads}"]
    assert result.iterations == 50 * threads
    assert result["ns/op"] * threads >= 2e6
    assert result["ns/op"] * result["MB/s"] == approx(1e9, 2 * SIX_DIGITS)


@pytest.mark.parametrize("version, clock, ns, rate", [
    ("v1.8.5", "/real_time", 100, 1), ("v1.8.5", "", 100, 4), ("v1.9.0", "/real_time", 25, 4),
    ("1.9.4-7-gabc", "", 25, 4), ("v1.10.0", "", 25, 1), ("v0.0.0", "", 25, 1)])
def test_google_threads_by_version(version, clock, ns, rate):
    text = google(dict(name=f"A{clock}/threads:4", threads=4, bytes_per_second=1e6),
                  library_version=version)
    assert rows(input=text)["A/threads=4"][0].values == {"ns/op": ns, "MB/s": rate}
    assert ("names no release" in convert(input=text).stderr) == (version == "v0.0.0")


@both_versions
def test_google_counters_leave_the_built_in_keys_alone(age):
    path = DATA / f"google-{age}/plain.json"
    entry = load(path)["benchmarks"][-1]
    result, = rows(path)["Counters<std::pair<int,_long>>/neg256"]
    assert result.iterations == entry["iterations"] > 3
    assert result["ns/op"] == approx(entry["real_time"], SIX_DIGITS)
    assert [result["counter-real_time"], result["counter-iterations"]] == [7e9, 3]
    assert result["cache_misses"] == 1234567.25 and str(result["ratio"]) == "nan"


def test_google_counters_with_awkward_names():
    result, = rows(input=google({"ns/op": 1, "99": 2, "skipped": 3, "a b": 4, "a_b": 5}))["A"]
    assert result.values == {"ns/op": 100, "counter-ns/op": 1, "counter-99": 2, "skipped": 3,
                             "a_b": 4, "counter-a_b": 5}


def test_google_namesakes():
    text = google(dict(name="A/iterations:5"), dict(name="A/iterations:9"),
                  dict(name="B", repetition_index=0), dict(name="B", repetition_index=0))
    assert list(rows(input=text)) == ["A/iterations=5", "A/iterations=9", "B", "B#01"]


@both_versions
def test_google_failures_and_aggregates(age):
    path = DATA / f"google-{age}/broken.json"
    assert list(rows(path, status=1)) == ["Unit/us/manual_time"]
    stderr = convert(path, status=1).stderr
    assert "BenchmarkBrokenError: failed: no input" in stderr
    assert ("BenchmarkBrokenSkip: skipped: needs a disk" in stderr) == (age == "new")
    done = convert(DATA / f"google-{age}/aggregates.json", status=1)
    assert "only aggregates" in done.stderr and not done.stdout


@pytest.mark.parametrize("entry", [dict(real_time=None), dict(real_time=float("nan")),
                                   dict(time_unit="min"), dict(iterations=0)])
def test_google_bad_entry_is_no_zero(entry):
    assert convert(input=google(entry), status=1).stdout == "--- FAIL: BenchmarkA\n"


# Catch2


@both_versions
def test_catch2_means(age):
    path = DATA / f"catch2-{age}/plain.xml"
    converted = rows(path)
    twice = 'Sum/vector<int>_&_"more"/twice'
    assert list(converted) == ["Sum/size=64", twice, twice + "#01"]
    assert [(r.iterations, r["ns/op"]) for r, in converted.values()] == [
        (int(b.get("samples")) * int(b.get("iterations")), float(b.find("mean").get("value")))
        for b in ElementTree.parse(path).iter("BenchmarkResults")]


@both_versions
def test_catch2_failures(age):
    path = DATA / f"catch2-{age}/broken.xml"
    assert list(rows(path, status=1)) == ["Asserts/fine"]
    stderr = convert(path, status=1).stderr
    assert "BenchmarkThrows/always: failed: no input" in stderr
    assert "BenchmarkAsserts: the test case failed" in stderr


# hyperfine


@both_versions
def test_hyperfine_scan(age):
    path = DATA / f"hyperfine-{age}/plain.json"
    converted = rows(path)
    assert list(converted) == ["Sleep_0.0{ms}/ms=10", "Sleep_0.0{ms}/ms=20"]
    for results, reported in zip(converted.values(), load(path)["results"]):
        assert statistics.mean(times(results)) == approx(reported["mean"] * 1e9, abs=1)
        assert statistics.median(times(results)) == approx(reported["median"] * 1e9, abs=1)


@both_versions
def test_hyperfine_failed_runs_are_left_out(age):
    path = DATA / f"hyperfine-{age}/broken.json"
    converted = rows(path, status=1)
    assert list(converted) == ["Flaky"]
    good = load(path)["results"][0]["times"][::2]
    assert times(converted["Flaky"]) == approx([seconds * 1e9 for seconds in good], abs=1)
    assert "BenchmarkFlaky: 1 of 3 runs failed" in convert(path, status=1).stderr


def test_hyperfine_memory_is_not_the_commands_own():
    path = DATA / "hyperfine-new/memory.json"
    assert load(path)["results"][1]["memory_usage_byte"][0] > 64 << 20  # for `true`
    assert [list(result.values) for result in rows(path)["Small"]] == [["ns/op"]] * 2


def test_hyperfine_value_that_also_occurs_by_chance():
    results = [dict(command=f"make -j{n} x1", parameters={"n": n}, times=[1]) for n in "12"]
    assert list(rows(input=json.dumps({"results": results}))) == [
        "Make_-j{n}_x1/n=1", "Make_-j{n}_x1/n=2"]


def test_hyperfine_zero_is_explained():
    text = json.dumps({"results": [dict(command="./a", times=[0, 0.5])]})
    assert "BenchmarkA: 1 of 2 runs took 0 s" in convert(input=text).stderr
