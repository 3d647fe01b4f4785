"""cbench report, read as text and in a real browser."""

import gzip
import html
import json
import os
import random
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from harness import benchstat_rows, cbench, compile_library, need, run
from profiles import samples, total

HOSTILE = "<img/src=x/onerror=alert(1)>&amp;|*x*`\"'</title></svg>"


def lines(name, center, count=8, extra="", spread=0.01):
    rng = random.Random(name)
    return "".join(f"Benchmark{name} 100 {center * (1 + spread * (i / (count - 1 or 1) - 0.5)):.3f}"
                   f" ns/op{extra}\n" for i in rng.sample(range(count), count))


def sorts():
    return "pkg: sorts\n# kernel: 6.1\n" + "".join(
        lines(f"Sort/n={n}/impl={impl}-2", n * cost, 24 if n == 1000 else 8, f" {1e3 / cost} MB/s")
        for n in (10, 100, 1000) for impl, cost in [("slow", 40), ("a", 10), ("b", 10.001)])


def report(text, *args, to="out.md", status=0):
    Path("in.txt").write_text(text)
    cbench("report", "in.txt", "-o", to, *args, status=status)
    return Path(to).read_text()


def tables(markdown):
    """Each table as rows of cells, without the ± figures."""
    return [[[re.sub(r" ±\S+", "", cell.strip()) for cell in row.split("|")[1:-1]]
             for row in block.splitlines() if not row.startswith("|:")]
            for block in markdown.split("\n\n") if block.startswith("|")]


def table(markdown, corner):
    return next(t for t in tables(markdown) if t[0][0] == corner)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements, self.text = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text.append(data)

    def all(self, tag, kind=None):
        return [a for t, a in self.elements if t == tag and kind in (None, a.get("class"))]


