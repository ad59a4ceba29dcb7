"""The benchmark's own logic: what it draws, whom it runs, and what it concludes."""

import csv

import numpy as np
import pytest

from benchmarks import growth, inputs, library, timing
from benchmarks.case import Case, randomized
from benchmarks.growth_laws import LAWS, Law
from benchmarks.report import Report
from benchmarks.topics import is_topic, topic_of
from tests.paths import COURSE, ROOT


class Clock:
    """Time that passes only when a job says so."""

    def __init__(self):
        self.now, self.calls = 0.0, []

    def __call__(self):
        return self.now

    def job(self, name, *seconds):
        def run():
            self.now += seconds[min(self.calls.count(name), len(seconds) - 1)]
            self.calls.append(name)
            return name

        return run


def labels(topics, seed):
    return [case.data for case in library.cases(topics, seed) if case.method == "Hedge"]


def test_a_draw_depends_on_the_seed_and_not_on_the_other_topics():
    alone = labels(["online_learning"], 0)
    assert alone == labels(["sampling", "online_learning"], 0)
    assert alone != labels(["online_learning"], 1)


@pytest.mark.parametrize("seed", range(5))
def test_every_seed_has_small_and_larger_sizes(seed):
    drawn = inputs.sizes(inputs.generator(seed, "pca"), "ab", "c", most=11_000)
    small, larger, large = (n for _, n, _ in drawn)
    assert 300 <= small <= 775 <= larger <= 2000
    assert 10_000 <= large <= 11_000


def test_every_topic_has_cases_and_growth_laws():
    topics = {topic_of(path) for path in COURSE.lectures if is_topic(path)}
    assert {path.stem for path in (ROOT / "benchmarks/topics").glob("[a-z]*.py")} == topics
    assert set(LAWS) == topics


def test_a_hopeless_peer_drops_out_but_not_one_with_a_slow_first_call_nor_ours(monkeypatch):
    monkeypatch.setattr(timing, "ENOUGH", 1.5)
    clock = Clock()
    seconds = {"ours": [0.2], "cold": [0.3, 0.04], "steady": [0.05], "hopeless": [9]}
    jobs = {name: clock.job(name, *each) for name, each in seconds.items()}
    times, results = timing.race(jobs, clock)
    assert times == pytest.approx({name: each[-1] for name, each in seconds.items()})
    assert [clock.calls.count(name) for name in jobs] == [4, 4, 4, 1]
    assert results == {name: name for name in jobs}


@pytest.mark.parametrize(
    ("ours", "good"), [(lambda seed: 5 if seed == 0 else seed % 2, True), (lambda seed: 2, False)]
)
def test_bad_luck_is_forgiven_and_a_worse_method_is_not(ours, good):
    case = randomized("", "classroom", "", ours, {"peer": lambda seed: seed % 2}, float, slack=0.1)
    assert case.as_good(case.ours(), case.peers["peer"]()) == good


def test_a_result_must_be_as_good_as_every_peers():
    peers = {"SciPy": lambda: 1, "scikit-learn": lambda: 3}
    case = Case("", "classroom", "", lambda: 2, peers, lambda ours, peer: ours >= peer)
    assert library.measure(case).cells[-1] == "NO"


def test_the_means_count_only_the_main_peers():
    rows = [((8, 2), True), ((0.5, 4.5), True), ((100, 100), False)]
    summary = library.summary([library.Outcome([], "large", *row) for row in rows])
    assert summary.splitlines()[2:] == [
        "| large | one | 2.00 | 1 of 2 | 0.50 |",
        "| large | default | 3.00 | 0 of 2 | 2.00 |",
    ]


@pytest.mark.parametrize(("order", "verdict"), [("n²", "yes"), ("n", "NO (time, memory)")])
def test_quadratic_growth_is_told_from_linear(order, verdict):
    clock = Clock()

    def run(n):
        clock.now += n**2 / 1e5
        return np.ones((n, n))

    law = Law("A table", lambda rng, n: n, run, order, order, n=100)
    assert growth.measure(law, 0, clock)[-1] == verdict


def test_a_method_is_listed_if_it_loses_at_either_number_of_threads_or_is_worse():
    rows = [("A", "yes", (2, 0.5)), ("A", "yes", (3, 3)), ("B", "yes", (2, 2)), ("C", "NO", (2, 2))]
    outcomes = [library.Outcome([name, good], "large", ratios) for name, good, ratios in rows]
    assert library.losers(outcomes).splitlines()[2:] == [
        "| A | 1 of 2 | 0.50 | 0 |",
        "| C | 0 of 1 | 2.00 | 1 |",
    ]


def test_recorded_rows_read_back_whole(tmp_path):
    rows = [["Input"], ["digits, 1,064×64"]]
    Report(rows[0], rows[1:]).save(path := tmp_path / "timings" / "library.csv")
    assert list(csv.reader(path.read_text("utf-8").splitlines())) == rows
