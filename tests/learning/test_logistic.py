import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from cs4786lib import datasets
from cs4786lib.learning import logistic, logistic_objective
from cs4786lib.numerics.derivatives import numerical_gradient


def examples(seed, n, d, k):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    y = (X @ rng.normal(size=(d, k)) / d**0.5 + rng.gumbel(size=(n, k))).argmax(axis=1)
    return X * rng.uniform(0.5, 3, d) + rng.normal(0, 2, d), y, rng.uniform(0.2, 3, n)


def test_a_two_by_two_table_gives_its_log_odds_ratio():
    model = logistic.fit([[0], [0], [1], [1]], ["no", "yes"] * 2, 0, weights=[30, 10, 5, 20])
    assert (model.weights[0], model.bias) == pytest.approx((np.log(12), np.log(1 / 3)))


@pytest.mark.parametrize(
    ("d", "k", "penalty"),
    [(3, 2, 0), (3, 2, 2), (4, 3, 0), (4, 3, 0.5), (4, 5, 1), (40, 4, 1), (210, 2, 3)],
)
@pytest.mark.parametrize("form", [np.asarray, sparse.csc_matrix])
def test_agrees_with_scikit_learn(d, k, penalty, form):
    Peer = pytest.importorskip("sklearn.linear_model").LogisticRegression
    X, y, c = examples(0, 150, d, k)
    names = np.array(["dog", "ant", "cat", "bee", "elk"])[y]
    peer = Peer(C=1 / (penalty or 1e-9), solver="newton-cg", tol=1e-10, max_iter=500)
    peer.fit(X, names, sample_weight=c)
    model = logistic.fit(form(X), names, penalty, weights=c, tol=1e-10)
    assert model.converged
    assert_allclose(model.weights, peer.coef_.T.squeeze(), atol=1e-4)
    assert_allclose(model.probabilities(form(X)), peer.predict_proba(X), atol=1e-4)
    assert (model.predict(form(X)) == peer.predict(X)).all()


@pytest.mark.parametrize("k", [2, 3])
def test_derivatives_match_finite_differences(k):
    X, y, c = examples(1, 25, 4, k)
    problem = logistic.prepare(X, y, 0.7, c)[0]
    theta = np.random.default_rng(0).normal(size=(5, problem.T.shape[1]))

    def slope(theta):
        return logistic_objective.gradient(
            problem, theta, logistic_objective.evaluate(problem, theta)[1]
        )

    numeric = numerical_gradient(lambda t: logistic_objective.evaluate(problem, t)[0], theta)
    assert_allclose(slope(theta), numeric, atol=1e-6)
    rows = [numerical_gradient(lambda t, j=j: slope(t).flat[j], theta) for j in range(theta.size)]
    H = logistic_objective.hessian(problem, logistic_objective.evaluate(problem, theta)[1])
    assert_allclose(H, np.reshape(rows, H.shape), atol=1e-6)


@pytest.mark.parametrize(("d", "k"), [(2, 2), (3, 4), (50, 3)])
def test_the_loss_falls_and_belongs_to_its_model(d, k):
    X, y, c = examples(2, 80, d, k)
    models = list(logistic.steps(X, y, 0.1, weights=c))
    assert (np.diff([model.loss for model in models]) <= 1e-10).all()
    assert [model.converged for model in models] == [False] * (len(models) - 1) + [True]
    for model in models:
        surprise = -np.log(model.probabilities(X)[np.arange(80), y])
        assert model.loss == pytest.approx(c @ surprise + 0.05 * (model.weights**2).sum())
    assert not logistic.fit(X, y, max_iter=1).converged


def test_weights_count_copies():
    X, y, _ = examples(3, 40, 2, 3)
    copies = np.arange(40) % 4
    y[0] = 7  # a class with no weight
    weighted = logistic.fit(X, y, weights=copies)
    repeated = logistic.fit(X.repeat(copies, 0), y.repeat(copies))
    assert_allclose(weighted.probabilities(X), repeated.probabilities(X))


