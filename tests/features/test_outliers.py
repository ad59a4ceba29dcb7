import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import cdist

from cs4786lib.features import outliers
from tests.tracing import entered


def contaminated(seed, n, d, share=0.25, distance=12.0):
    """A slanted Gaussian whose first rows have been moved far away."""
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(n, d))
    Z[: int(share * n)] += distance
    return Z @ (np.eye(d) + 0.3 * rng.normal(size=(d, d))) + rng.normal(0, 5, d)


@pytest.mark.parametrize("n", [1, 2, 9, 40])
def test_robust_summaries_agree_with_scipy(n):
    X = np.random.default_rng(n).standard_cauchy((n, 3))
    assert_allclose(outliers.mad(X), stats.median_abs_deviation(X, scale="normal"))


def test_robust_z_survives_just_under_half_and_a_zero_mad():
    x = np.r_[np.linspace(-1, 1, 11), np.full(10, 1e12)]
    z = outliers.robust_z(x)
    assert np.abs(z[:11]).max() < 1 and z[11:].min() > 1e10
    assert_array_equal(outliers.robust_z([5, 5, 5, 9, 0]), [0, 0, 0, np.inf, -np.inf])


def test_classical_scores_and_cutoff_agree_with_scipy():
    X = contaminated(0, 30, 4)
    expected = cdist(X, [X.mean(axis=0)], "mahalanobis", VI=np.linalg.inv(np.cov(X.T)))
    assert_allclose(outliers.classical(X).scores(X), expected[:, 0])
    assert outliers.cutoff(4, 0.025) ** 2 == pytest.approx(11.143, abs=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_the_determinant_falls_to_a_fixed_point(seed):
    X = contaminated(seed, 60, 1 + seed % 4, distance=3)
    *early, end = run = list(outliers.steps(X, outliers.classical(X[::7]), h=35))
    assert (np.diff([state.log_determinant for state in run]) < 0).all()
    assert end.converged and not any(state.converged for state in early)
    assert_array_equal(outliers.concentrate(X, end, 35).support, end.support)
    assert_allclose(end.covariance, np.atleast_2d(np.cov(X[end.support].T)))


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_the_best_of_all_subsets(seed):
    X = contaminated(seed, 11, 2, distance=3)
    best = min(np.linalg.det(np.cov(X[list(s)].T)) for s in itertools.combinations(range(11), 7))
    assert outliers.tightest(X, rng=0).log_determinant == pytest.approx(np.log(best))


def test_agrees_with_scikit_learn():
    X = contaminated(1, 300, 3)
    peer = pytest.importorskip("sklearn.covariance").MinCovDet(random_state=0).fit(X)
    core = outliers.tightest(X, int(peer.raw_support_.sum()), rng=0)
    assert core.log_determinant < np.linalg.slogdet(np.cov(X[peer.raw_support_].T))[1] + 0.01
    model = outliers.fit(X, rng=0)
    assert_allclose(model.mean, peer.location_, atol=0.06)
    assert_allclose(model.scores(X[:75]), np.sqrt(peer.mahalanobis(X[:75])), rtol=0.1)


def test_on_a_large_clean_gaussian_the_cutoff_keeps_its_promise():
    C = np.array([[4, 1.5], [1.5, 1]])
    X = np.random.default_rng(0).multivariate_normal([3, -7], C, 20_000)
    model = outliers.fit(X, restarts=3, rng=0)
    assert_allclose(model.covariance, C, rtol=0.06)
    assert np.mean(model.scores(X) > outliers.cutoff(2)) == pytest.approx(0.01, abs=0.004)


@pytest.mark.parametrize("distance", [12, 1e4, 1e7, 1e8, 1e12])
@pytest.mark.parametrize("d", [2, 12])
def test_a_gang_that_masks_itself_is_exposed(d, distance):
    X = contaminated(d, 300, d, share=0.4, distance=distance)
    flagged = outliers.fit(X, rng=0).scores(X) > outliers.cutoff(d)
    assert flagged[:120].all() and flagged[120:].mean() < 0.05
    if distance <= 1e4:
        assert np.mean(outliers.classical(X).scores(X[:120]) > outliers.cutoff(d)) < 0.1


def test_shifts_units_and_duplicates():
    X = contaminated(2, 120, 3).round(1)
    X[60:80] = X[60]
    before = X.copy()
    expected = outliers.fit(X, rng=0).scores(X)
    for moved in X + 1e9, X * [1e-6, 1, 1e6]:
        assert_allclose(outliers.fit(moved, rng=0).scores(moved), expected, rtol=1e-4)
    assert_array_equal(X, before)


@pytest.mark.parametrize("d", [2, 15])
def test_neighbor_scores_against_every_distance(d):
    X = np.random.default_rng(0).integers(0, 3, (40, d))
    D = np.sort(cdist(X, X), axis=1)
    assert_allclose(outliers.neighbor_scores(X + 1e9, 3), D[:, 3], atol=1e-6)
    assert_allclose(outliers.neighbor_scores(X, 3, queries=X[:5]), D[:5, 2], atol=1e-6)


def test_a_majority_on_a_line_is_reported():
    X = np.random.default_rng(0).normal(size=(50, 2))
    X[:35, 1] = 2 * X[:35, 0]
    with pytest.raises(ValueError, match=r"26 of X's 50 points .* no variance"):
        outliers.fit(X, rng=0)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (outliers.mad, ([],), "n ≥ 1"),
        (outliers.robust_z, ([1, np.nan],), "nan"),
        (outliers.cutoff, (2, 5), "at most 1"),
        (outliers.fit, (np.eye(3),), "more rows than columns"),
        (outliers.fit, (contaminated(0, 20, 2), 10), "h must be a whole number from 11 to 20"),
        (outliers.classical, ([[1, 5], [2, 5], [4, 5]],), "no variance"),
        (outliers.neighbor_scores, (np.eye(3), 3), "from 1 to 2"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_fit_stops_at_max_iter():
    X = np.random.default_rng(0).normal(size=(2000, 5))
    short, full = (outliers.fit(X, restarts=0, max_iter=limit) for limit in (1, 500))
    assert (short.iterations, short.converged) == (3, False)
    assert full.iterations > 3 and full.converged


def test_fit_runs_the_taught_steps():
    taught = {f"outliers.{step}" for step in ("tightest", "steps", "concentrate", "inflate")}
    assert taught <= entered(outliers.fit, contaminated(0, 30, 2), rng=0)


def test_a_column_in_which_most_points_agree_is_named():
    X = np.column_stack([contaminated(0, 200, 3), np.arange(200) % 5 == 0])
    with pytest.raises(ValueError, match="no variance in column 3"):
        outliers.fit(X, rng=0)
    with pytest.raises(ValueError, match="no variance in column 'd'"):
        outliers.fit(pytest.importorskip("pandas").DataFrame(X, columns=list("abcd")), rng=0)


def test_a_tables_columns_are_matched_by_name():
    X = contaminated(0, 40, 2)
    table = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b"])
    swapped = table[["b", "a"]]
    for model in outliers.classical(table), outliers.fit(table, rng=0):
        assert_allclose(model.scores(swapped), model.scores(X))
        assert_allclose(*(next(outliers.steps(data, model)).mean for data in (swapped, X)))
    assert_allclose(outliers.neighbor_scores(table, 1, swapped), 0)
