import numpy as np
import pytest
from scipy import stats

from cs4786lib.responsible import thresholdout
from cs4786lib.responsible.privacy import BudgetSpent
from tests.responsible.audit import generator, worst_excess


def itself(rows):
    return rows


def guard(train=(0.5,), holdout=(0.5,), **changes):
    settings = {"threshold": 0.04, "sigma": 0.01, "budget": 10**6, "rng": 0}
    return thresholdout.Laplace(train, holdout, **settings | changes)


def near(events, p):
    return abs(np.mean(events) - p) < 5 * np.sqrt(p * (1 - p) / len(events))


@pytest.mark.parametrize("halved", [False, True], ids=["holds", "fails at half noise"])
def test_laplace_on_neighboring_holdouts(halved):
    rng, outputs = generator(halved), []
    settings = {"threshold": 0.52, "sigma": 0.02, "budget": 1, "rng": rng}
    for last in 1, 0:
        holdout = np.r_[np.ones(24), np.zeros(25), last]
        guards = [guard([0], holdout, **settings) for _ in range(15_000)]
        outputs.append(np.array([g.ask(itself) for g in guards]))
    assert guards[0].epsilon == pytest.approx(2)
    assert (worst_excess(*outputs, guards[0].epsilon) > 5) == halved


def test_epsilon_grows_with_the_budget_and_stays_as_it_is_spent():
    g = guard([1], np.zeros(30_000), sigma=0.001, budget=3)
    g.ask(itself)
    assert (g.epsilon, g.remaining) == (pytest.approx(0.2), 2)


def test_the_noisy_threshold_is_kept_until_it_is_crossed():
    g = guard()
    crossings = np.flatnonzero([g.ask(itself) != 0.5 for _ in range(25_000)])
    waits = np.diff(crossings, prepend=-1)
    thresholds = stats.laplace.ppf((np.arange(100_000) + 0.5) / 100_000, 0.04, 0.02)
    stay = stats.laplace.cdf(thresholds, scale=0.04)
    assert 1 - stay.mean() == pytest.approx(0.22, abs=0.005)
    for wait in 1, 5, 20:
        assert near(waits > wait, np.mean(stay**wait))
    assert not near(waits > 20, stay.mean() ** 20)  # what a redraw at every query would give
    assert g.remaining == 10**6 - len(crossings)


@pytest.mark.parametrize(("train", "holdout"), [(0.0, 0.9), (1.0, 0.1)])
def test_answers_from_the_holdout_have_laplace_noise(train, holdout):
    g = guard([train], [holdout])
    answers = [g.ask(itself) for _ in range(3000)]
    assert stats.kstest(answers, stats.laplace(holdout, 0.01).cdf).pvalue > 1e-4


def test_agreement_is_free_and_a_spent_budget_refuses_everything():
    g = guard([[0.5, 1]], [[0.52, 0]], sigma=1e-5, budget=2)
    assert {g.ask(lambda rows: rows[:, 0]) for _ in range(50)} == {0.5}
    assert [g.ask(lambda rows: rows[:, 1]) for _ in range(2)] == pytest.approx([0, 0], abs=1e-3)
    with pytest.raises(BudgetSpent, match="its 2 answers"):
        g.ask(lambda rows: pytest.fail("a refused query must not see the rows"))


@pytest.mark.parametrize(("wild", "tame"), [(1e300, 1), (np.inf, 1), (-5, 0), (np.nan, 0)])
def test_a_wild_score_on_the_holdout_neither_raises_nor_counts_for_more(wild, tame):
    assert guard([1], [0, 0, wild]).ask(itself) == guard([1], [0, 0, tame]).ask(itself)


def test_a_query_cannot_change_the_data():
    data = np.ones(3)
    with pytest.raises(ValueError, match="read-only"):
        guard(data, data).ask(lambda rows: np.negative(rows, out=rows))
    assert data.flags.writeable


