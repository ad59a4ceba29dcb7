import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog

from cs4786lib.responsible import fairness, lottery, postprocessing
from tests.tracing import entered


def people(seed, n, g):
    rng = np.random.default_rng(seed)
    t = np.arange(n) % g
    y = (rng.random(n) < 0.25 + 0.12 * t).astype(int)
    y[: 2 * g] = np.repeat([0, 1], g)
    return rng.normal(y * (1.5 - 0.6 * t) + 0.3 * t), y, np.array(list("dbca"))[t]


def fewest_mistakes(scores, y, group, criterion, slack):
    """A linear program over every combination of thresholds, with a constraint for every pair."""
    names, t = np.unique(group, return_inverse=True)
    options = [[*np.unique(scores[group == name]), np.inf] for name in names]
    decisions = np.array([scores >= np.array(cuts)[t] for cuts in itertools.product(*options)])
    strata = {"demographic_parity": [y >= 0], "equal_opportunity": [y == 1]}
    differences = [
        decisions[:, rows & (group == a)].mean(1) - decisions[:, rows & (group == b)].mean(1)
        for rows in strata.get(criterion, [y == 0, y == 1])
        for a, b in itertools.permutations(names, 2)
    ]
    bounds, ones = [slack] * len(differences), np.ones((1, len(decisions)))
    return linprog((decisions != y).mean(axis=1), differences, bounds, ones, [1]).fun


@pytest.mark.parametrize("criterion", lottery.CRITERIA)
@pytest.mark.parametrize(("g", "slack"), [(2, 0), (2, 0.1), (3, 0), (3, 0.05), (4, 0)])
def test_meets_the_criterion_and_no_lottery_does_better(criterion, g, slack):
    scores, y, group = people(g, 45, g)
    scores = scores.round()
    rule = postprocessing.fit(scores, y, group, criterion, slack)
    audit = fairness.audit(y, rule.chances(scores, group), group)
    assert getattr(audit, criterion) <= slack + 1e-9
    assert 1 - audit.accuracy == pytest.approx(fewest_mistakes(scores, y, group, criterion, slack))


@pytest.mark.parametrize("criterion", ["demographic_parity", "equalized_odds"])
def test_as_accurate_as_fairlearn(criterion):
    optimizer = pytest.importorskip("fairlearn.postprocessing").ThresholdOptimizer
    scores, y, group = people(0, 900, 3)
    X = scores[:, None]
    model = pytest.importorskip("sklearn.linear_model").LogisticRegression().fit(X, y)
    peer = optimizer(estimator=model, constraints=criterion, prefit=True)
    theirs = peer.fit(X, y, sensitive_features=group)._pmf_predict(X, sensitive_features=group)
    ours = postprocessing.fit(scores, y, group, criterion).chances(scores, group)
    lead = np.abs(theirs[:, 1] - y).mean() - np.abs(ours - y).mean()
    assert -1e-9 <= lead < 1e-3  # fairlearn searches a grid


def test_sweep_is_the_roc_curve():
    scores, y, _ = people(1, 200, 2)
    scores = scores.round(1)
    roc_curve = pytest.importorskip("sklearn.metrics").roc_curve
    thresholds, selected = postprocessing.sweep(scores, y)
    assert_allclose((selected / selected[-1]).T, roc_curve(y, scores, drop_intermediate=False)[:2])
    assert_array_equal((scores >= thresholds[:, None]) @ y, selected[:, 1])


def test_scores_far_away_adjacent_or_constant():
    scores, y, group = people(2, 80, 2)
    ranks = scores.argsort().argsort()
    expected = postprocessing.fit(scores, y, group).chances(scores, group)
    for moved in scores + 1e9, 1 + ranks * np.finfo(float).eps, ranks:
        assert_allclose(postprocessing.fit(moved, y, group).chances(moved, group), expected)
    assert np.ptp(postprocessing.fit(0 * scores, y, group).chances(scores, group)) == 0


def test_coins_follow_the_chances_for_new_people_of_one_group():
    rule = postprocessing.Thresholds(
        np.array(["a", "b"]), (np.zeros(1), np.array([2.0, 1])), (np.ones(1), np.array([0.7, 0.3]))
    )
    assert_allclose(rule.chances([0, 1, 2], ["b"] * 3), [0, 0.3, 1])
    decisions = rule.predict(np.ones(10_000), ["b"] * 10_000, rng=0)
    assert abs(decisions.mean() - 0.3) < 5 * np.sqrt(0.21 / 10_000)
    with pytest.raises(ValueError, match="group holds 'c'"):
        rule.chances([0], ["c"])


def test_prices_make_the_chosen_rules_the_cheapest():
    rng = np.random.default_rng(0)
    totals = rng.integers(20, 90, (3, 2)).astype(float)
    selected = totals * np.vstack([np.zeros((1, 3, 2)), rng.random((40, 3, 2))])
    weights = lottery.rate_weights(totals, "equalized_odds", np.arange(3))
    best = lottery.best(selected, weights, 0.02)
    paid = (selected * best.costs).sum(axis=(1, 2))
    assert (best.shares > 0).sum() > 1
    assert_allclose(paid[best.shares > 0], paid.min(), atol=1e-7)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [0, 1, 0, 0]}, "undefined, since group 'b' has nobody with y = 1"),
        ({"criterion": "sufficiency"}, "criterion must be one of"),
        ({"slack": -0.1}, "slack must be"),
        ({"scores": [1, 2, 3]}, "scores must have shape"),
        ({"scores": [1, 2, 3, np.nan]}, "nan"),
    ],
)
def test_bad_input_is_named(change, message):
    good = {"scores": [1, 2, 3, 4], "y": [0, 1, 0, 1], "group": list("aabb")}
    with pytest.raises(ValueError, match=message):
        postprocessing.fit(**good | change)


def test_fit_runs_the_taught_steps():
    taught = {"postprocessing.sweep", "postprocessing.corners", "lottery.best"}
    assert taught <= entered(postprocessing.fit, [1, 2, 3, 4], [0, 1, 0, 1], list("aabb"))
