from dataclasses import astuple
from functools import partial

import numpy as np
import pytest

from cs4786lib.responsible import reuse, thresholdout
from tests.tracing import entered


def guarded(rng, n=10_000):
    return partial(thresholdout.gaussian, threshold=4 / n**0.5, sigma=1 / n**0.5, rng=rng)


def average(rule, ks, rng, **options):
    runs = [astuple(reuse.experiment(rule, ks, rng=rng, **options)) for _ in range(30)]
    return reuse.Accuracies(*np.mean(runs, axis=0))


def test_the_published_experiment_on_pure_noise():
    rng = np.random.default_rng(0)
    plain, safe = (average(rule, [5, 100, 500], rng) for rule in (reuse.plain, guarded(rng)))
    assert 0.625 < plain.reported[-1] < 0.64  # the paper finds just over 63%
    assert np.r_[safe.reported[1:], safe.holdout] == pytest.approx(0.5, abs=0.022)
    assert 0.51 < safe.reported[0] < 0.54  # overfitting within the threshold is let through
    assert np.r_[plain.fresh, safe.fresh] == pytest.approx(0.5, abs=0.005)


def test_the_little_that_leaks_comes_from_corrections():
    rng = np.random.default_rng(3)
    rules = (partial(thresholdout.gaussian, threshold=T, sigma=0.01, rng=rng) for T in (0.04, 0.06))
    usual, rare = (average(rule, [500], rng).holdout[0] for rule in rules)
    assert usual > 0.508
    assert rare == pytest.approx(0.5, abs=0.005)


def test_real_features_are_still_found():
    rng = np.random.default_rng(1)
    result = average(guarded(rng), [20], rng, n_real=20)
    assert result.fresh[0] > 0.595
    assert result.reported[0] == pytest.approx(result.fresh[0], abs=0.02)


def with_whole_tables(rule, ks, n, d, n_real, shift, rng):
    y = rng.choice([-1, 1], (3, n))
    X = rng.normal(size=(3, n, d)) + shift * y[..., None] * (np.arange(d) < n_real)
    train, held, _ = (X * y[..., None]).mean(axis=1)
    told = rule(train, held)
    strong = (train * told > 0) & (abs(train) >= n**-0.5) & (abs(told) >= n**-0.5)
    kept = sorted(np.flatnonzero(strong), key=lambda j: -abs(train[j]))
    votes = [np.sign(X[..., kept[:k]] @ np.sign(train[kept[:k]])) for k in ks]
    accuracies = (1 + np.mean(votes * y, axis=2).T) / 2
    return [*accuracies, rule(accuracies[0], accuracies[1])]


@pytest.mark.parametrize("protect", [False, True])
def test_the_shortcut_has_the_distribution_of_whole_tables(protect):
    rng, runs = np.random.default_rng(2), 600
    rule, ks = guarded(rng, 40) if protect else reuse.plain, [1, 4, 30]
    sizes = {"n": 40, "d": 120, "n_real": 3, "shift": 0.3, "rng": rng}
    ours = np.array([astuple(reuse.experiment(rule, ks, **sizes)) for _ in range(runs)])
    brute = np.array([with_whole_tables(rule, ks, **sizes) for _ in range(runs)])
    for power in 1, 2:
        a, b = ((sample - brute.mean(axis=0)) ** power for sample in (ours, brute))
        error = np.sqrt((a.var(axis=0) + b.var(axis=0)) / runs)
        assert (abs(a.mean(axis=0) - b.mean(axis=0)) < 5 * error).all()


def test_with_nothing_confirmed_the_vote_is_a_coin():
    result = reuse.experiment(lambda train, held: 0 * held, [1, 5], n=20, d=9, rng=0)
    assert result.train.tolist() == result.fresh.tolist() == [0.5, 0.5]


def test_select_keeps_the_boundary_and_the_order_of_ties():
    assert reuse.select([0.5, -1, 1, 0, 0.4], [0.5, -2, 3, 1, 9], n=4).tolist() == [1, 2, 0]


@pytest.mark.parametrize("ks", [[], [5, 5], [0], [1.5]])
def test_bad_ks(ks):
    with pytest.raises(ValueError, match=r"ks? must be"):
        reuse.experiment(reuse.plain, ks)


def test_mismatched_correlations():
    with pytest.raises(ValueError, match="shape"):
        reuse.select([1, 2], [1], 4)


def test_the_experiment_runs_the_taught_steps():
    assert {"reuse.select", "reuse.plain"} <= entered(reuse.experiment, reuse.plain, [5], n=9, d=9)