def test_noise_is_unseeded_by_default():
    guards = [thresholdout.Laplace([1], [0], threshold=0, sigma=1e-3, budget=1) for _ in range(2)]
    assert len({g.ask(itself) for g in guards}) == 2
    assert len({float(thresholdout.gaussian(1, 0, 0.04, 0.01)) for _ in range(2)}) == 2


@pytest.mark.parametrize("origin", [0, 1e9])
@pytest.mark.parametrize("gap", [-0.05, 0.03, 0.04])
def test_the_gaussian_rule(gap, origin):
    train = np.full(20_000, origin + 0.5)
    answers = thresholdout.gaussian(train, train + gap, 0.04, 0.01, rng=0)
    consulted = answers != train
    assert near(consulted, stats.norm.cdf(abs(gap), 0.04, 0.01))
    assert stats.kstest((answers - train)[consulted], stats.norm(gap, 0.01).cdf).pvalue > 1e-4


def test_tolerance_covers_the_exact_binomial_tails():
    for n, m, beta in (50, 1, 0.2), (472, 500, 0.05), (10_000, 10**6, 1e-3):
        tau = thresholdout.tolerance(n, m, beta)
        miss, half = (2 * stats.binom.sf(n * (0.5 + t), n, 0.5) for t in (tau, tau / 2))
        assert m * miss <= beta < m * half


@pytest.mark.parametrize(("tau", "beta", "m", "B"), [(0.05, 0.05, 1000, 10), (0.9, 0.99, 1, 1)])
def test_proven_settings_meet_the_conditions_of_the_theorem(tau, beta, m, B):
    s = thresholdout.proven(tau, beta, m, B)
    assert 2 * B / (s.sigma * s.n) == pytest.approx(tau / 8, rel=1e-3)
    assert 6 * np.exp(-((tau / 8) ** 2) * s.n) <= beta / (2 * m)
    assert 2 * m * stats.laplace.sf(tau / 12, scale=4 * s.sigma) <= beta / 4
    assert s.threshold + tau / 24 + tau / 12 + tau / 8 == pytest.approx(tau)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: guard(sigma=0), "sigma must be"),
        (lambda: guard(threshold=-1), "threshold must be"),
        (lambda: guard(budget=0), "budget must be"),
        (lambda: guard(holdout=[]), "holdout must have at least one row"),
        (lambda: guard([2]).ask(itself), "from 0 to 1, but gave 2"),
        (lambda: guard([np.nan]).ask(itself), "from 0 to 1, but gave nan"),
        (lambda: guard().ask(np.mean), "one score for each row"),
        (lambda: thresholdout.gaussian([1, 2], [1], 0.1, 0.1), "shape"),
        (lambda: thresholdout.gaussian([np.nan], [1], 0.1, 0.1), "nan"),
        (lambda: thresholdout.tolerance(10, 1, 5), "beta must be above 0 and below 1"),
        (lambda: thresholdout.proven(0.1, 0.1, 5, 6), "budget must be"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_holdouts_columns_are_matched_to_the_training_sets():
    train = pytest.importorskip("pandas").DataFrame({"a": [1, 1], "b": [0, 0]})
    guard = thresholdout.Laplace(train, train[["b", "a"]], threshold=0.1, sigma=1e-6, budget=1)
    assert (guard.ask(lambda rows: rows[:, 0]), guard.remaining) == (1, 1)


def test_a_masked_score_is_missing():
    whole, masked = [1, 1], np.ma.array([1, 1], mask=[False, True])
    options = {"threshold": 0.1, "sigma": 1e-6, "budget": 1, "rng": 0}
    answer = thresholdout.Laplace(whole, masked, **options).ask(lambda rows: rows)
    assert answer == pytest.approx(0.5, abs=1e-4)
    with pytest.raises(ValueError, match="gave nan"):
        thresholdout.Laplace(masked, whole, **options).ask(lambda rows: rows)