def in_browser(path, script, *flags):
    """Evaluates the body of a function in the page, and returns its result."""
    probe = Path("probe.html").resolve()
    probe.write_text(Path(path).read_text().replace("</body>", f"""<script>
        document.body.dataset.result = JSON.stringify((() => {{ {script} }})());
        </script></body>"""))
    dom = run(need("chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
              "--disable-background-networking", "--disable-component-update", "--disable-sync",
              f"--user-data-dir={Path('browser').resolve()}", *flags,
              *(["--no-sandbox"] if os.geteuid() == 0 else []), "--dump-dom", probe.as_uri(),
              timeout=120).stdout
    return json.loads(html.unescape(re.search(r'data-result="([^"]*)"', dom)[1]))


def test_pivot_with_the_best_and_its_ties():
    markdown = report(sorts())
    assert table(markdown, "ns/op") == [["ns/op", "slow", "a", "b"],
                                        ["n=10", "400", "**100**", "**100**"],
                                        ["n=100", "4,000", "**1,000**", "**1,000**"],
                                        ["n=1000", "40,000", "**10,000**", "**10,001**"]]
    assert table(markdown, "MiB/s")[1] == ["n=10", "23.8", "**95.4**", "95.4"]
    assert [row[:3] for row in table(markdown, "Ranking")[1:]] == [
        ["**a**", "1", "1.00×"], ["b", "2", "1.00×"], ["slow", "3", "4.00×"]]
    assert table(markdown, "Benchmark")[1][:2] == ["Sort", "a and b are level"]


def test_flags_override_the_defaults():
    markdown = report(sorts(), "-col", "/n", "-filter", "/impl:(a OR slow) .unit:ns/op")
    assert table(markdown, "ns/op")[0] == ["ns/op", "10", "100", "1000"]
    assert [row[0] for row in table(markdown, "ns/op")[1:]] == ["impl=slow", "impl=a"]


def test_ranking_within_categories():
    text = "".join(lines(f"Enc/n={n}/format={kind}/lib={lib}", n * cost) for n in (1, 2)
                   for kind, lib, cost in [("text", "x", 90), ("text", "y", 30),
                                           ("binary", "p", 10), ("binary", "q", 20)])
    assert [row[:3] for row in table(report(text), "Ranking within each category")[1:]] == [
        ["**text y**", "1", "1.00×"], ["text x", "2", "3.00×"],
        ["**binary p**", "1", "1.00×"], ["binary q", "2", "2.00×"]]


def grid(costs, **options):
    """Results from each implementation's cost in case 0, 1 and so on."""
    return "".join(lines(f"X/n={n}/impl={impl}", cost, **options)
                   for impl, row in costs.items() for n, cost in enumerate(row))


@pytest.mark.parametrize("costs, verdict", [
    ({"a": [100, 100], "b": [100.01, 100.01], "c": [50, 900]}, "a and b are level"),
    ({"a": [100, 100], "b": [100.01, 100], "c": [100.02, 100]}, "a, b and c are level"),
    ({"a": [100, 200], "b": [800, 100]}, "**a** 2.00× ahead of b, but behind it in 1 case"),
    ({"a": [100, 900, 900], "b": [200, 1, 1], "c": [300]},
     "**a** 2.00× ahead of b in the 1 case that all have"),
    ({"a": [0, 0, 101], "b": [500, 500, 100]}, ""),
    ({"a": [0, 100], "b": [0, 400]}, "**a** 2.00× ahead of b")])
def test_the_summary_claims_no_more_than_the_cases_show(costs, verdict):
    assert table(report(grid(costs)), "Benchmark")[1][1] == verdict


def test_a_noisy_third_is_level_with_the_first():
    text = lines("X/impl=a", 100) + lines("X/impl=b", 103) + lines("X/impl=c", 106, spread=0.5)
    markdown = report(text)
    assert table(markdown, "ns/op")[1] == ["X", "**100**", "103", "**106**"]
    assert table(markdown, "Benchmark")[1][1] == "a and c are level"


@pytest.mark.parametrize("sign", [1, -1])
def test_the_spread_is_the_wider_side(sign):
    text = "".join(f"BenchmarkX 1 {sign * n} growth-B\n" for n in (90, 100, 100, 100, 100, 150))
    assert f"| X | {sign * 100} ±50% |" in report(text)


def test_columns_are_not_each_first_in_a_category_of_one():
    text = "commit: 1\nday: mon\n" + lines("X", 200) + "commit: 2\nday: tue\n" + lines("X", 100)
    assert [row[:3] for row in table(report(text), "Ranking")[1:]] == [
        ["**2 tue**", "1", "1.00×"], ["1 mon", "2", "2.00×"]]


def test_a_padded_label_is_still_bold():
    text = "cpu: A\n" + lines("X", 200) + "cpu: B   \n" + lines("X", 100)
    page = run(need("cmark-gfm"), "-e", "table", input=report(text)).stdout
    assert "<strong>B</strong>" in page and "**" not in page


def test_files_become_columns_and_nothing_is_pooled():
    Path("old.txt").write_text("cpu: A\n" + lines("X-2", 200) + lines("Y-2", 50))
    Path("new.txt").write_text("cpu: B\n" + lines("X-2", 100) + lines("Y-2", 60))
    Path("both.txt").write_text("commit: 1\n" + lines("X", 200) + "commit: 2\n" + lines("X", 100))
    markdown = cbench("report", "old.txt", "new.txt").stdout
    assert table(markdown, "ns/op") == [["ns/op", "old.txt", "new.txt"],
                                        ["X", "200", "**100**"], ["Y", "**50.0**", "60.0"]]
    assert "different CPUs" in markdown
    assert table(cbench("report", "both.txt").stdout, "ns/op")[1] == ["X", "200", "**100**"]


def test_flags_do_not_pool_files():
    Path("old.txt").write_text(lines("X/impl=a-2", 200))
    Path("new.txt").write_text(lines("X/impl=a-2", 100))
    Path("big.txt").write_text(lines("X/impl=a-8", 50))
    split = cbench("report", "old.txt", "new.txt", "-col", "/impl", "-table", ".name").stdout
    assert [row[2] for row in table(split, "Benchmark")[1:]] == ["200 ns/op", "100 ns/op"]
    joined = cbench("report", "old.txt", "big.txt", "-ignore", "/gomaxprocs").stdout
    assert table(joined, "ns/op") == [["ns/op", "old.txt", "big.txt"],
                                      ["impl=a", "200", "**50.0**"]]


def test_a_lone_name_is_its_section():
    markdown = report(lines("Process/cmd=a", 10) + lines("Process/cmd=b", 20))
    assert table(markdown, "Benchmark")[1][:2] == ["Process", "**a** 2.00× ahead of b"]


def test_ten_columns_fit_a_desktop():
    report("".join(lines(f"Encode/fixture=document/n=100/lib=library{i}", cost)
                   + lines(f"Encode/fixture=document/n=1/lib=library{i}", cost / 1000)
                   for i, cost in enumerate(range(200_000, 300_000, 10_000))), to="out.html")
    assert in_browser("out.html", """
        const sheet = document.querySelector(".family .sheet");
        return sheet.scrollWidth - sheet.clientWidth;""", "--window-size=1200,800") == 0


def test_unlike_cpu_counts_are_not_compared():
    markdown = report(lines("X/lang=c-2", 20) + lines("X/lang=go-8", 10))
    assert table(markdown, "ns/op")[1:] == [["X-2", "20.0", ""], ["X-8", "", "10.0"]]


def test_too_few_samples_and_failures_are_on_the_page():
    text = lines("X/impl=a", 10, 1) + lines("X/impl=b", 20, 1)
    markdown = report(text + "--- FAIL: BenchmarkY\n")
    assert "too few samples" in markdown and "BenchmarkY failed" in markdown
    assert "could not be read" in report(lines("X", 10) + "BenchmarkY 1 1,5 ns/op\n", status=1)


def test_charts_start_at_zero_and_need_no_script():
    page = Page(report(sorts(), "-filter", ".unit:ns/op", to="out.html"))
    bars = page.all("rect", "bar")
    assert len(bars) == 9 and {bar["x"] for bar in bars} == {"0.00%"}
    slow, quick = (float(bar["width"][:-1]) for bar in bars[:2])
    assert slow / quick == pytest.approx(4, rel=0.01)
    assert len(page.all("polygon", "violin")) == 3
    assert len(page.all("circle")) - len(page.all("circle", "point")) == 6 * 8
    assert len(page.all("line", "whisker")) == 9 * 3
    assert len(page.all("line", "trend")) == 3 * 2
    links = [a.get("href", a.get("src")) for _, a in page.elements if "href" in a or "src" in a]
    assert all(link.startswith(("#", "data:")) for link in links)


def test_names_stay_text():
    text = f"pkg: {HOSTILE}\n# note: {HOSTILE}\n" + "".join(
        lines(f"A{HOSTILE}/n={n}/impl={impl}", 5 * n, extra=" 3 <u>x</u>")
        for n in (1, 2, 3) for impl in ("<b>", "<i>"))
    page = Page(report(text, "-title", HOSTILE, "-col", "/impl", to="out.html"))
    assert not page.all("img") and not page.all("u") and not page.all("i")
    assert page.text.count(HOSTILE) == 4  # the title twice, the package and the note
    report(text, "-title", HOSTILE, "-col", "/impl")
    rendered = Page(run(need("cmark-gfm"), "--unsafe", "-e", "table", "out.md").stdout)
    assert {tag for tag, _ in rendered.elements} <= {"h1", "h2", "p", "table", "thead", "tbody",
                                                     "tr", "th", "td", "strong"}
    assert "".join(rendered.text).count(HOSTILE) == 3


def test_facts_reach_the_page_and_split_no_table():
    source = "#include <cbench.h>\nCBENCH(A, b) { while (cbench_loop(b)) cbench_clobber(); }"
    for level in ("-O1", "-O3"):
        library = compile_library(source, flags=[level, "-Wl,--no-as-needed", "-lz"],
                                  compiler="gcc")
        Path(f"run{level}").write_text(cbench(library, "-benchtime", "100x").stdout)
    assert [row for row in benchstat_rows("run-O1", "run-O3") if row[:1] == [""]][0][1::2] == [
        "run-O1", "run-O3", ""]
    facts = table(cbench("report", "run-O1", "run-O3").stdout, "Key")
    assert ["kernel", os.uname().release.replace("_", "\\_")] in facts
    assert any(key == "compiler" and " -O3" in value and value.endswith("(run-O3)")
               for key, value in facts)
    assert any(key == "libraries" and "libz.so.1." in value for key, value in facts)


@pytest.fixture
def heap_profile():
    cbench(compile_library("profiled.c"), "-bench", "Exact", "-benchtime", "1000x",
           "-memprofile", "mem.pb.gz", "-memprofilerate", "1")
    return "mem.pb.gz"


def test_flame_graph_agrees_with_pprof_and_zooms(heap_profile):
    report(sorts(), "-profile", heap_profile, to="out.html")
    before, zoomed, after = in_browser("out.html", """
        const graph = document.querySelector(".flame");
        const frame = (name) => [...graph.children].find((f) => f.lastChild.textContent === name);
        const widths = () => ["retained", "regrown"].map((name) =>
            frame(name).style.display ? 0 : parseFloat(frame(name).getAttribute("width")));
        const click = (name) => frame(name).dispatchEvent(new MouseEvent("click", {bubbles: true}));
        return [widths(), (click("retained"), widths()), (click("(all)"), widths())];""")
    found = samples(heap_profile)
    shares = [100 * total(found, "alloc_space", under=name) / total(found, "alloc_space")
              for name in ("retained", "regrown")]
    assert before == pytest.approx(shares, abs=0.001) and after == pytest.approx(before)
    assert zoomed == pytest.approx([100, 0])


def test_cxx_names_and_go_profiles():
    cbench(compile_library("profiled_cxx.cpp", flags=["-std=c++17"]), "-bench", "New", "-benchtime",
           "1x", "-memprofile", "cxx.pb.gz", "-memprofilerate", "1")
    assert table(report(sorts(), "-profile", "cxx.pb.gz"), "Function")[1] == [
        "shop::every\\_new", "186 B", "100.0%"]
    run(need("go"), "tool", "pprof", "-proto", "-output", "again.pb.gz", "cxx.pb.gz", timeout=300)
    Path("plain.pb").write_bytes(gzip.decompress(Path("again.pb.gz").read_bytes()))
    assert table(report(sorts(), "-profile", "plain.pb"), "Function")[1][1] == "186 B"


def test_bad_arguments_leave_the_old_page(heap_profile):
    before = report(sorts(), to="out.html")
    Path("cut.pb.gz").write_bytes(Path(heap_profile).read_bytes()[:-20])
    for args, status, cause in [(["-profile", "cut.pb.gz"], 1, "cut.pb.gz: the file is cut short"),
                                (["-profile", "in.txt"], 1, "in.txt: not a pprof profile"),
                                (["-filter", ".name:None"], 1, "no result"),
                                (["-col", "a@b"], 2, "-col"), (["-o", "in.txt"], 2, ".html or .md"),
                                (["-o", "no/out.md"], 1, "no/out.md: No such file")]:
        assert cause in cbench("report", "in.txt", "-o", "out.html", *args, status=status).stderr
    assert Path("out.html").read_text() == before


@pytest.mark.parametrize("scheme, dark", [(0, True), (1, False)])
def test_light_dark_and_narrow(scheme, dark):
    report(sorts() + lines("Long" + "x" * 300 + "/impl=" + "y" * 200, 5), to="out.html")
    page, ink, width = in_browser("out.html", """
        document.documentElement.style.width = "360px";
        document.querySelectorAll("details").forEach((part) => part.open = true);
        const style = getComputedStyle(document.body), red = (c) => +c.match(/\\d+/)[0];
        return [red(style.backgroundColor), red(style.color), document.body.scrollWidth];""",
                                  f"--blink-settings=preferredColorScheme={scheme}")
    assert (page < 64 and ink > 192) if dark else (page > 192 and ink < 64)
    assert width == 360


def test_a_thousand_benchmarks():
    text = "".join(lines(f"Family{f}/size={n}/impl={impl}", 10 + n, extra=" 16 B/op")
                   for f in range(50) for n in range(10) for impl in "ab")
    assert len(report(text, to="out.html")) < 2_500_000
    folded, rows = in_browser("out.html", """
        const find = document.getElementById("find");
        find.value = "family17/size=3";
        find.dispatchEvent(new Event("input"));
        return [document.querySelectorAll("details[open]").length,
                [...document.querySelectorAll(".family > .sheet tbody tr")]
                    .filter((row) => row.offsetHeight)
                    .map((row) => row.firstChild.textContent)];""")
    assert (folded, rows) == (0, ["size=3"])


@pytest.mark.parametrize("seed", range(25))
def test_odd_values_give_a_sound_page(seed):
    rng = random.Random(seed)
    values = ["0", "-3", "1e-12", "1e15", "Inf", "7", "7.5"]
    parts = ["", "/", "/n=1", "/n=2k", "/n=", "/8", "/impl=a", "/impl=b", "/x", "-4"]
    text = "".join(f"Benchmark{rng.choice('AB')}{rng.choice(parts)}{rng.choice(parts)} 1 "
                   f"{rng.choice(values)} {rng.choice(['ns/op', 'B/op', 'B', '/', 'x'])}\n"
                   for _ in range(rng.choice([1, 5, 1500])))
    page = Page(report(text, to="out.html"))
    numbers = [value for _, a in page.elements for key, value in a.items()
               if key in ("x", "y", "cx", "cy", "x1", "x2", "width", "points")]
    assert numbers and not any("nan" in value or "inf" in value for value in numbers)
