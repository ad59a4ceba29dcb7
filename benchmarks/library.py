"""Each algorithm beside its fastest peer, on one thread and at the default number."""

import importlib
import pkgutil
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from threadpoolctl import threadpool_limits

import benchmarks.topics
from benchmarks import inputs
from benchmarks.case import Case
from benchmarks.report import Report, table
from benchmarks.timing import OURS, contenders, duration, race

# Only these count in the means. Other peers are not built for speed, and would flatter us.
MAIN_PEERS = ("scikit-learn", "SciPy", "openTSNE", "hmmlearn")
HEADER = [
    "Method",
    "Input",
    "Ours",
    "Fastest peer",
    "Its time",
    "Ratio",
    "Ratio at default threads",
    "As good",
]


@dataclass(frozen=True)
class Outcome:
    """A row of the table, with its ratios on one thread and at the default if it has a peer."""

    cells: list[str]
    size: inputs.Size
    ratios: tuple[float, ...] = ()
    counts: bool = False


def cases(topics: list[str], seed: int) -> Iterator[Case]:
    known = [module.name for module in pkgutil.iter_modules(benchmarks.topics.__path__)]
    for topic in (topic for topic in topics if topic in known):
        module = importlib.import_module(f"benchmarks.topics.{topic}")
        yield from module.cases(inputs.generator(seed, topic))


def _one_pass(case: Case, names: list[str], threads: int | None) -> tuple[dict[str, float], bool]:
    jobs = {OURS: case.ours, **case.peers}
    with threadpool_limits(threads):
        times, results = race({name: jobs[name] for name in names})
        ours = results.pop(OURS)
        return times, all(case.as_good and case.as_good(ours, peer) for peer in results.values())


def measure(case: Case) -> Outcome:
    alone, good = _one_pass(case, [OURS, *case.peers], 1)
    cells = [case.method, case.data, duration(alone[OURS])]
    if not case.peers:
        return Outcome([*cells, "none", "", "", "", ""], case.size)
    threaded, still_good = _one_pass(case, contenders(alone), None)
    ratios = tuple(min(t[name] for name in t if name != OURS) / t[OURS] for t in (alone, threaded))
    peer = min(case.peers, key=alone.__getitem__)
    cells += [peer, duration(alone[peer]), *(f"{ratio:.2f}" for ratio in ratios)]
    cells.append("yes" if good and still_good else "NO")
    return Outcome(cells, case.size, ratios, peer.startswith(MAIN_PEERS))


def summary(outcomes: list[Outcome]) -> str:
    rows = []
    for size in get_args(inputs.Size):
        counted = [each.ratios for each in outcomes if each.counts and each.size == size]
        for threads, ratios in zip(("one", "default"), zip(*counted, strict=True), strict=False):
            mean, losing = statistics.geometric_mean(ratios), sum(ratio < 1 for ratio in ratios)
            rows.append(
                [size, threads, f"{mean:.2f}", f"{losing} of {len(ratios)}", f"{min(ratios):.2f}"]
            )
    return table(["Sizes", "Threads", "Geometric mean", "Losing rows", "Lowest ratio"], rows)


def losers(outcomes: list[Outcome]) -> str:
    """Each method that loses some row, at either number of threads, or whose result was worse."""
    methods: dict[str, list[Outcome]] = {}
    for each in (each for each in outcomes if each.ratios):
        methods.setdefault(each.cells[0], []).append(each)
    rows = []
    for method, group in methods.items():
        least = [min(each.ratios) for each in group]
        losing, worse = sum(ratio < 1 for ratio in least), sum(e.cells[-1] == "NO" for e in group)
        if losing or worse:
            rows.append([method, f"{losing} of {len(group)}", f"{min(least):.2f}", str(worse)])
    return table(["Method", "Losing rows", "Lowest ratio", "Worse results"], rows)


def run(topics: list[str], seed: int) -> Report:
    outcomes = []
    for case in cases(topics, seed):
        outcomes.append(measure(case))
        print(*outcomes[-1].cells, sep="  ", file=sys.stderr)
    rows = [[*outcome.cells, outcome.size, str(seed)] for outcome in outcomes]
    return Report([*HEADER, "Sizes", "Seed"], rows, f"{summary(outcomes)}\n\n{losers(outcomes)}")
