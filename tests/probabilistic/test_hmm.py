import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cs4786lib import datasets
from cs4786lib.numerics.scores import adjusted_rand
from cs4786lib.probabilistic import hmm
from tests.tracing import entered

UMBRELLA = hmm.HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], hmm.Categorical([[0.1, 0.9], [0.8, 0.2]]))
FAMILIES = [hmm.Categorical, hmm.Poisson, hmm.Gaussian]


def random_model(seed, family=hmm.Categorical, k=3, zeros=False):
    rng = np.random.default_rng(seed)
    A = rng.dirichlet(np.ones(k), k) + np.eye(k)
    if zeros:
        A *= (rng.random((k, k)) < 0.5) | np.eye(k, dtype=bool)
    roots = rng.normal(size=(k, 2, 4))
    parameters = {
        hmm.Categorical: [rng.dirichlet(np.ones(4), k)],
        hmm.Poisson: [rng.uniform(1, 12, k)],
        hmm.Gaussian: [rng.normal(5, 3, (k, 2)), roots @ roots.swapaxes(1, 2)],
    }
    A /= A.sum(axis=1, keepdims=True)
    return hmm.HMM(rng.dirichlet(np.ones(k)), A, family(*parameters[family]))


def every_path(model, x):
    """All paths, and p(x, path) for each."""
    evidence = np.exp(model.emission.log_evidence(x))
    paths = np.array(list(itertools.product(range(len(model.start)), repeat=len(x))))
    moves = model.transition[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    return paths, model.start[paths[:, 0]] * moves * evidence[range(len(x)), paths].prod(axis=1)


def peer_of(model, **options):
    peers, k, emission = pytest.importorskip("hmmlearn.hmm"), len(model.start), model.emission
    if isinstance(emission, hmm.Categorical):
        peer = peers.CategoricalHMM(k, init_params="", **options)
        peer.emissionprob_ = emission.probabilities
    elif isinstance(emission, hmm.Poisson):
        peer = peers.PoissonHMM(k, init_params="", **options)
        peer.lambdas_ = emission.rates[:, None]
    else:
        peer = peers.GaussianHMM(k, "full", covars_prior=0, init_params="", **options)
        peer.means_, peer.covars_ = emission.means, emission.covariances
    peer.startprob_, peer.transmat_ = model.start, model.transition
    return peer


def test_published_umbrella_values():
    assert_allclose(hmm.forward(UMBRELLA, [1, 1]).filtered[:, 0], [0.8181818, 0.8833570], atol=1e-7)
    result = hmm.forward_backward(UMBRELLA, [1, 1, 0, 1, 1])
    rain = [0.8673389, 0.8204191, 0.3074836, 0.8204191, 0.8673389]
    assert_allclose(result.posteriors[:, 0], rain, atol=1e-7)
    assert result.log_likelihood == pytest.approx(-3.3725020, abs=1e-7)
    assert_array_equal(hmm.viterbi(UMBRELLA, [1, 1, 0, 1, 1]).path, [0, 0, 1, 0, 0])


def test_the_best_path_is_not_the_best_state_at_each_step():
    B = hmm.Categorical([[0.1, 0.4, 0.5], [0.7, 0.2, 0.1]])
    model, x = hmm.HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], B), [0, 1, 0, 2]
    result, best = hmm.forward_backward(model, x), hmm.viterbi(model, x)
    assert_allclose(np.exp([result.log_likelihood, best.log_joint]), [0.0096296, 0.0028224])
    assert_array_equal(best.path, [1, 1, 1, 0])
    assert_array_equal(result.posteriors.argmax(axis=1), [1, 0, 1, 0])


def test_published_earthquake_fits():
    counts = datasets.earthquakes()[1]
    start = hmm.HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], hmm.Poisson([10, 30]))
    run = list(hmm.steps(counts, start, tol=1e-13))
    losses = [-run[i].log_likelihood for i in (0, 1, 2, -1)]
    assert_allclose(losses, [413.27542, 343.76023, 343.13618, 341.87870], atol=1e-5)
    assert_allclose(run[-1].model.emission.rates, [15.421, 26.018], atol=1e-3)
    assert_allclose(run[-1].model.transition[[0, 1], [1, 0]], [0.071626, 0.11903], atol=1e-5)

    start = hmm.HMM(np.full(3, 1 / 3), 0.85 * np.eye(3) + 0.05, hmm.Poisson([10, 20, 30]))
    three = hmm.fit(counts, 3, init=start, tol=1e-12)
    assert three.converged and three.log_likelihood == pytest.approx(-328.52748, abs=1e-5)
    assert_allclose(three.model.emission.rates, [13.134, 19.713, 29.710], atol=1e-3)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("T", "zeros"), [(1, False), (2, True), (6, False), (7, True)])
