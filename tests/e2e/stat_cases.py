"""Seeded random result files and flags, on which `cbench stat` and benchstat must agree."""

import random
from pathlib import Path

BASES = ["Enc", "Dec", "Größe", "X", "AVeryLongBenchmarkNameIndeed", "lower", 'Q"uo,te', "世界"]
PARTS = ["/size=1k", "/size=4Ki", "/size=200", "/size=1e2", "/size=big", "/size=-3", "/size=2MB",
         "/size=", "/size=x9", "/impl=a", "/impl=b", "/impl=a=b", "/plain", "/gomaxprocs=3", "/",
         "/sha-256"]
SUFFIXES = ["", "", "-8", "-8", "-16", "-"]
SETTINGS = {"goos": ["linux", "darwin"], "pkg": ["b/two", "a/one", "c, \"three\""],
            "cpu": ["Fast CPU @ 3.00GHz", "slow"], "note": ["10", "9", "é"]}
# benchstat files a zero under the unit as written, so these get none.
TIDIED_UNITS = ["ns/op", "MB/s", "cpu-ns/op", "MB*ns/op"]
PLAIN_UNITS = ["B/op", "allocs/op", "widgets", "peak-bytes", "us/op", "op/ns", "sec/op",
               "a-rather-long-unit/of-things"]
NOISE = ["", "PASS", "ok  \tpkg\t1.2s", "# comment", "BenchmarkEnc", "Key: value", "key:value",
         "--- BENCH: BenchmarkEnc\n    x_test.go:9: hello"]

KEYS = [".name", ".fullname", ".file", ".config", "/size", "/impl", "/gomaxprocs", "goos", "pkg",
        "note", "absent"]
LISTS = {"/impl": '(b a "")', "goos": '(linux "" darwin)', "/size": '(200 1k "" big)',
         ".name": "(X Dec Enc lower)"}
TERMS = ["*", ".name:Enc", ".name:/^[A-E]/", ".name:(Dec OR X OR /ö/)", "/size:1k", '/impl:""',
         ".unit:ns/op", ".unit:sec/op", ".unit:/B/", ".unit:(B/s OR widgets)", "goos:linux",
         '"pkg":"a\\x2fone"', "/gomaxprocs:8", r".fullname:/\/size=\d/", ".file:/0/",
         ".fullname:/(?i)[/]IMPL/", 'note:"\\u00e9"']


