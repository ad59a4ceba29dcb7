"""How time and memory grow from a usual size to ten times that, beside what is predicted."""

import math
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks import inputs
from benchmarks.growth_laws import LAWS, Law
from benchmarks.report import Report
from benchmarks.timing import OURS, duration, race

SCALE = 10
# Time also pays for outgrowing the caches. A further power of n would cost a factor of 10.
TIME_ALLOWANCE, MEMORY_ALLOWANCE = 3, 1.5
ORDERS: dict[str, Callable[[int], float]] = {
    "n": lambda n: n,
    "n log n": lambda n: n * math.log(n),
    "n^1.5": lambda n: n**1.5,
    "n²": lambda n: n**2,
    "n² log n": lambda n: n**2 * math.log(n),
    "n³": lambda n: n**3,
}
HEADER = ["Method", "n", "Time", "Factor", "Predicted", "Memory", "Factor", "Predicted", "Holds"]


def peak_memory(job: Callable[[], Any]) -> int:
    """The most bytes that Python and NumPy hold at once for the job, not counting its input."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _megabytes(count: float) -> str:
    return f"{count / 1e6:,.0f} MB" if count >= 1e8 else f"{count / 1e6:.3g} MB"


def measure(law: Law, seed: int, clock: Callable[[], float] = time.perf_counter) -> list[str]:
    times, peaks = [], []
    for n in law.n, SCALE * law.n:
        job = partial(law.run, law.make(inputs.generator(seed, law.method), n))
        times.append(race({OURS: job}, clock)[0][OURS])
        peaks.append(float(peak_memory(job)))
    cells, broken = [law.method, f"{law.n:,} → {SCALE * law.n:,}"], []
    for name, (small, large), show, order, allowance in (
        ("time", times, duration, law.time, TIME_ALLOWANCE),
        ("memory", peaks, _megabytes, law.memory, MEMORY_ALLOWANCE),
    ):
        factor, predicted = large / small, ORDERS[order](SCALE * law.n) / ORDERS[order](law.n)
        cells += [f"{show(small)} → {show(large)}", f"{factor:.1f}", f"{order}: {predicted:,.0f}"]
        if factor > allowance * predicted:
            broken.append(name)
    return [*cells, f"NO ({', '.join(broken)})" if broken else "yes"]


def run(topics: list[str], seed: int, clock: Callable[[], float] = time.perf_counter) -> Report:
    rows = []
    with threadpool_limits(1):
        for law in (law for topic in topics for law in LAWS.get(topic, [])):
            rows.append(measure(law, seed, clock))
            print(*rows[-1], sep="  ", file=sys.stderr)
    return Report(
        HEADER,
        rows,
        f"A prediction holds if the factor is at most {TIME_ALLOWANCE} "
        f"times the predicted one for time, and {MEMORY_ALLOWANCE} times for peak memory. "
        f"It holds for {sum(row[-1] == 'yes' for row in rows)} of {len(rows)}.",
    )
