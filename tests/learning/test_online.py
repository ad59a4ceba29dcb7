import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from cs4786lib.learning import online

SEESAW = np.array([[0.5, 0]] + [[t % 2, 1 - t % 2] for t in range(99)])


def against_the_favorites(T, N, rate):
    """Losses that fall, in each round, on the experts that Hedge trusts most."""
    losses = np.zeros((T, N))
    for t in range(T):
        weights = softmax(-rate * losses.sum(axis=0))
        order = np.argsort(-weights)
        losses[t, order[: 1 + np.searchsorted(weights[order].cumsum(), 0.5 - 1e-12)]] = 1
    return losses


@pytest.mark.parametrize("seed", range(10))
def test_halving_matches_a_plain_loop_and_keeps_its_bound(seed):
    rng = np.random.default_rng(seed)
    N = rng.integers(1, 200)
    advice = rng.random((30, N)) < rng.random((30, 1))
    outcomes = advice[:, rng.integers(N)]
    run, alive = online.halving(advice, outcomes), list(range(N))
    for t in range(30):
        assert run.predictions[t] == (advice[t, alive].mean() >= 0.5)
        alive = [i for i in alive if advice[t, i] == outcomes[t]]
        assert np.flatnonzero(run.alive[t + 1]).tolist() == alive
    assert len(run.mistakes) <= np.log2(N)


def test_the_worst_of_all_sequences_meets_halvings_bound_exactly():
    advice = np.array(list(itertools.product([0, 1], repeat=6))).T
    assert max(len(online.halving(advice, outcomes).mistakes) for outcomes in advice.T) == 6


def test_halving_keeps_its_bound_on_every_small_game():
    for bits in itertools.product([0, 1], repeat=9):
        advice = np.reshape(bits, (3, 3))
        assert len(online.halving(advice, advice[:, 0]).mistakes) <= np.log2(3)


def test_the_seesaw_defeats_the_leader_and_not_hedge():
    assert online.follow_the_leader(SEESAW).regret[-1] == 50
    assert online.hedge(SEESAW).regret[-1] == pytest.approx(3.160728, abs=1e-6)
    assert online.hedge_bound(100, 2) == pytest.approx(5.88705, abs=1e-5)
    assert online.hedge_bound(100, 2, online.hedge_rate(100, 2)) == pytest.approx(5.88705, abs=1e-5)


def test_hedge_matches_the_multiplicative_update():
    losses, w, paid = np.random.default_rng(0).random((40, 3)), np.ones(3) / 3, 0
    run = online.hedge(losses, 0.7)
    for t, loss in enumerate(losses):
        paid += w @ loss
        assert_allclose(run.weights[t], w)
        assert_allclose(run.paid[t], w @ loss)
        assert_allclose(run.regret[t], paid - losses[: t + 1].sum(axis=0).min())
        w = w * np.exp(-0.7 * loss) / (w @ np.exp(-0.7 * loss))


@pytest.mark.parametrize("N", [2, 5, 64])
@pytest.mark.parametrize("rate", [0.01, 0.2, 1, 30])
def test_hedge_keeps_its_bound_after_every_round(N, rate):
    rng, T = np.random.default_rng(N), 150
    one_good = np.tile(np.arange(N) > 0, (T, 1))
    turncoat = np.vstack([one_good[:50], ~one_good[50:]])
    bounds = [online.hedge_bound(t + 1, N, rate) for t in range(T)]
    coins = rng.integers(0, 2, (T, N))
    for losses in rng.random((T, N)), coins, one_good, turncoat, against_the_favorites(T, N, rate):
        assert (online.hedge(losses, rate).regret <= bounds).all()


def test_the_worst_of_all_short_sequences_comes_near_hedges_bound():
    games = itertools.product([[0, 1], [1, 0]], repeat=10)
    worst = max(online.hedge(losses).regret[-1] for losses in games)
    assert 0.7 * online.hedge_bound(10, 2) < worst <= online.hedge_bound(10, 2)


@pytest.mark.parametrize("play", [online.hedge, online.follow_the_leader])
def test_weights_ignore_the_future_and_a_shared_loss(play):
    losses = np.random.default_rng(1).integers(0, 9, (20_000, 4)) / 8
    run, other = play(losses), play(np.vstack([losses[:9], 1 - losses[9:]]))
    assert_array_equal(run.weights[:10], other.weights[:10])
    far = play(losses + 1e13)
    assert_allclose(far.weights, run.weights)
    assert_allclose(far.regret, run.regret)


