import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.spatial.distance import pdist, squareform

from cs4786lib import datasets
from cs4786lib.numerics.derivatives import numerical_gradient
from cs4786lib.numerics.distances import distances
from cs4786lib.reduction import mds, pca

ROADS, _ = datasets.eurodist()


def cloud(seed, n, d):
    return np.random.default_rng(seed).normal(3, np.arange(1, d + 1), (n, d))


def test_published_classical_map_of_europe():
    model = mds.classical(ROADS, 21)
    assert_allclose(model.eigenvalues[[0, 1, -1]], [19538377.09, 11856555.33, -2251844.33])
    assert (model.eigenvalues < 0).sum() == 9
    assert_allclose(abs(model.embedding[0, :2]), [2290.27468, 1798.80293])
    assert not model.embedding[:, 11:].any()


def test_published_sammon_stress_of_europe():
    start = mds.classical(ROADS, 2).embedding
    assert mds.stress(ROADS, start, mds.sammon_loss(ROADS)) == pytest.approx(0.0170457, abs=1e-7)
    assert mds.sammon(ROADS, 2).stress <= 0.00942
    assert mds.sammon(ROADS, 2, tol=1e-10).stress == pytest.approx(0.00939816, abs=1e-8)


@pytest.mark.parametrize("n", [12, 260])
def test_classical_scaling_of_euclidean_distances_is_pca(n):
    X = cloud(0, n, 5)
    ours, theirs = mds.classical(distances(X), 3), pca.fit(X, 3)
    assert_allclose(abs(ours.embedding), abs(theirs.transform(X)), atol=1e-8)
    assert_allclose(ours.eigenvalues, (n - 1) * theirs.variances)


def test_a_square_walked_along_its_sides_is_not_euclidean():
    D = [[0, 1, 2, 1], [1, 0, 1, 2], [2, 1, 0, 1], [1, 2, 1, 0]]
    assert_allclose(mds.classical(D, 4).eigenvalues, [2, 2, 0, -1])


def test_collinear_points_get_columns_of_exact_zeros():
    Y = mds.classical(distances(np.arange(5.0)[:, None] * [3, 4]), 3).embedding
    assert_allclose(abs(Y[:, 0]), [10, 5, 0, 5, 10], atol=1e-12)
    assert not Y[:, 1:].any()


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize("kind", ["squared", "sammon", "robust"])
def test_stress_is_its_formula_and_the_gradient_its_derivative(kind, metric):
    D, Y = distances(cloud(1, 8, 4)), cloud(2, 8, 3)
    d1, d2 = squareform(D), pdist(Y, metric)
    loss, expected = {
        "squared": (mds.squared_loss, ((d1 - d2) ** 2).sum() / 2),
        "sammon": (mds.sammon_loss(D), ((d1 - d2) ** 2 / d1).sum() / d1.sum()),
        "robust": (mds.robust_loss(2), (np.hypot(d1 - d2, 2) - 2).sum()),
    }[kind]
    assert mds.stress(D, Y, loss, metric) == pytest.approx(expected)
    measured = numerical_gradient(lambda Y: mds.stress(D, Y, loss, metric), Y)
    assert_allclose(mds.gradient(D, Y, loss, metric), measured, atol=1e-6)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_many_points_give_the_same_sums(metric):
    D, Y, aim = distances(cloud(3, 301, 4)), cloud(4, 301, 2), cloud(5, 301, 2)

    def f(t):
        return ((squareform(D) - pdist(Y + t * aim, metric)) ** 2).sum() / 2

    assert mds.stress(D, Y, metric=metric) == pytest.approx(f(0))
    slope = np.vdot(mds.gradient(D, Y, metric=metric), aim)
    assert slope == pytest.approx((f(1e-7) - f(-1e-7)) / 2e-7, rel=1e-5)


def test_a_loss_of_ones_own_may_be_undefined_on_the_diagonal():
    def log_loss(d1, d2):
        return np.log(d2 / d1) ** 2 / 2, np.log(d2 / d1) / d2

    model = mds.fit(ROADS, 2, loss=log_loss, tol=1e-12, max_iter=3000)
    assert model.converged
    assert abs(mds.gradient(ROADS, model.embedding, log_loss)).max() < 1e-6


def test_a_step_of_one_over_n_is_scikit_learns_smacof():
    smacof = pytest.importorskip("sklearn.manifold").smacof
    start = 300 * cloud(6, 21, 2)
    start -= start.mean(axis=0)
    theirs, raw_stress = smacof(ROADS, init=start, n_init=1, max_iter=15, eps=0)
    *_, ours = mds.steps(ROADS, start, rate=1 / 21, max_iter=15, tol=0)
    assert_allclose(ours.embedding, theirs, atol=1e-6)
    assert ours.stress == pytest.approx(raw_stress / 2)
    assert ours.iterations == 15 and not ours.converged


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rate", [None, 1 / 9, 1.9 / 9])
def test_stress_never_rises_and_belongs_to_its_own_state(seed, rate):
    D = squareform(np.random.default_rng(seed).uniform(1, 9, 36))
    states = list(mds.steps(D, cloud(seed, 9, 2), rate=rate, max_iter=30))
    assert (np.diff([state.stress for state in states]) <= 1e-12).all()
    for state in states:
        assert state.stress == mds.stress(D, state.embedding)


