import numpy as np
import pytest
from numpy.testing import assert_allclose

from cs4786lib.learning import bases, regression
from cs4786lib.numerics.derivatives import numerical_gradient
from cs4786lib.numerics.linear import shortest_fit


def examples(seed, n, d):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) * rng.uniform(0.5, 5, d) + rng.normal(0, 5, d)
    return X, X @ rng.normal(size=d) + rng.normal(3, 1, n), rng.uniform(0.1, 3, n)


def test_anscombes_published_line():
    x = np.array([10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5])[:, None]
    y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    model = regression.fit(x, y)
    assert (model.weights[0], model.bias) == pytest.approx((0.5001, 3.0001), abs=5e-5)


@pytest.mark.parametrize(("degree", "rtol"), [(5, 1e-8), (8, 1e-3)])
def test_an_exact_polynomial_in_raw_powers(degree, rtol):
    powers = bases.polynomial(np.arange(21), degree)
    model = regression.fit(powers, 1 + powers.sum(axis=1))
    assert_allclose([*model.weights, model.bias], 1, rtol=rtol)


@pytest.mark.parametrize("solve", [regression.from_normal_equations, shortest_fit])
def test_the_penalty_goes_with_the_summed_loss(solve):
    assert_allclose(solve(np.array([[1.0], [2], [3]]), np.array([1.0, 3, 2]), 1), 13 / 15)


@pytest.mark.parametrize(("n", "d"), [(50, 4), (6, 20), (9, 9)])
@pytest.mark.parametrize("penalty", [0, 1e-9, 0.3, 100])
def test_agrees_with_scikit_learn(n, d, penalty):
    linear = pytest.importorskip("sklearn.linear_model")
    X, y, c = examples(0, n, d)
    for weights in None, c:
        peer = linear.Ridge(penalty, solver="svd") if penalty else linear.LinearRegression()
        peer.fit(X, y, sample_weight=weights)
        model = regression.fit(X, y, penalty, weights=weights)
        assert_allclose(model.weights, peer.coef_, atol=1e-5)
        assert model.bias == pytest.approx(peer.intercept_, abs=1e-4)


def test_the_objective_is_flat_at_the_fit():
    X, y, c = examples(1, 30, 3)
    model = regression.fit(X, y, 2, weights=c)

    def objective(theta):
        return c @ (y - X @ theta[:-1] - theta[-1]) ** 2 / 2 + theta[:-1] @ theta[:-1]

    assert_allclose(numerical_gradient(objective, [*model.weights, model.bias]), 0, atol=1e-5)


@pytest.mark.parametrize("fit", [regression.fit, regression.least_absolute])
def test_weights_count_copies(fit):
    X, y, _ = examples(2, 20, 2)
    copies = np.arange(20) % 4
    X[0] = 1e12  # has weight 0
    weighted, repeated = fit(X, y, weights=copies), fit(X.repeat(copies, 0), y.repeat(copies))
    assert_allclose([*weighted.weights, weighted.bias], [*repeated.weights, repeated.bias])


@pytest.mark.parametrize("fit", [regression.fit, regression.least_absolute])
def test_shifts_and_units_change_nothing(fit):
    X, y, _ = examples(3, 40, 3)
    w, units = fit(X, y).weights, np.array([1e-9, 1, 1e9])
    assert_allclose(fit(X + 1e9, y + 1e9).weights, w, atol=1e-5)
    assert_allclose(fit(X * units, y * 1e-12).weights * units * 1e12, w)


@pytest.mark.parametrize("shift", [0, 1e9])
def test_collinear_and_constant_features_get_the_shortest_weights(shift):
    X, y, _ = examples(4, 40, 2)
    a, b = regression.fit(X, y).weights
    padded = np.column_stack([X, 2 * X[:, 0], np.full(40, 0.1)]) + shift
    assert_allclose(regression.fit(padded, y).weights, [a / 5, b, 2 * a / 5, 0], atol=1e-5)
    robust = regression.least_absolute(padded - shift * (np.arange(4) == 3), y)
    assert np.isfinite(robust.weights).all()


def test_nothing_to_go_on_predicts_the_mean_or_the_median():
    assert regression.fit([[1], [1], [1]], [1, 2, 9]).predict([[5]]) == pytest.approx(4)
    assert regression.fit([[1, 2]], [7], penalty=1).predict([[5, 5]]) == pytest.approx(7)
    assert regression.least_absolute([[1], [1], [1]], [1, 2, 9]).predict([[1]]) == pytest.approx(2)


@pytest.mark.parametrize("seed", range(5))
def test_least_absolute_is_the_best_line_through_two_points(seed):
    X, y, c = examples(seed, 12, 1)
    x = X[:, 0]
    lines = [y[i] + (x - x[i]) * (y[j] - y[i]) / (x[j] - x[i]) for i in range(12) for j in range(i)]
    best = min(c @ np.abs(y - line) for line in lines)
    found = c @ np.abs(y - regression.least_absolute(X, y, weights=c).predict(X))
    assert found == pytest.approx(best)


def test_inputs_are_left_alone():
    arguments = examples(5, 10, 2)
    for array in arguments:
        array.flags.writeable = False
    X, y, c = arguments
    assert regression.fit(X, y, 1, weights=c).weights.shape == (2,)
    assert regression.least_absolute(X, y, weights=c).weights.shape == (2,)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [1, 2]}, "reshape"),
        ({"y": [1, np.nan]}, r"y\[1\] is nan"),
        ({"y": [1, 2, 3]}, r"shape \(2,\)"),
        ({"y": ["a", "b"]}, "real numbers"),
        ({"penalty": -1}, "penalty"),
        ({"weights": [1, -1]}, "zero or more"),
        ({"weights": [0, 0]}, "all zero"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        regression.fit(**{"X": [[1], [2]], "y": [1, 2]} | change)
