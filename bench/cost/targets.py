"""The costs that cbench is held to, and how a run compares."""

from dataclasses import dataclass
from itertools import product
from statistics import median
from typing import Callable, Iterator, Optional

# A round's figures: by variant, then by unit.
Round = dict[str, dict[str, float]]
Figure = Callable[[Round], float]


@dataclass
class Target:
    """Lower is better."""

    what: str
    figure: Figure
    limit: Optional[float] = None
    aim: Optional[float] = None


def value(name: str, unit: str = "ns/op", scale: float = 1) -> Figure:
    return lambda figures: figures[name][unit] * scale


def over(top: Figure, bottom: Figure) -> Figure:
    return lambda figures: top(figures) / bottom(figures)


def ratio(name: str, other: str, unit: str = "ns/op") -> Figure:
    return over(value(name, unit), value(other, unit))


def whole(name: str) -> Figure:
    return lambda figures: figures[name]["ns/op"] + figures[name]["exit-ns/op"]


def median_of(figure: Figure, rounds: list[Round]) -> Optional[float]:
    """Over the rounds that have all that it needs."""
    values = []
    for figures in rounds:
        try:
            values.append(figure(figures))
        except KeyError:
            continue
    return median(values) if values else None


def targets() -> Iterator[Target]:
    for tool, limit, aim in ("count", 1.05, 1.05), ("sampled", 1.15, 1.10):
        name = f"Churn/tool={tool}"
        yield Target(f"{tool}, over the minimal shim", ratio(name, "Churn/tool=floor"), limit)
        yield Target(f"{tool}, over glibc", ratio(name, "Churn/tool=none"), None, aim)
    yield Target("exact, over heaptrack", ratio("Churn/tool=exact", "Churn/tool=heaptrack"),
                 1 / 1.5, 1 / 5)
    for tool in "count", "sampled", "exact", "heaptrack":
        one, two = (ratio(f"Threads/tool={tool}/n={n}", f"Threads/tool=none/n={n}") for n in (1, 2))
        yield Target(f"{tool}, two threads' overhead over one's", over(two, one),
                     *(() if tool == "heaptrack" else (1.1, 1.0)))
    yield Target("empty loop, over Go", ratio("Empty/harness=cbench", "Empty/harness=go"), 1.2, 1)
    yield Target("pause charged, over Go", ratio("Pause/harness=cbench", "Pause/harness=go"), 1)
    yield Target("pause charged, ns", value("Pause/harness=cbench"), None, 20)
    yield Target("pause in real time, ns", value("Pause/harness=cbench", "real-ns/op"), 150)
    yield Target("cbench -benchtime 1x, ms", value("Start/harness=cbench", scale=1e-6), 10, 3)
    shim, bare = (value(f"Spawn/tool={tool}", scale=1e-6) for tool in ("count", "none"))
    yield Target("shim start-up and report, ms", lambda figures: shim(figures) - bare(figures),
                 0.5, 0.2)
    for name in "sqlite3", "python3", "cc1plus":
        yield Target(f"{name} sampled, over bare",
                     ratio(f"Program/cmd={name}/tool=sampled", f"Program/cmd={name}/tool=none"),
                     1.03)
    for tool, more in product(("sampled", "exact"), ("allocations", "threads", "stacks")):
        name, base = (f"Scale/tool={tool}/more={what}" for what in (more, "base"))
        yield Target(f"{tool}, time for 10x the {more}", over(whole(name), whole(base)), 10)
        yield Target(f"{tool}, memory for 10x the {more}", ratio(name, base, "peak-rss-B"), 10)


def verdicts(rounds: list[Round]) -> Iterator[str]:
    for target in targets():
        found = median_of(target.figure, rounds)
        if found is None:
            continue
        words = [f"{kind} {bound:.3g} {'met' if found <= bound else 'MISSED'}"
                 for kind, bound in (("limit", target.limit), ("aim", target.aim))
                 if bound]
        yield f"{target.what:44} {found:8.3f}  {', '.join(words)}".rstrip()