def test_another_optimizer_finds_nothing_lower_nearby():
    D = distances(cloud(7, 15, 4))
    model = mds.fit(D, 2)
    polished = minimize(lambda y: mds.stress(D, y.reshape(15, 2)), model.embedding.ravel())
    assert model.converged and model.stress <= 1.0001 * polished.fun


def test_an_exact_map_is_kept():
    D = distances(cloud(8, 30, 2))
    for model in mds.fit(D, 2), mds.sammon(D, 2):
        assert model.converged
        assert_allclose(distances(model.embedding), D, atol=1e-7)


def test_far_from_the_origin_and_in_any_units():
    X, Y = cloud(9, 20, 4).round(), cloud(10, 20, 2).round()
    D = distances(X)
    assert_allclose(mds.gradient(distances(X + 1e9), Y + 1e9), mds.gradient(D, Y), atol=1e-9)
    far = mds.fit(D, 2, init=mds.classical(D, 2).embedding + 1e9)
    assert far.stress == pytest.approx(mds.fit(D, 2).stress, rel=1e-3)
    for units in 1e-9, 1e9:
        assert mds.sammon(units * D, 2).stress == pytest.approx(mds.sammon(D, 2).stress, rel=1e-3)


@pytest.mark.parametrize("gap", [0, 1e-12, 1e-5])
def test_duplicates_neither_part_nor_stall_sammons_map(gap):
    X = cloud(11, 30, 5)
    D = distances(np.vstack([X, X[:3] + gap]))
    model = mds.sammon(D, 2)
    assert_allclose(model.embedding[30:], model.embedding[:3], atol=1e-3)
    assert model.stress < 1.1 * mds.sammon(distances(X), 2).stress


def test_points_that_classical_scaling_piles_up_come_apart():
    X = np.array([[-9.0, 0], [9, 0], [0, 1], [0, -1]])
    assert pdist(mds.fit(distances(X), 1).embedding).min() > 0.5


def test_points_all_in_one_place():
    for model in mds.fit(np.zeros((4, 4)), 2), mds.sammon(np.zeros((4, 4)), 2):
        assert model.converged and model.stress == 0 and not model.embedding.any()
    assert not mds.gradient(ROADS, np.ones((21, 2))).any()


def test_accepts_lists_integers_and_data_frames_and_changes_nothing():
    D, start = ROADS.copy(), 100 * cloud(12, 21, 2)
    expected = mds.fit(D, 2, init=start).stress
    for same in D.tolist(), D.astype(np.uint16), pytest.importorskip("pandas").DataFrame(D):
        assert mds.fit(same, 2, init=start).stress == pytest.approx(expected)
        assert_allclose(mds.gram(same), mds.gram(D))
    assert_array_equal(D, ROADS)
    assert_array_equal(start, 100 * cloud(12, 21, 2))


@pytest.mark.parametrize(
    ("D", "options", "message"),
    [
        (np.ones((5, 2)), {}, r"shape \(5, 2\). If its rows are points"),
        ([[0]], {}, "n ≥ 2"),
        ([[0, np.nan], [np.nan, 0]], {}, r"D\[0, 1\] is nan"),
        ([[0, -1], [-1, 0]], {}, "cannot be negative"),
        ([[1, 0.5], [0.5, 1]], {}, "similarities"),
        (np.tri(70, k=-69), {}, r"D\[0, 69\] is 0 and D\[69, 0\] is 1"),
        (np.broadcast_to(0.0, (20_000, 20_000)), {}, "at most 12,000 points"),
        (ROADS, {"k": 22}, "k must be a whole number from 1 to 21"),
        (ROADS, {"init": np.ones((20, 2))}, "init needs a row for each of the 21 points of D"),
        (ROADS, {"init": np.ones((21, 3))}, "init must have 2 columns"),
        (ROADS, {"metric": "cosine"}, "metric must be"),
        (ROADS, {"max_iter": -1}, "max_iter"),
    ],
)
def test_bad_input_is_named(D, options, message):
    with pytest.raises(ValueError, match=message):
        mds.fit(D, **{"k": 2} | options)


def test_fit_takes_a_rate():
    assert mds.fit([[0, 2], [2, 0]], 1, init=[[0], [6]], rate=0.25, max_iter=2).stress == 0.5