def test_hedge_at_the_extremes():
    assert_allclose(online.hedge(SEESAW, 0).weights, 0.5)
    assert_allclose(
        online.hedge(SEESAW, 1e9).weights[1:], online.follow_the_leader(SEESAW).weights[1:]
    )
    assert_allclose(online.hedge([[0.3], [0.9]]).regret, 0)
    comeback = np.repeat([[1, 0], [0, 1]], [2000, 2100], axis=0)
    assert_allclose(online.hedge(comeback, 1).weights[[2000, -1]], [[0, 1], [1, 0]], atol=1e-12)


@pytest.mark.parametrize("rate", [0.003, 0.05, 2])
@pytest.mark.parametrize("adversary", ["random", "constant", "along w", "across w", "turncoat"])
def test_descent_keeps_its_bound_against_linear_losses(adversary, rate):
    rng, T, shown = np.random.default_rng(0), 300, []

    def loss(t, w):
        g = {
            "random": rng.normal(size=2),
            "constant": np.ones(2),
            "along w": w,
            "across w": np.array([-w[1], w[0]]),
            "turncoat": np.ones(2) * (1 if t < 100 else -1),
        }[adversary]
        shown.append(3 * g / np.linalg.norm(g) if g.any() else np.array([3.0, 0]))
        return shown[-1] @ w, shown[-1]

    run = online.gradient_descent(loss, 2, np.full(T, rate), radius=2)
    regret = run.paid.cumsum() + 2 * np.linalg.norm(np.cumsum(shown, axis=0), axis=1)
    assert (regret <= [online.descent_bound(t + 1, rate, 2, 3) + 1e-9 for t in range(T)]).all()
    assert np.linalg.norm(run.weights, axis=1).max() <= 2 + 1e-12


@pytest.mark.parametrize("seed", range(5))
def test_descent_keeps_its_bound_against_the_best_median(seed):
    targets = np.sort(np.random.default_rng(seed).uniform(-1, 1, 400))
    run = online.gradient_descent(
        lambda t, w: (abs(w[0] - targets[t]), np.sign(w - targets[t])), 1, [0.05] * 400, 1
    )
    assert run.paid.sum() - np.abs(targets - np.median(targets)).sum() <= 20
    assert online.descent_bound(400, 0.05, 1, 1) == pytest.approx(20)


def test_descent_at_rates_of_one_over_t_is_the_running_mean():
    X = np.random.default_rng(0).normal(size=(30, 3))
    counts = np.arange(1, 31)
    run = online.gradient_descent(
        lambda t, w: (((w - X[t]) ** 2).sum() / 2, w - X[t]), 3, 1 / counts, 100
    )
    assert_allclose(run.weights[1:], (X.cumsum(axis=0) / counts[:, None])[:-1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: online.halving([[0, 1], [0, 1], [0, 0]], [0, 1, 0]), "erred by round 2"),
        (
            lambda: online.halving([[0, 2]], [0]),
            r"advice must hold only 0 and 1, but advice\[0, 1\] is 2",
        ),
        (lambda: online.halving([[0, 1]], [0, 1]), r"outcomes must have shape \(1,\)"),
        (lambda: online.hedge([0, 1], 1), r"losses must have shape \(T, N\)"),
        (lambda: online.hedge(np.empty((0, 2))), "at least one"),
        (lambda: online.hedge([[0, np.nan]]), r"losses\[0, 1\] is nan"),
        (lambda: online.hedge([[0, 1]], -1), "rate must be"),
        (lambda: online.hedge_bound(5, 0), "experts must be"),
        (lambda: online.gradient_descent(lambda t, w: (0, w), 2, 0.1, 1), "for each round"),
        (lambda: online.gradient_descent(lambda t, w: (0, 1), 2, [1], 1), r"shape \(2,\)"),
        (lambda: online.gradient_descent(lambda t, w: (np.nan, w), 2, [1], 1), "returned nan"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_lone_expert_has_no_regret_at_its_best_rate():
    assert online.hedge_bound(50, 1, online.hedge_rate(50, 1)) == online.hedge_bound(50, 1) == 0
