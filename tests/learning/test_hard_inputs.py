"""Inputs on which a plausible method is wrong, and says nothing."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import expit

from cs4786lib.learning import (
    active,
    adaptation,
    bases,
    calibration,
    logistic,
    naive_bayes,
    network,
    regression,
    semi_supervised,
)
from cs4786lib.numerics import splits

X = np.random.default_rng(0).normal(size=(400, 3))
Y = (np.random.default_rng(1).random(400) < expit(2 * X[:, 0] + X[:, 1])).astype(int)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_faint_bump_under_a_shared_brightness_is_found(store, classes, monkeypatch):
    rng, w = np.random.default_rng(0), np.linspace(0, 1, 256)
    y = rng.integers(0, classes, 300)
    spectra = 1e4 * rng.lognormal(0, 0.5, (300, 1)) * (1 + np.exp(-((w - 0.3) ** 2) / 0.02))
    spectra += rng.normal(size=(300, 256)) + 0.8 * y[:, None] * np.exp(-((w - 0.7) ** 2) / 0.001)
    model = logistic.fit(store(spectra), y)
    monkeypatch.setattr(logistic, "FEWEST_PARAMETERS", np.inf)
    U, s, _ = np.linalg.svd(spectra, full_matrices=False)  # a turn changes no loss
    assert model.converged and model.loss == pytest.approx(logistic.fit(U * s, y).loss, rel=1e-5)


@pytest.mark.parametrize("far", [1e8, 1e15])
@pytest.mark.parametrize("penalty", [0, 1])
def test_a_remote_point_is_neither_a_separation_nor_the_end(far, penalty):
    model = logistic.fit([*X, [far, 0, 0]], [*Y, 1], penalty)
    assert model.converged
    assert_allclose(model.weights, logistic.fit(X, Y, penalty).weights, atol=1e-4)


def test_a_sparse_column_of_unix_times_fits_as_if_it_began_at_zero():
    model = logistic.fit(sparse.csr_array(X + np.array([1.7e9, 0, 0])), Y)
    assert_allclose(model.weights, logistic.fit(X, Y).weights, atol=1e-5)


def test_a_rare_class_of_large_values_does_not_blur_the_others():
    x = np.r_[10 + X[:, 0], 15 + X[:, 1], 1e5 + 1e4 * X[:5, 2]]
    model = naive_bayes.gaussian(x[:, None], np.repeat([0, 1, 2], [400, 400, 5]))
    assert_allclose(model.variances[:2, 0], X[:, :2].var(axis=0), rtol=1e-4)


def test_nor_does_it_with_few_labels():
    x = np.r_[10 + X[:, 0], 20 + X[:, 1], 1e6 + 1e4 * X[:5, 2]]
    y = semi_supervised.hide(np.repeat([0, 1, 2], [400, 400, 5]), 5, rng=0)
    model = semi_supervised.fit(x[:, None], y, "full")
    assert_allclose(model.covariances[:2].ravel(), X[:, :2].var(axis=0), rtol=1e-3)


def test_a_wide_column_does_not_drown_a_networks_other_inputs():
    dollars, side = X * [1e5, 1, 1], X[:, 1] > 0
    assert (network.fit(dollars, side, rng=0).predict(dollars) == side).mean() > 0.97


def test_nor_its_other_outputs():
    dollars = X * [1e5, 1, 1]
    misses = network.fit(X, dollars, loss="squared", rng=0).predict(X) - dollars
    assert (misses.std(axis=0) < 0.3 * dollars.std(axis=0)).all()


def test_a_value_that_would_flatten_its_column_is_named():
    with pytest.raises(ValueError, match=r"X\[400, 1\] is 99999"):
        network.fit([*X, [0, 99999, 0]], [*Y, 1])


def test_a_network_that_has_barely_moved_has_not_converged():
    assert not network.fit(X, Y, rate=1e-7, epochs=15, rng=0).converged


@pytest.mark.parametrize("far", [1e5, 1e12])
def test_a_wild_value_does_not_hide_a_shift(far):
    source, target = X[:, :1], X[:, 1:2] + 1
    found = adaptation.compare([*source, [-far]], target).weights[:-1]
    assert_allclose(found, adaptation.compare(source, target).weights, rtol=0.05)


def test_whole_percents_fall_one_to_a_bin():
    table = calibration.reliability(np.arange(100) / 100, np.zeros(100), bins=100)
    assert table.counts.tolist() == [1] * 100


def test_the_first_held_out_rows_are_a_fair_sample():
    y = np.repeat([0, 1, 2], [146, 68, 119])
    shares = [np.mean(y[splits.per_class(y, 30, seed)[1][:50]] == 1) for seed in range(200)]
    assert np.mean(shares) == pytest.approx(38 / 243, abs=0.02)


@pytest.mark.parametrize(
    "call",
    [
        lambda y: regression.fit(X, y),
        lambda y: logistic.fit(X, y),
        lambda y: network.fit(X, y),
        lambda y: semi_supervised.fit(X, y),
        lambda y: adaptation.pool(X, Y, X, y),
        lambda y: bases.one_hot(y, [0, 1]),
        lambda y: active.vote_entropy([y, y]),
        lambda y: splits.held_out_predictions(regression.fit, X, y, splits.k_fold(400)),
    ],
)
def test_a_masked_label_is_refused(call):
    with pytest.raises(ValueError, match="missing"):
        call(np.ma.array(Y, mask=np.arange(400) == 7))