def test_agrees_with_enumeration(family, T, zeros):
    model = random_model(T, family, zeros=zeros)
    x = hmm.sample(model, T, rng=0)[1]
    paths, joint = every_path(model, x)
    at, weights = np.eye(3)[paths], joint / joint.sum()
    result, best = hmm.forward_backward(model, x), hmm.viterbi(model, x)
    assert result.log_likelihood == pytest.approx(np.log(joint.sum()))
    assert_allclose(result.posteriors, np.einsum("p,ptj->tj", weights, at), atol=1e-12)
    moves = np.einsum("p,pti,ptj->ij", weights, at[:, :-1], at[:, 1:])
    assert_allclose(result.moves, moves, atol=1e-12)
    assert best.log_joint == pytest.approx(np.log(joint.max()))
    assert hmm.log_joint(model, x, best.path) == best.log_joint
    for t in range(T):
        paths, joint = every_path(model, x[: t + 1])
        assert_allclose(result.filtered[t], np.bincount(paths[:, -1], joint) / joint.sum())


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("T", "zeros"), [(100_000, False), (1500, True)])
def test_long_sequences_agree_with_hmmlearn(family, T, zeros):
    model = random_model(1, family, zeros=zeros)
    x = hmm.sample(model, T, rng=2)[1]
    peer, X = peer_of(model), x.reshape(T, -1)
    log_likelihood, posteriors = peer.score_samples(X)
    result = hmm.forward_backward(model, x)
    assert result.log_likelihood == pytest.approx(log_likelihood, rel=1e-10)
    assert_allclose(result.posteriors, posteriors, atol=1e-8)
    assert result.moves.sum() == pytest.approx(T - 1)
    assert hmm.viterbi(model, x).log_joint == pytest.approx(peer.decode(X)[0], rel=1e-10)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("lengths", [None, [1, 150, 2, 47, 100]])
def test_learning_agrees_with_hmmlearn(family, lengths):
    x, start = hmm.sample(random_model(3, family), 300, rng=0)[1], random_model(4, family)
    X = x.reshape(300, -1)
    peer = peer_of(start, n_iter=4, tol=-np.inf).fit(X, lengths)
    ours = hmm.fit(x, 3, init=start, lengths=lengths, max_iter=4, tol=0)
    assert (ours.iterations, ours.converged) == (4, False)
    assert ours.log_likelihood == pytest.approx(peer.score(X, lengths))
    assert_allclose(ours.model.transition, peer.transmat_, atol=1e-8)
    assert_allclose(ours.model.start, peer.startprob_, atol=1e-8)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(4))
def test_no_iteration_lowers_the_likelihood_and_none_reports_a_stale_one(family, seed):
    x = hmm.sample(random_model(seed, family), 10 + 20 * seed, seed)[1]
    run = list(hmm.steps(x, hmm.random_start(x, 4, family, seed), max_iter=30, tol=0))
    assert np.diff([state.log_likelihood for state in run]).min() > -1e-7
    for state in run[::10]:
        assert state.log_likelihood == hmm.forward(state.model, x).log_likelihood


@pytest.mark.parametrize("family", FAMILIES)
def test_samples_refit_to_the_model_that_made_them(family):
    model = random_model(5, family)
    states, x = hmm.sample(model, 60_000, rng=0)
    moves = np.bincount(3 * states[:-1] + states[1:]).reshape(3, 3)
    assert_allclose(moves / moves.sum(axis=1, keepdims=True), model.transition, atol=0.02)
    refitted = model.emission.refit(x, np.eye(3)[states])
    for name in vars(model.emission).keys() - {"names"}:
        truth = getattr(model.emission, name)
        assert_allclose(getattr(refitted, name), truth, atol=0.04 * np.abs(truth).max())
    assert_array_equal(x, hmm.sample(model, 60_000, rng=0)[1])


def test_a_state_never_left_and_a_state_never_entered():
    model, x = hmm.HMM([1, 0], np.full((2, 2), 0.5), hmm.Categorical(np.eye(2))), [0, 0, 0, 1]
    assert_allclose(hmm.fit(x, 2, init=model).model.transition, [[2 / 3, 1 / 3], [0.5, 0.5]])
    for emission in hmm.Poisson([1, 9]), hmm.Gaussian([1, 9], [1, 1]):
        fitted = hmm.fit([1, 2, 6], 2, init=hmm.HMM([1, 0], np.eye(2), emission)).model.emission
        assert_allclose(next(iter(vars(fitted).values())).ravel(), [3, 9])


