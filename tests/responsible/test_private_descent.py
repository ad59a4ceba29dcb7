import numpy as np
import pytest
from scipy.optimize import approx_fprime

from cs4786lib.learning import self_training
from cs4786lib.responsible import privacy, private_descent
from tests.responsible.audit import check_claim, generator
from tests.tracing import entered


def sample(n, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (n, 3))
    return X, (X @ [3, -2, 0] + 0.5 + rng.logistic(size=n) > 0).astype(int)


@pytest.mark.parametrize("halved", [False, True], ids=["holds", "fails at half noise"])
def test_the_whole_run_on_neighbors(halved):
    # A tiny rate keeps the last person's gradient at full length, and opposite, at every step.
    rng, X = generator(halved), np.array([[0.5], [-0.5], [1e4]])
    settings = {"clip": 0.7, "iterations": 4, "rate": 1e-9, "rng": rng}
    outputs = [
        [private_descent.fit(X, y, 0.5, 0.15, **settings).weights[0] for _ in range(1200)]
        for y in ([1, 0, 1], [1, 0, 0])
    ]
    check_claim(*outputs, 0.5, 0.15, halved)


def test_gradients_match_finite_differences():
    X, y = sample(6)
    theta = np.array([0.3, -1.0, 2.0])
    numerical = approx_fprime(theta, lambda t: np.logaddexp(0, X @ t) - y * (X @ t))
    assert private_descent.gradients(theta, X, y) == pytest.approx(numerical, abs=1e-6)


def test_no_row_moves_the_clipped_mean_by_more_than_the_sensitivity():
    rng = np.random.default_rng(0)
    G = np.vstack([rng.normal(size=(8, 3)), np.zeros(3)])
    rows = rng.normal(size=(60, 3)) * 10.0 ** rng.integers(-3, 12, (60, 1))
    means = np.array([private_descent.clipped_mean(np.vstack([G, row]), 1.5) for row in rows])
    assert 0.29 < np.linalg.norm(means[:, None] - means, axis=2).max() <= 0.3 + 1e-12


def test_without_noise_or_clipping_it_is_logistic_regression():
    linear_model = pytest.importorskip("sklearn.linear_model")
    X, y = sample(300)
    peer = linear_model.LogisticRegression(C=1e12, tol=1e-10).fit(X, y)
    model = private_descent.fit(X, y, 1e20, 1e-6, clip=2, iterations=600, rate=4, rng=0)
    assert model.weights == pytest.approx(peer.coef_[0], abs=1e-4)
    assert model.probabilities(X) == pytest.approx(peer.predict_proba(X), abs=1e-4)


def test_privacy_is_cheap_with_many_people():
    (X, y), (new, truth) = sample(5000), sample(5000, seed=1)
    model = private_descent.fit(X, y, 1, 1e-6, clip=1, rng=0)
    best = np.mean((new @ [3, -2, 0] + 0.5 > 0) == truth)
    assert np.mean(model.predict(new) == truth) > best - 0.01


def test_steps_are_the_run_that_fit_makes_and_noise_is_unseeded():
    X, y = sample(50)
    run = list(private_descent.steps(X, y, 1, 1e-6, clip=1, iterations=5, rng=3))
    assert len({model.weights.tobytes() for model in run}) == 6
    assert [model.iterations for model in run] == [0, 1, 2, 3, 4, 5]
    assert not run[0].weights.any()
    assert private_descent.fit(X, y, 1, 1e-6, clip=1, iterations=5, rng=3).bias == run[-1].bias
    assert len({private_descent.fit(X, y, 1, 1e-6, clip=1).bias for _ in range(2)}) == 2


def test_the_noise_ignores_the_data_and_one_class_is_no_error():
    X, y = sample(50)
    near, far = (private_descent.fit(*d, 1, 1e-6, clip=1) for d in [(X, y), (X + 1e9, 0 * y)])
    assert near.sigma == far.sigma
    assert np.isfinite(far.weights).all()


def test_a_spent_budget_refuses():
    budget = privacy.Budget(1.5, 1e-5)
    private_descent.fit(*sample(20), 1, 1e-6, clip=1, budget=budget)
    with pytest.raises(privacy.BudgetSpent):
        private_descent.fit(*sample(20), 1, 1e-6, clip=1, budget=budget)
    assert budget.remaining == pytest.approx((0.5, 9e-6))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [1, -1]}, "only 0 and 1"),
        ({"y": [1]}, "one label for each"),
        ({"X": [[np.nan], [0]]}, "nan"),
        ({"clip": 0}, "clip must be"),
        ({"iterations": 0}, "iterations must be"),
        ({"delta": 0}, "delta must be"),
    ],
)
def test_bad_input(change, message):
    good = {"X": [[0], [1]], "y": [0, 1], "epsilon": 1, "delta": 1e-6, "clip": 1}
    with pytest.raises(ValueError, match=message):
        private_descent.fit(**good | change)


def test_steps_pays_or_refuses_at_the_call():
    budget = privacy.Budget(1, 1e-5)
    with pytest.raises(privacy.BudgetSpent):
        private_descent.steps(*sample(20), 5, 1e-5, clip=1, budget=budget)
    private_descent.steps(*sample(20), 0.75, 1e-5, clip=1, budget=budget)
    assert budget.remaining == (0.25, 0)


def test_it_can_stand_in_for_any_other_classifier():
    def learn(X, y):
        return private_descent.fit(X, y, 1e6, 1e-6, clip=1, rng=0)

    end = self_training.fit([[-1], [-0.8], [0.8], [1]], [0, -1, -1, 1], learn)
    assert end.labels.tolist() == [0, 0, 1, 1]


def test_fit_runs_the_taught_steps_and_matches_columns_by_name():
    X = np.random.default_rng(0).normal(size=(60, 2))
    table, y = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b"]), X[:, 0] > 0
    taught = {"private_descent.gradients", "private_descent.clipped_mean", "privacy.gaussian_sigma"}
    assert taught <= entered(private_descent.fit, X, y, 1, 1e-6, clip=1)
    model = private_descent.fit(table, y, 1, 1e-6, clip=1, rng=0)
    assert model.probabilities(table[["b", "a"]]) == pytest.approx(model.probabilities(X))
