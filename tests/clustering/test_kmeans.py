import itertools
from collections import Counter
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cs4786lib import datasets
from cs4786lib.clustering import kmeans
from cs4786lib.numerics.scores import adjusted_rand
from cs4786lib.numerics.silhouette import silhouettes
from tests.tracing import entered


def squares(X, centers):
    return ((X[:, None] - centers) ** 2).sum(axis=2)


def check_every_state(X, start, atol=1e-9):
    """Each state is one textbook round after the last, by direct subtraction; `fit` agrees."""
    states = list(kmeans.steps(X, start))
    for state in states:
        D = squares(X, state.centers)
        assert_allclose(D[np.arange(len(X)), state.labels], D.min(axis=1), rtol=1e-10)
        assert state.cost == pytest.approx(D.min(axis=1).sum())
    for before, after in itertools.pairwise(states):
        assert after.cost <= before.cost * (1 + 1e-12)
        assert after.converged == (before.labels == after.labels).all()
        for j in np.unique(before.labels):
            members = X[before.labels == j]
            mean = members[0] + (members - members[0]).mean(axis=0)
            assert_allclose(after.centers[j], mean, rtol=1e-14, atol=atol)
    for state in states[1], states[len(states) // 2], states[-1]:
        quick = kmeans.fit(X, len(start), init=start, max_iter=state.iterations)
        assert_array_equal(quick.labels, state.labels)
        assert_allclose(quick.centers, state.centers, rtol=1e-14, atol=atol)
        assert (quick.iterations, quick.converged) == (state.iterations, state.converged)
    assert states[-1].converged and len(set(states[-1].labels)) == len(start)
    return states[-1]


def test_published_iris_optimum():
    model = kmeans.fit(pytest.importorskip("sklearn.datasets").load_iris().data, 3, rng=0)
    assert model.cost == pytest.approx(78.851441, abs=1e-6)
    assert sorted(np.bincount(model.labels)) == [38, 50, 62]


@pytest.mark.parametrize(("n", "d", "k"), [(50, 1, 3), (9000, 3, 16), (900, 40, 7)])
def test_agrees_with_scikit_learn_from_the_same_start(n, d, k):
    X = np.random.default_rng(n).normal(3, np.arange(1, d + 1), (n, d))
    peer = pytest.importorskip("sklearn.cluster").KMeans(k, init=X[:k], tol=0).fit(X)
    model = kmeans.fit(X, k, init=X[:k])
    assert_array_equal(model.labels, peer.labels_)
    assert_allclose(model.centers, peer.cluster_centers_, atol=1e-9)
    assert model.cost == pytest.approx(peer.inertia_)
    assert_array_equal(model.predict(X[:20] + 1), peer.predict(X[:20] + 1))


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("least", [20, 2500])
def test_every_step_is_lloyds(seed, least):
    rng = np.random.default_rng(seed)
    n, d, k = least + rng.integers(380), rng.choice([2, 5, 30]), rng.integers(1, 9)
    X = rng.integers(0, 5, (n, d)) * 1.0 if seed % 2 else rng.standard_t(3, (n, d))
    check_every_state(X, rng.normal(1, 3, (k, d)))


@pytest.mark.parametrize("seed", range(4))
def test_restarts_find_the_optimum_of_a_tiny_problem(seed):
    X = np.random.default_rng(seed).normal(size=(7, 2))
    labelings = map(np.array, itertools.product(range(2), repeat=7))
    best = min(sum(X[z == j].var(axis=0).sum() * sum(z == j) for j in set(z)) for z in labelings)
    for init in "k-means++", "random":
        assert kmeans.fit(X, 2, init=init, restarts=60, rng=0).cost == pytest.approx(best)


def test_the_start_decides_the_local_optimum():
    X = [[0, 0], [0, 1], [4, 0], [4, 1]]
    assert kmeans.fit(X, 2, init=[[0, 0], [0, 1]]).cost == 16
    assert kmeans.fit(X, 2, init=[[0, 0], [4, 0]]).cost == 1


@pytest.mark.parametrize("d", [1, 3, 30])
@pytest.mark.parametrize("apart", [1e3, 1e9, 1e13])
@pytest.mark.parametrize("n", [600, 1800])
def test_groups_that_lie_far_apart(n, d, apart):
    truth = np.arange(n) % 6
    places = np.array([0, 12, 24, apart, apart + 12, apart + 24])
    X = places[truth, None] + np.random.default_rng(0).normal(size=(n, d))
    assert adjusted_rand(truth, kmeans.fit(X, 6, rng=0).labels) == 1
    for start in X[:6], X[:36:6]:
        check_every_state(X, start)


@pytest.mark.parametrize("d", [2, 30])
@pytest.mark.parametrize("far", [1e9, 1e18, 1e100])
def test_one_center_very_far_away(d, far):
    X = np.random.default_rng(1).normal(size=(300, d))
    start = np.vstack([X[:5], np.full(d, far)])
    assert_array_equal(kmeans.assign(X, start), squares(X, X[:5]).argmin(axis=1))
    check_every_state(X, start)
    check_every_state(np.vstack([X, start[-1]]), start)


def test_shifts_units_and_a_huge_constant_column_change_nothing():
    X = np.random.default_rng(2).integers(0, 2**16, (500, 3)) / 2**12
    expected = kmeans.fit(X, 5, rng=0)
    for same in X + 1e9, X * 1e-60, X * 1e60, np.column_stack([X, np.full(500, 1.7e18 / 3)]):
        assert_array_equal(kmeans.fit(same, 5, rng=0).labels, expected.labels)
    assert kmeans.fit(X + 1e9, 5, rng=0).cost == pytest.approx(expected.cost)


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize(("n", "d", "k"), [(40, 1, 9), (300, 2, 6), (500, 30, 5)])
def test_fit_keeps_the_cheapest_restart(init, n, d, k):
    X, rng = np.random.default_rng(n).standard_t(3, (n, d)), np.random.default_rng(0)
    greedy = partial(kmeans.plus_plus, candidates=2 + int(np.log(k)))
    draw = kmeans.random_points if init == "random" else greedy
    starts = [draw(X, k, rng) for _ in range(12)]
    for max_iter in 2, 500:
        costs = [kmeans.fit(X, k, init=start, max_iter=max_iter).cost for start in starts]
        model = kmeans.fit(X, k, init=init, restarts=12, max_iter=max_iter, rng=0)
        assert model.cost == pytest.approx(min(costs), rel=1e-12)
        assert_array_equal(model.labels, kmeans.assign(X, model.centers))


def test_empty_clusters_are_given_points():
    X = np.array([[0.0], [1], [10], [11]])
    assert check_every_state(X, [[0], [1], [100]]).cost == 0.5
    assert check_every_state(X, [[5], [5], [5], [5]]).cost == 0


def test_as_many_clusters_as_distinct_points():
    for init in "k-means++", "random":
        assert kmeans.fit([[0], [0], [0], [5], [5]], 2, init=init, rng=0).cost == 0
    assert kmeans.fit([[3, 4]], 1).cost == 0


def test_stopping_early_says_so_and_reports_the_state_returned():
    X = datasets.faithful().X
    states = list(kmeans.steps(X, X[:5]))
    for limit in 0, 1, len(states) - 1:
        model = kmeans.fit(X, 5, init=X[:5], max_iter=limit)
        assert (model.iterations, model.cost) == (limit, pytest.approx(states[limit].cost, 1e-13))
        assert model.converged == (limit == len(states) - 1)
    arrays = [X, *(state.centers for state in states), *(state.labels for state in states)]
    assert not any(np.shares_memory(a, b) for a, b in itertools.combinations(arrays, 2))


def test_plus_plus_draws_by_squared_distance_to_the_nearest_center():
    x, rng, draws = np.array([0, 1, 3, 7]), np.random.default_rng(0), 4000
    seen = Counter(tuple(kmeans.plus_plus(x[:, None], 3, rng).ravel()) for _ in range(draws))
    for a, b, c in itertools.product(x, repeat=3):
        first, both = (x - a) ** 2, np.minimum((x - a) ** 2, (x - b) ** 2)
        p = (b - a) ** 2 / first.sum() * min((c - a) ** 2, (c - b) ** 2) / both.sum() / 4
        assert abs(seen[a, b, c] - draws * p) <= 5 * np.sqrt(draws * p)


def test_greedy_starts_are_cheaper():
    X, rng = datasets.faithful().X, np.random.default_rng(0)
    plain, greedy = (
        [squares(X, kmeans.plus_plus(X, 6, rng, candidates=c)).min(1).sum() for _ in range(60)]
        for c in (1, 4)
    )
    assert np.mean(greedy) < 0.9 * np.mean(plain)


def test_accepts_lists_integers_and_data_frames_and_changes_nothing():
    X = np.array([[0, 200], [1, 255], [250, 4], [255, 1], [90, 90]])
    floats = X.astype(float)
    expected = kmeans.fit(floats, 3, rng=5).centers
    for same in X, X.tolist(), X.astype(np.uint8), pytest.importorskip("pandas").DataFrame(X):
        assert_array_equal(kmeans.fit(same, 3, rng=5).centers, expected)
    kmeans.fit(floats, 2, init=floats[:2])
    assert (floats == X).all()


def test_silhouettes_agree_with_scikit_learn():
    birds = datasets.penguins()
    labels = np.array(birds.classes)[birds.y]
    labels[0] = "alone"
    expected = pytest.importorskip("sklearn.metrics").silhouette_samples(birds.X, labels)
    for shift in 0, 1e9:
        assert_allclose(silhouettes(birds.X + shift, labels), expected, atol=1e-6)
    assert not silhouettes(np.zeros((4, 2)), [0, 0, 1, 1]).any()


LINE = [[0], [0], [-0.0], [5], [5]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kmeans.fit(LINE, 3), "only 2 distinct points"),
        (lambda: kmeans.steps(LINE, [[0], [1], [2]]), "only 2 distinct points"),
        (lambda: kmeans.fit(LINE, 0), "k must be a whole number from 1 to 5"),
        (lambda: kmeans.fit([[1], [np.nan]], 1), r"X\[1, 0\] is nan"),
        (lambda: kmeans.fit([[0], [1e-200]], 2), "Rescale X"),
        (lambda: kmeans.fit(LINE, 2, init="best"), "but is 'best'"),
        (lambda: kmeans.fit(LINE, 2, init=[[1]]), "k = 2 centers, but holds 1"),
        (lambda: kmeans.fit(LINE, 2, restarts=0), "restarts must be"),
        (lambda: kmeans.fit(LINE, 2).predict([[1, 2]]), "X must have 1 columns"),
        (lambda: kmeans.update(LINE, [0, 0, 0, 1, 2], 2), "from 0 to 1, but run from 0 to 2"),
        (lambda: kmeans.cost(LINE, [0, 1], [[0], [5]]), "labels must be 5 integers"),
        (lambda: silhouettes(LINE, [0] * 5), "at least 2 clusters"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_small_cluster_keeps_its_digits_beside_a_remote_one():
    rng = np.random.default_rng(0)
    near, far = rng.normal(size=(30, 2)), rng.normal(1e12, 1e9, (3000, 2))
    X = np.vstack([near, far])
    model = kmeans.fit(X, 4, init=np.vstack([near[:3], far[0]]))
    for j, center in enumerate(model.centers):
        assert_allclose(center, X[model.labels == j].mean(axis=0), rtol=1e-12)


def test_fit_runs_the_taught_steps():
    taught = {f"kmeans.{name}" for name in ("plus_plus", "steps", "assign", "update", "cost")}
    assert taught <= entered(kmeans.fit, datasets.faithful().X, 2, rng=0)


def test_a_tables_columns_are_matched_by_name():
    table = pytest.importorskip("pandas").DataFrame(datasets.faithful().X, columns=["a", "b"])
    swapped, model = table[["b", "a"]], kmeans.fit(table, 3, rng=0)
    assert_array_equal(model.predict(swapped), model.labels)
    assert_array_equal(kmeans.assign(table, swapped[:3]), kmeans.assign(table, table[:3]))
    runs = [kmeans.fit(table, 3, init=start[:3], max_iter=1) for start in (table, swapped)]
    assert_array_equal(runs[0].centers, runs[1].centers)
    with pytest.raises(ValueError, match="no column 'b'"):
        model.predict(table.rename(columns={"b": "c"}))


def test_a_masked_label_is_refused():
    with pytest.raises(ValueError, match="masked"):
        kmeans.update(LINE, np.ma.masked_equal([0, 0, 0, 1, 1], 1), 2)