def test_no_underflow():
    model = hmm.HMM([0.3, 0.7], UMBRELLA.transition, hmm.Categorical(np.full((2, 2), 0.5)))
    assert hmm.forward(model, [0] * 2000).log_likelihood == pytest.approx(-1386.294361)


@pytest.mark.parametrize("x", [[0] * 400 + [1], [1] + [0] * 400])
def test_a_state_far_behind_can_be_the_only_one_left(x):
    model = hmm.HMM([0.5, 0.5], np.eye(2), hmm.Categorical([[1, 0], [0.01, 0.99]]))
    result = hmm.forward_backward(model, x)
    assert result.log_likelihood == pytest.approx(np.log(0.5 * 0.99) + 400 * np.log(0.01))
    assert_allclose(result.posteriors[:, 1], 1)
    assert_allclose(result.moves, [[0, 0], [0, 400]])
    assert hmm.viterbi(model, x).path.all()


@pytest.mark.parametrize("method", [hmm.forward, hmm.forward_backward, hmm.viterbi])
@pytest.mark.parametrize("step", [1, 700])
def test_an_impossible_sequence_names_its_step(method, step):
    one_way = hmm.HMM([0.5, 0.5], [[0.5, 0.5], [0, 1]], hmm.Categorical(np.eye(2)))
    with pytest.raises(ValueError, match=rf"x\[{step}\] is impossible"):
        method(one_way, [1] * step + [0] + [1] * 300)


def test_tied_paths_give_one_that_is_possible():
    flip = hmm.HMM([0.5, 0.5], [[0, 1], [1, 0]], hmm.Categorical([[1], [1]]))
    assert hmm.viterbi(flip, [0] * 1001).log_joint == pytest.approx(np.log(0.5))


def test_gaussian_learning_ignores_shifts_and_units():
    x = hmm.sample(random_model(6, hmm.Gaussian), 200, rng=0)[1]
    near, far, tiny = (
        hmm.fit(data, 2, hmm.Gaussian, restarts=1, max_iter=15, rng=0)
        for data in (x, x + 1e9, x * 1e-9)
    )
    assert far.log_likelihood == pytest.approx(near.log_likelihood, abs=1e-3)
    assert_allclose(tiny.model.transition, near.model.transition, atol=1e-8)


