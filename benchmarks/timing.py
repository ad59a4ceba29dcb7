"""Timing several ways of doing one job, fairly."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any

OURS = "ours"
ROUNDS = 3
TURN = 0.03  # seconds for which a short job is repeated in each round
# Seconds beyond which a job is not warmed up. Memory that has lain idle can take seconds to get.
LONG = 4
ENOUGH = 0.6  # seconds of timed work after which no round begins
HOPELESS = 3  # a peer that is this many times slower than another drops out


def _wait_for_idle_workers() -> None:
    """BLAS and OpenMP workers spin for a while after a call, and would rob the next side."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(0.01)
        if time.process_time() - before < 0.002:
            return


def contenders(times: Mapping[str, float]) -> list[str]:
    """Ours, and the peers that may yet be the fastest."""
    best = min((seconds for name, seconds in times.items() if name != OURS), default=0)
    return [name for name, seconds in times.items() if name == OURS or seconds <= HOPELESS * best]


def race(
    jobs: Mapping[str, Callable[[], Any]], clock: Callable[[], float] = time.perf_counter
) -> tuple[dict[str, float], dict[str, Any]]:
    """Run the `jobs` in turn, round after round. Return each one's median time, and its result.

    Every turn begins with all workers asleep, so a side meets only those that it woke itself.
    A job's first call only warms up, unless it is its only one.
    """
    times: dict[str, list[float]] = {name: [] for name in jobs}
    results: dict[str, Any] = {}
    running = list(jobs)
    for _ in range(ROUNDS):
        for name in running:
            _wait_for_idle_workers()
            calls, began = times[name], clock()
            while True:
                results.pop(name, None)  # so that this call can use the last one's memory
                start = clock()
                results[name] = jobs[name]()
                calls.append(clock() - start)
                if clock() - began > TURN and (len(calls) > 1 or calls[0] > LONG):
                    break
        running = contenders({name: min(times[name]) for name in running})[::-1]
        if sum(sum(times[name]) for name in running) > ENOUGH:
            break
    return {name: statistics.median(t[1:] or t) for name, t in times.items()}, results


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"
