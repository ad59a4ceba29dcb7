import numpy as np
import pytest
from numpy.testing import assert_allclose

from cs4786lib import datasets
from cs4786lib.learning import logistic
from cs4786lib.responsible import constrained, fairness, lottery
from tests.tracing import entered


def people(seed, n, g):
    rng = np.random.default_rng(seed)
    t = rng.integers(g, size=n)
    X = rng.normal(size=(n, 4)) + t[:, None] * [0.7, 0, 1.5, -0.4]
    y = (X @ [1.5, 1, 0, 0] + rng.logistic(size=n) > 1).astype(int)
    return X, y, np.array(list("cab"))[t]


@pytest.mark.parametrize("criterion", lottery.CRITERIA)
@pytest.mark.parametrize(("g", "slack"), [(2, 0), (3, 0.04)])
def test_every_round_is_fair_and_no_less_accurate(criterion, g, slack):
    X, y, group = people(g, 500, g)
    states = list(constrained.steps(X, y, group, criterion, slack))
    audits = [fairness.audit(y, state.chances(X), group) for state in states]
    assert max(getattr(audit, criterion) for audit in audits) <= slack + 1e-7
    assert (np.diff([audit.accuracy for audit in audits]) > -1e-9).all()
    assert audits[-1].accuracy > audits[0].accuracy and states[-1].converged


def test_the_trade_off_on_held_out_adult_data():
    train, test = datasets.census()
    plain = fairness.audit(test.y, logistic.fit(train.X, train.y).predict(test.X), test.sex)
    accuracies = []
    for slack in 0, 0.08, 0.16:
        model = constrained.fit(train.X, train.y, train.sex, slack=slack)
        audit = fairness.audit(test.y, model.chances(test.X), test.sex)
        assert audit.demographic_parity == pytest.approx(slack, abs=0.015)
        accuracies.append(audit.accuracy)
    assert 0.82 < accuracies[0] < accuracies[1] < accuracies[2] < plain.accuracy + 0.003


@pytest.mark.filterwarnings("ignore:Setting a")  # pandas objects to how fairlearn uses it
def test_as_accurate_as_fairlearn_at_the_same_gap():
    reductions = pytest.importorskip("fairlearn.reductions")
    learner = pytest.importorskip("sklearn.linear_model").LogisticRegression()
    X, y, group = people(0, 1000, 2)
    peer = reductions.ExponentiatedGradient(learner, reductions.DemographicParity())
    chances = peer.fit(X, y, sensitive_features=group)._pmf_predict(X)[:, 1]
    theirs = fairness.audit(y, chances.clip(0, 1), group)
    model = constrained.fit(X, y, group, slack=theirs.demographic_parity)
    assert fairness.audit(y, model.chances(X), group).accuracy > theirs.accuracy - 0.005


def test_cheapest_finds_the_best_cut_on_a_line():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 12, 80).astype(float)
    costs = rng.normal(5 - x, 4)
    w, b = constrained.cheapest(x[:, None], costs)
    assert costs @ (x * w + b > 0) == pytest.approx(min(costs @ (x >= cut) for cut in range(13)))
    assert constrained.cheapest(x[:, None], np.ones(80))[1] < 0
    assert constrained.cheapest(x[:, None], -np.ones(80))[1] > 0


def test_far_from_the_origin_and_with_useless_features():
    X, y, group = people(1, 300, 2)
    near, far = (constrained.fit(X + shift, y, group).chances(X + shift) for shift in (0, 1e9))
    assert_allclose(near, far, atol=1e-6)
    blind = constrained.fit(np.ones((300, 2)), y, group).chances(np.ones((300, 2)))
    assert (blind == round(y.mean())).all()


def test_coins_follow_the_chances():
    model = constrained.RandomizedClassifier(
        np.ones((1, 2)), np.array([0.0, -2]), np.array([0.3, 0.7]), 1, True
    )
    assert_allclose(model.chances([[-1], [1], [3]]), [0, 0.3, 1])
    assert abs(model.predict(np.ones((10_000, 1)), rng=0).mean() - 0.3) < 0.023


def test_limits_and_bad_input():
    X, y, group = people(2, 200, 2)
    assert not constrained.fit(X, y, group, max_iter=1).converged
    with pytest.raises(ValueError, match="a row for each of the 200"):
        constrained.fit(X[1:], y, group)
    with pytest.raises(ValueError, match="undefined, since group 'a' has nobody with y = 1"):
        constrained.fit(X, y * (group != "a"), group, "equal_opportunity")


def test_fit_runs_the_taught_steps_and_matches_columns_by_name():
    X = np.random.default_rng(0).normal(size=(60, 2))
    table, y, group = (
        pytest.importorskip("pandas").DataFrame(X, columns=["a", "b"]),
        X[:, 0] > 0,
        X[:, 1] > 0,
    )
    taught = {"constrained.steps", "constrained.cheapest", "lottery.best", "logistic.fit"}
    assert taught <= entered(constrained.fit, X, y, group)
    model = constrained.fit(table, y, group)
    assert (model.chances(table[["b", "a"]]) == model.chances(X)).all()
