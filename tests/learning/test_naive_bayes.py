import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from cs4786lib import datasets
from cs4786lib.learning import naive_bayes

BIRDS = datasets.penguins()
NAMES = np.array(BIRDS.classes)[BIRDS.y]


@pytest.mark.parametrize("form", [list, sparse.coo_matrix, sparse.csr_array])
def test_the_china_example_of_manning_raghavan_and_schuetze(form):
    # Chinese, Beijing, Shanghai, Macao, Tokyo, Japan
    X = [[2, 1, 0, 0, 0, 0], [2, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1, 1]]
    model = naive_bayes.multinomial(form(X), ["China"] * 3 + ["other"])
    new = form([[3, 0, 0, 0, 1, 1]])
    assert_allclose(np.exp(model.log_joint(new)), [[0.00030121, 0.00013548]], atol=5e-9)
    assert model.probabilities(new)[0, 0] == pytest.approx(0.6897586)
    assert model.predict(new).tolist() == ["China"]


@pytest.mark.parametrize("weights", [None, np.linspace(0, 3, 342)])
def test_agrees_with_scikit_learn(weights):
    peers = pytest.importorskip("sklearn.naive_bayes")
    counts = np.random.default_rng(0).poisson(BIRDS.X / BIRDS.X.mean(axis=0))
    pairs = [
        (BIRDS.X, naive_bayes.gaussian, 0, peers.GaussianNB(var_smoothing=0)),
        (BIRDS.X, naive_bayes.gaussian, None, peers.GaussianNB(var_smoothing=0)),
        (counts, naive_bayes.multinomial, 0.3, peers.MultinomialNB(alpha=0.3)),
    ]
    for X, fit, setting, peer in pairs:
        model, peer = fit(X, NAMES, setting, weights=weights), peer.fit(X, NAMES, weights)
        assert_allclose(model.log_joint(X), peer.predict_joint_log_proba(X), rtol=1e-6)
        assert_allclose(model.probabilities(X), peer.predict_proba(X), atol=1e-6)
        assert (model.predict(X) == peer.predict(X)).all()


def test_shifts_units_and_constant_features_change_nothing():
    X = BIRDS.X
    expected = naive_bayes.gaussian(X, NAMES).probabilities(X)
    for changed in X + 1e9, X * [1e-9, 1, 1e9, 1], np.column_stack([X, np.full(342, 0.1)]):
        model = naive_bayes.gaussian(changed, NAMES)
        assert_allclose(model.probabilities(changed), expected, atol=1e-5)


def test_a_repeated_feature_counts_twice():
    x, y = np.array([[0.0], [2], [3], [7]]), [0, 0, 1, 1]
    once, twice = (naive_bayes.gaussian(X, y).log_joint(X) @ [-1, 1] for X in (x, x[:, [0, 0]]))
    assert_allclose(twice, 2 * once)


def test_a_class_of_one_point_and_a_class_of_no_weight():
    model = naive_bayes.gaussian([[0], [1], [5], [9]], list("aabc"), weights=[1, 1, 1, 0])
    assert model.predict([[5], [4], [9]]).tolist() == ["b", "a", "a"]
    with pytest.raises(ValueError, match="Feature 0 is constant in class b"):
        naive_bayes.gaussian([[0], [1], [5]], list("aab"), ridge=0)


def test_samples_give_back_the_model():
    model = naive_bayes.gaussian(BIRDS.X, NAMES)
    again = naive_bayes.gaussian(*model.sample(50_000, rng=0))
    assert_allclose(again.priors, model.priors, atol=0.012)
    assert_allclose(again.means, model.means, rtol=0.01)
    assert_allclose(again.variances, model.variances, rtol=0.07)


def test_long_and_empty_documents():
    model = naive_bayes.multinomial([[3, 1], [3, 1], [1, 3]], list("aab"))
    assert_allclose(model.probabilities([[1e6, 2e6], [0, 0]]), [[0, 1], [2 / 3, 1 / 3]])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_without_smoothing_an_unseen_word_is_a_veto(form):
    model = naive_bayes.multinomial(form([[2, 0, 1], [0, 2, 1]]), list("ab"), smoothing=0)
    assert_allclose(model.probabilities(form([[1, 0, 9], [0, 0, 1]])), [[1, 0], [0.5, 0.5]])
    for method in model.predict, model.probabilities:
        with pytest.raises(ValueError, match=r"X\[1\] is impossible"):
            method(form([[1, 0, 0], [1, 1, 0]]))


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="must hold counts"):
        naive_bayes.multinomial(sparse.csr_array([[1, -1]]), [0])
    with pytest.raises(ValueError, match="Class b has no words"):
        naive_bayes.multinomial([[1], [0]], list("ab"), smoothing=0)
    with pytest.raises(ValueError, match=r"shape \(n, 1\)"):
        naive_bayes.multinomial([[1], [0]], list("ab")).predict(sparse.eye_array(2))
    with pytest.raises(ValueError, match="one label for each point"):
        naive_bayes.gaussian([[1], [2]], [0])


def test_a_rare_class_of_large_values_does_not_blur_the_others():
    rng, y = np.random.default_rng(0), np.repeat([0, 1, 2], [900, 100, 5])
    X = rng.normal(np.array([10, 15, 1e5])[y], np.array([1, 1, 1e4])[y])[:, None]
    variances = naive_bayes.gaussian(X, y).variances.ravel()
    assert variances == pytest.approx([X[y == c].var() for c in range(3)], rel=1e-3)