class Case:
    """Writes its files to the current directory; `args` is the rest of the command line."""

    def __init__(self, seed, ties):
        self.rng = rng = random.Random(seed)
        self.ties = ties
        self.used = set()
        self.names = [self.name() for _ in range(rng.randint(1, 6))]
        self.units = rng.sample(TIDIED_UNITS + PLAIN_UNITS, rng.randint(1, 3))
        self.settings = {key: rng.choice(values) for key, values in SETTINGS.items()
                         if rng.random() < 0.6}
        self.centres = {(name, unit): self.centre(unit) for name in self.names
                        for unit in self.units}
        self.size = self.sample_size()
        self.ragged = rng.random() < 0.4
        self.args = self.flags() + self.files()

    def name(self):
        parts = self.rng.sample(PARTS, self.rng.choice([0, 0, 1, 1, 2, 3]))
        return self.rng.choice(BASES) + "".join(parts) + self.rng.choice(SUFFIXES)

    def sample_size(self):
        # Small ones with ties, or benchstat's exact test takes seconds.
        sizes = [(1, 5), (4, 12), (4, 12), (26, 55), (26, 120)] + [(13, 25)] * (not self.ties)
        return self.rng.randint(*self.rng.choice(sizes))

    def centre(self, unit):
        rng = self.rng
        if self.ties and unit in PLAIN_UNITS and rng.random() < 0.3:
            return 0
        size = rng.choice([10 ** rng.uniform(-8, 16), 10 ** rng.uniform(0, 4), 999.95, 1023.9])
        return -size if rng.random() < 0.08 else size

    def value(self, centre, spread):
        rng = self.rng
        if self.ties and centre == 0:
            return rng.choice([0, 0, 0, 1, -1] if spread > 0.1 else [0] if spread else [1])
        if self.ties:
            return float(f"{centre * (1 + spread * rng.randrange(4)):.5g}")
        while True:
            value = float(f"{centre * rng.gauss(1, spread + 0.001):.{rng.choice([5, 8, 17])}g}")
            if value not in self.used:
                self.used.add(value)
                return value

    def spell(self, value):
        return self.rng.choice([repr] * 8 + [float.hex, "{:+.16e}".format])(float(value))

    def results(self, name):
        rng = self.rng
        units = [u for u in self.units if not self.ragged or rng.random() < 0.9] or self.units
        shift, spread = rng.choice([1, 1, 1.01, 0.8, 1500]), rng.choice([0, 0.01, 0.05, 0.7])
        for _ in range(self.sample_size() if self.ragged and rng.random() < 0.5 else self.size):
            pairs = [f"{self.spell(self.value(self.centres[name, unit] * shift, spread))} {unit}"
                     for unit in units]
            yield rng.choice([" ", "\t", "  \t ", "\u00a0"]).join(
                [f"Benchmark{name}", str(rng.choice([1, 1000, 0])), *pairs])

    def lines(self):
        rng = self.rng
        yield from (f"{key}: {value}" for key, value in self.settings.items())
        names = [name for name in self.names if not self.ragged or rng.random() < 0.8]
        for name in rng.sample(names, len(names)) or self.names:
            if rng.random() < 0.12:
                key = rng.choice(list(SETTINGS))
                yield f"{key}: {rng.choice(SETTINGS[key])}" if rng.random() < 0.8 else f"{key}:"
            if rng.random() < 0.05:
                yield f"Unit {rng.choice(self.units)} " + rng.choice(
                    ["assume=exact", "better=higher", "assume=exact colour=red"])
            if rng.random() < 0.2:
                yield rng.choice(NOISE)
            yield from self.results(name)

    def files(self):
        rng, args = self.rng, []
        for number in range(rng.choice([1, 2, 2, 2, 3, 4])):
            path = f"{number}.txt"
            Path(path).write_text("".join(line + "\n" for line in self.lines()), encoding="utf-8")
            label = rng.choice(["", "", "", "", "same=", "a label that is rather wide, ö=", "="])
            args.append(label + path)
        return args + args[:1] * (self.ties and rng.random() < 0.1)

    def field(self, key):
        order = self.rng.choice(["", "", "", "@alpha", "@num", "@" + LISTS.get(key, "alpha")])
        return key + order

    def expression(self, depth):
        rng = self.rng
        if depth == 0 or rng.random() < 0.3:
            return rng.choice(["", "-"]) + rng.choice(TERMS)
        text = rng.choice([" ", " AND ", " OR ", " OR "]).join(
            self.expression(depth - 1) for _ in range(2))
        return rng.choice(["{}", "({})", "-({})"]).format(text)

    def flags(self):
        rng, args = self.rng, []
        for flag in ("-table", "-row", "-col", "-ignore"):
            if rng.random() < 0.3:
                keys = rng.sample(KEYS, rng.choice([0, 1, 1, 1, 2, 2, 3]))
                args += [flag, rng.choice([",", " ", ", "]).join(map(self.field, keys))]
        if rng.random() < 0.3:
            args += ["-filter", self.expression(2)]
        if rng.random() < 0.3:
            # Not 1, which benchstat's p can pass by rounding.
            args += ["-alpha", rng.choice(["0", "0.99", "0.001", "0.01", "0.2", "1e-6", "0.51"])]
        if rng.random() < 0.3:
            args += ["-confidence", rng.choice(["0", "1", "0.5", "0.8", "0.99", "0.9999999",
                                                f"{rng.random():.3f}"])]
        return args