def test_a_collapsing_state_stops_at_the_floor():
    x = np.array([0, 0, 0, 5, 6, 7])
    emission = hmm.fit(x, 2, hmm.Gaussian, rng=0).model.emission
    assert_allclose(np.sort(emission.covariances.ravel()), [1e-8 * x.var(), 2 / 3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hmm.HMM([1, 0], [[0.9, 0.2], [0.1, 0.8]], hmm.Poisson([1, 2])), "sum to 1"),
        (lambda: hmm.HMM([1], [[1]], hmm.Poisson([1, 2])), "2 states"),
        (lambda: hmm.HMM([1], [[1]], [[1.0]]), "Wrap its parameters"),
        (lambda: hmm.Categorical([0.5, 0.5]), r"\(k, m\)"),
        (lambda: hmm.Poisson([-1]), "rates"),
        (lambda: hmm.Gaussian([0, 1], [1]), "shapes"),
        (lambda: hmm.Gaussian([0], [0]), "positive definite"),
        (lambda: hmm.forward(UMBRELLA, []), "at least 1"),
        (lambda: hmm.forward(UMBRELLA, [0, 2]), r"x\[1\] is 2"),
        (lambda: hmm.forward(UMBRELLA, [0, -1]), "not negative"),
        (lambda: hmm.forward(UMBRELLA, [0, np.nan]), "nan"),
        (lambda: hmm.forward(UMBRELLA, [0, 1], lengths=[1, 2]), "add up"),
        (lambda: hmm.log_joint(UMBRELLA, [0, 1], [0, 2]), "path must"),
        (lambda: hmm.fit([0, 1], 0), "k must"),
        (lambda: hmm.fit([0, 1], 2, "poisson"), "family must"),
        (lambda: hmm.fit([0, 1], 3, init=UMBRELLA), "init must"),
        (lambda: hmm.fit([4, 4, 4], 2, hmm.Gaussian), "constant"),
        (lambda: hmm.fit([0.5, 1.5], 2), "use the family hmm.Gaussian"),
        (lambda: hmm.fit([0, 10**9], 2), "Renumber them"),
        (lambda: hmm.forward(UMBRELLA, np.ma.masked_equal([0, 1], 1)), r"x\[1\] is missing"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_family_must_agree_with_init():
    init, x = hmm.HMM([1], [[1]], hmm.Poisson([1])), [0, 1, 1]
    for family in hmm.Categorical, hmm.Gaussian:
        with pytest.raises(ValueError, match=r"init emits from hmm\.Poisson"):
            hmm.fit(x, 1, family, init=init)
    for family in None, hmm.Poisson:
        assert hmm.fit(x, 1, family, init=init).model.emission.rates == pytest.approx([2 / 3])


def test_fit_runs_the_taught_steps():
    taught = {"hmm.steps", "hmm.m_step", "chain.forward", "chain.backward", "chain.expected_moves"}
    assert taught <= entered(hmm.fit, datasets.earthquakes()[1], 2, hmm.Poisson, rng=0)
    assert {"chain.best_scores", "chain.trace_back"} <= entered(hmm.viterbi, UMBRELLA, [0, 1])


@pytest.mark.parametrize("A", [[[0.9, 0.1], [0.2, 0.8]], [[0.99, 0.01], [0, 1]]])
def test_one_wild_reading_costs_the_others_no_digits(A):
    model = hmm.HMM([0.5, 0.5], A, hmm.Gaussian([0, 3e-4], [1e-8, 2e-8]))
    x, results = hmm.sample(model, 300, 0)[1], []
    for wild in 0.1, 9999:  # either one settles its state beyond doubt
        x[100] = wild
        results.append((hmm.forward_backward(model, x), hmm.viterbi(model, x).path))
    (mild, mild_path), (wild, wild_path) = results
    assert wild.moves.sum() == pytest.approx(299, abs=1e-9)
    assert_allclose(wild.posteriors, mild.posteriors, atol=1e-12)
    assert_array_equal(wild_path, mild_path)


@pytest.mark.parametrize("spread", [20, 600])
def test_a_large_state_does_not_blur_the_small_ones(spread):
    emission = hmm.Gaussian([0.5, 1.5, 5000], [0.05**2, 0.05**2, spread**2])
    truth = hmm.HMM(np.ones(3) / 3, 0.02 + 0.94 * np.eye(3), emission)
    z, x = hmm.sample(truth, 1000, 0)
    fitted = hmm.fit(x, 3, init=truth)
    assert fitted.log_likelihood >= hmm.forward(truth, x).log_likelihood
    assert_allclose(fitted.model.emission.covariances.ravel(), [x[z == j].var() for j in range(3)])


@pytest.mark.parametrize("seed", range(3))
def test_the_starts_hide_no_state(seed):
    means = np.outer([0, 10, 20], np.eye(20)[0])
    for emission in hmm.Gaussian(means, [np.eye(20)] * 3), hmm.Poisson([1, 20, 5000]):
        z, x = hmm.sample(hmm.HMM(np.ones(3) / 3, 0.1 + 0.7 * np.eye(3), emission), 400, seed)
        model = hmm.fit(x, 3, type(emission), restarts=1, rng=seed).model
        assert adjusted_rand(z, hmm.viterbi(model, x).path) > 0.95


def test_a_tables_columns_are_matched_by_name():
    x = hmm.sample(random_model(6, hmm.Gaussian), 200, rng=0)[1]
    table = pytest.importorskip("pandas").DataFrame(x, columns=["a", "b"])
    fitted = hmm.fit(table, 2, hmm.Gaussian, restarts=1, rng=0)
    swapped = hmm.forward(fitted.model, table[["b", "a"]])
    assert swapped.log_likelihood == pytest.approx(fitted.log_likelihood)


def test_a_plateau_is_not_taken_for_the_top():
    A, B = [[0.95, 0.05], [0.05, 0.95]], [[0.1, 0.9], [0.9, 0.1]]
    truth = hmm.HMM([0.5, 0.5], A, hmm.Categorical(B))
    x = hmm.sample(truth, 1000, 0)[1]
    alike = hmm.HMM([0.5, 0.5], np.full((2, 2), 0.5), hmm.Categorical([[0.5, 0.5], [0.51, 0.49]]))
    fitted = hmm.fit(x, 2, init=alike, max_iter=5000)
    assert fitted.converged and fitted.log_likelihood > hmm.forward(truth, x).log_likelihood - 1