@pytest.mark.parametrize("k", [2, 3])
def test_shifts_units_and_redundant_features_change_nothing(k):
    X, y, _ = examples(4, 100, 3, k)
    expected = logistic.fit(X, y, 0).probabilities(X)
    for changed in X + 1e9, X * [1e-9, 1, 1e9], np.column_stack([X, 2 * X[:, 0], np.ones(100)]):
        model = logistic.fit(changed, y, 0)
        assert model.converged
        assert_allclose(model.probabilities(changed), expected, atol=1e-5)


def test_a_remote_point_on_its_own_side_changes_nothing():
    X, y, _ = examples(5, 60, 1, 2)
    w = logistic.fit(X, y, 0).weights
    assert_allclose(logistic.fit([*X, 1e7 * np.sign(w)], [*y, 1], 0).weights, w, rtol=1e-4)


def test_separable_classes_need_a_penalty():
    birds = datasets.penguins()
    cases = [
        ([[0], [1], [2], [3]], [0, 0, 1, 1]),
        ([[0], [1], [1], [1], [5]], [0, 0, 1, 1, 1]),  # they touch, but do not cross
        (birds.X[:, 1:3], birds.y),  # only the Gentoos stand apart
    ]
    for X, y in cases:
        with pytest.raises(ValueError, match="grow forever"):
            logistic.fit(X, y, penalty=0)
        assert logistic.fit(X, y, penalty=1e-8).converged


def test_huge_scores_give_clean_probabilities():
    for y in [0, 0, 1], [0, 1, 2]:
        P = logistic.fit([[0], [1], [2]], y).probabilities([[-1e9], [1e9]])
        assert_allclose(P, np.eye(y[-1] + 1)[[0, -1]])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": ["a", "a"]}, "two classes"),
        ({"weights": [1, 0]}, "two classes"),
        ({"y": [0, np.nan]}, "missing"),
        ({"X": sparse.csr_array([[1], [np.nan]])}, "is nan"),
        ({"X": np.eye(2, 3000), "penalty": 0}, "at most 2,000"),
        ({"penalty": -1}, "penalty"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        logistic.fit(**{"X": [[1], [2]], "y": [0, 1]} | change)


@pytest.mark.parametrize(("n", "d", "k"), [(9000, 3, 2), (9000, 23, 3), (300, 24, 4), (300, 2, 6)])
def test_the_hessian_is_a_sum_over_the_points(n, d, k):
    X, y, c = examples(6, n, d, k)
    problem = logistic.prepare(X, y, 0.7, c)[0]
    Z, m = problem.Z, problem.T.shape[1]
    P = logistic_objective.evaluate(problem, np.random.default_rng(0).normal(0, 0.2, (d + 1, m)))[1]
    spread = P[:, :, None] * (np.eye(m) - P[:, None, :])
    H = np.einsum("i,ij,il,iab->jalb", c, Z, Z, spread, optimize=True).reshape((d + 1) * m, -1)
    expected = H + np.kron(np.diag(problem.penalties), np.eye(m))
    assert_allclose(logistic_objective.hessian(problem, P), expected, atol=1e-8)


def test_many_classes_in_a_sparse_table_with_a_column_of_years_reach_the_best_fit():
    X, y, _ = examples(0, 200, 4, 6)
    X = X * [1, 1, 0.1, 1000] + [2000, 0, 0, 0]
    model = logistic.fit(sparse.csr_array(X), y)
    assert model.converged
    assert model.loss == pytest.approx(logistic.fit(X, y, tol=0).loss, rel=1e-9)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("d", "k"), [(30, 6), (150, 2), (220, 3)])
def test_large_models_reach_newtons_fit_whatever_the_units(store, d, k, monkeypatch):
    rng = np.random.default_rng(d)
    X = rng.normal(size=(400, d))
    y = (X @ rng.normal(0, 2 * d**-0.5, (d, k)) + rng.gumbel(size=(400, k))).argmax(axis=1)
    X = X * 10 ** rng.uniform(-2, 5, d) + 2000 * (np.arange(d) < 3)
    model = logistic.fit(store(X), y)
    monkeypatch.setattr(logistic, "FEWEST_PARAMETERS", np.inf)
    assert model.converged and model.loss == pytest.approx(logistic.fit(X, y).loss, rel=1e-6)
