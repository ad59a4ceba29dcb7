import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from cs4786lib import datasets
from cs4786lib.clustering import kmeans
from cs4786lib.numerics.scores import adjusted_rand
from cs4786lib.probabilistic import estimation, gmm
from cs4786lib.probabilistic.mixture import Mixture, Prior
from tests.tracing import entered

FIVE = np.array([[0], [1], [2], [6], [9]])
START = Mixture([0.3, 0.7], [[0], [5]], [[[1]], [[4]]])
REPEATS = [[0], [0], [0], [5], [6], [7]]


def random_mixture(seed, k, d):
    rng = np.random.default_rng(seed)
    roots = rng.normal(size=(k, d, d))
    covariances = roots @ roots.swapaxes(1, 2) + 0.3 * np.eye(d)
    return Mixture(rng.dirichlet(np.full(k, 6)), rng.normal(5, 2, (k, d)), covariances)


def test_published_old_faithful():
    X = datasets.faithful().X
    assert gmm.fit(X, 2, rng=0).log_likelihood == pytest.approx(-1130.26396, abs=1e-5)
    model = gmm.fit(X, 2, tol=1e-13, rng=0)
    order = model.weights.argsort()
    assert model.converged and not model.collapsed
    assert_allclose(model.weights[order], [0.355873, 0.644127], atol=1e-6)
    assert_allclose(model.means[order], [[2.036389, 54.478516], [4.289662, 79.968115]], atol=2e-6)


def test_one_step_by_hand():
    first, second = gmm.steps(FIVE, START, max_iter=1)
    assert first.log_likelihood == pytest.approx(-13.315246, abs=1e-6)
    assert_allclose(second.weights, [0.401588, 0.598412], atol=1e-6)
    assert_allclose(second.means.ravel(), [0.657365, 5.574770], atol=1e-6)
    assert_allclose(second.covariances.ravel(), [0.487445, 9.079396], atol=1e-6)
    assert (second.iterations, second.converged) == (1, False)


def test_the_e_step_agrees_with_enumerating_every_labeling():
    joint = [0.3, 0.7] * stats.norm.pdf(FIVE, [0, 5], [1, 2])
    labelings = np.array(list(itertools.product([0, 1], repeat=5)))
    chances = joint[np.arange(5), labelings].prod(axis=1)
    R, L = gmm.e_step(FIVE, START)
    assert pytest.approx(np.log(chances.sum())) == L
    assert_allclose(R[:, 1], chances @ labelings / chances.sum())


@pytest.mark.filterwarnings("ignore:Best performing initialization")
@pytest.mark.parametrize("shape", gmm.SHAPES)
def test_agrees_with_scikit_learn(shape):
    X, _ = random_mixture(0, 3, 4).sample(5000, rng=0)
    ones = {
        "full": [np.eye(4)] * 3,
        "tied": np.eye(4),
        "diag": np.ones((3, 4)),
        "spherical": [1] * 3,
    }
    start = Mixture([0.2, 0.3, 0.5], X[:3], np.ones((3, 4)))
    peer = pytest.importorskip("sklearn.mixture").GaussianMixture(
        3, covariance_type=shape, tol=0, reg_covar=0, max_iter=7, init_params="random"
    )
    peer.set_params(weights_init=start.weights, means_init=X[:3], precisions_init=ones[shape]).fit(
        X
    )
    model = gmm.fit(X, 3, shape, init=start, max_iter=7, tol=0)
    theirs = peer.covariances_[:, None] if shape == "spherical" else peer.covariances_
    assert_allclose(model.covariances, np.broadcast_to(theirs, model.covariances.shape))
    assert_allclose(model.means, peer.means_)
    assert_allclose(model.responsibilities, peer.predict_proba(X), atol=1e-9)
    assert_allclose(model.log_density(X + 1), peer.score_samples(X + 1))
    assert (model.predict(X) == peer.predict(X)).all()
    assert model.bic == pytest.approx(peer.bic(X))


@pytest.mark.parametrize("shape", gmm.SHAPES)
@pytest.mark.parametrize("seed", range(9))
def test_the_objective_never_falls_even_on_the_ridge(shape, seed):
    rng = np.random.default_rng(seed)
    k, d = rng.integers(2, 5), rng.integers(1, 4)
    X = random_mixture(seed, k, d).sample(25, rng)[0].round()
    options = [{}, {"ridge": rng.uniform(0.3, 2, d)}, {"prior": Prior(2, np.eye(d) + 0.5)}][
        seed % 3
    ]
    start = gmm.m_step(X, rng.dirichlet(np.ones(k), len(X)), shape, **options)
    states = list(gmm.steps(X, start, shape, max_iter=40, tol=0, **options))
    assert np.diff([state.objective for state in states]).min() > -1e-6
    for state in states[::13]:
        assert state.log_likelihood == pytest.approx(state.log_density(X).sum())


@pytest.mark.parametrize("seed", range(5))
def test_the_bound_misses_by_the_divergence_and_the_m_step_maximizes_it(seed):
    rng, mixture, prior = (
        np.random.default_rng(seed),
        random_mixture(seed, 3, 2),
        Prior(3, np.eye(2)),
    )
    X, guess = mixture.sample(20, rng)[0], rng.dirichlet(np.ones(3), 20)
    R, L = gmm.e_step(X, mixture)
    assert gmm.lower_bound(X, R, mixture) == pytest.approx(L)
    gap = stats.entropy(guess, R, axis=1).sum()
    assert gmm.lower_bound(X, guess, mixture) == pytest.approx(L - gap)

    best = gmm.m_step(X, guess, prior=prior)
    top = gmm.lower_bound(X, guess, best) + prior.log_density(best)
    for nudge in 1e-3 * rng.normal(size=(20, 3, 2, 2)):
        weights = best.weights + nudge[:, 0, 0] - nudge[:, 0, 0].mean()
        other = Mixture(
            weights, best.means + nudge[:, 1], best.covariances + nudge + nudge.swapaxes(1, 2)
        )
        assert gmm.lower_bound(X, guess, other) + prior.log_density(other) < top


def test_draws_have_the_right_shares_means_and_covariances():
    mixture, n = random_mixture(1, 3, 2), 60_000
    X, z = mixture.sample(n, rng=0)
    for j, (p, mean, C) in enumerate(
        zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    ):
        assert abs((z == j).mean() - p) < 5 * np.sqrt(p * (1 - p) / n)
        assert (abs(X[z == j].mean(axis=0) - mean) < 5 * stats.sem(X[z == j])).all()
        errors = np.sqrt((C**2 + np.outer(C.diagonal(), C.diagonal())) / (p * n))
        assert (abs(np.cov(X[z == j].T) - C) < 5 * errors).all()


def test_one_component_is_the_gaussian_mle_and_identical_ones_stay_so():
    X = datasets.faithful().X
    single = estimation.gaussian_mle(X).covariance
    assert_allclose(gmm.fit(X, 1).covariances[0], single)
    twins = Mixture([0.3, 0.7], X[[0, 0]], np.ones((2, 2)))
    assert_allclose(gmm.fit(X, 2, init=twins).covariances, [single, single])


def test_tiny_round_components_take_a_k_means_step():
    X = datasets.faithful().X
    R, _ = gmm.e_step(X, Mixture(np.ones(3) / 3, X[:3], np.full((3, 2), 1e-6)))
    assert_allclose(gmm.m_step(X, R).means, kmeans.update(X, kmeans.assign(X, X[:3]), 3))


def test_scaling_a_row_counts_its_point_again():
    R = gmm.e_step(FIVE, START)[0]
    twice = gmm.m_step(FIVE[[0, 1, 2, 3, 4, 1]], R[[0, 1, 2, 3, 4, 1]])
    weighted = gmm.m_step(FIVE, R * [[1], [2], [1], [1], [1]])
    for name in "weights", "means", "covariances":
        assert_allclose(getattr(weighted, name), getattr(twice, name))


@pytest.mark.parametrize("shape", ["full", "tied", "diag"])
def test_neither_the_origin_nor_the_units_matter(shape):
    X, units = datasets.penguins().X, np.array([1e-6, 1, 1e8, 1e-2])
    model = gmm.fit(X, 3, shape, rng=0)
    far, scaled = gmm.fit(X + 1e9, 3, shape, rng=0), gmm.fit(X * units, 3, shape, rng=0)
    assert_allclose(far.covariances, model.covariances, rtol=1e-4)
    assert far.log_likelihood == pytest.approx(model.log_likelihood)
    if shape == "diag":  # one start uses the units as given, and here grams lead to a higher peak
        assert model.log_likelihood > scaled.log_likelihood + len(X) * np.log(units).sum()
        model, scaled = (
            gmm.fit(data, 3, shape, init=gmm.m_step(data, model.responsibilities, shape))
            for data in (X, X * units)
        )
    assert_allclose(scaled.means / units, model.means)


@pytest.mark.parametrize("shape", gmm.SHAPES)
def test_tight_clusters_far_from_each_other(shape):
    model = gmm.fit([[0], [1], [2], [1e9], [1e9 + 1], [1e9 + 2]], 2, shape, ridge=1e-6, rng=0)
    assert_allclose(model.covariances, 2 / 3)


def test_defaults_find_the_penguin_species_in_raw_units():
    penguins = datasets.penguins()
    for seed in range(3):
        assert adjusted_rand(penguins.y, gmm.fit(penguins.X, 3, rng=seed).predict(penguins.X)) > 0.9


@pytest.mark.parametrize("shape", ["full", "diag", "spherical"])
def test_a_collapse_is_held_reported_refused_or_prevented(shape):
    held = gmm.fit(REPEATS, 2, shape, ridge=1e-6, rng=0)
    assert held.collapsed and held.log_likelihood == pytest.approx(10.15895, abs=1e-5)
    assert_allclose(np.sort(held.means.ravel()), [0, 6], atol=1e-9)
    small, large = (gmm.fit(np.multiply(REPEATS, unit), 2, shape, rng=0) for unit in (1, 1e5))
    assert_allclose(large.covariances, 1e10 * small.covariances)
    for shift, init in itertools.product([0, 0.1], [None, START]):
        with pytest.raises(ValueError, match="collapsed"):
            gmm.fit(np.add(REPEATS[::-1], shift), 2, shape, init=init, ridge=0, rng=0)
    assert not gmm.fit(REPEATS, 2, shape, ridge=0, prior=Prior(1, [[1]]), rng=0).collapsed


def test_constant_and_repeated_features_leave_the_clusters_alone():
    X = datasets.faithful().X
    model = gmm.fit(np.column_stack([X, np.full(len(X), 0.1), 3 * X[:, 0]]), 2, rng=0)
    assert model.collapsed and model.converged
    assert_allclose(np.sort(model.weights), [0.355873, 0.644127], atol=1e-4)


def test_a_distant_point_and_a_component_that_nobody_wants():
    R, L = gmm.e_step([[1e4]], START)
    assert R.tolist() == [[0, 1]] and np.isfinite(L)
    model = gmm.fit(FIVE, 2, init=Mixture([0.5, 0.5], [[3], [1e6]], [[1], [1]]))
    assert model.weights.tolist() == [1, 0]
    assert model.log_likelihood == pytest.approx(gmm.fit(FIVE, 1).log_likelihood)


def test_states_share_no_array_and_inputs_are_unchanged():
    X = FIVE.astype(float)
    a, b, *_ = gmm.steps(X, START)
    for name in "weights", "means", "covariances", "responsibilities":
        assert not np.shares_memory(getattr(a, name), getattr(b, name))
    assert (X == FIVE).all() and not np.shares_memory(a.means, START.means)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gmm.fit([[0], [0], [0], [5], [5]], 3), "2 distinct points"),
        (lambda: gmm.fit([[0], [np.nan]], 1), r"X\[1, 0\] is nan"),
        (lambda: gmm.fit([0, 1, 2], 1), "reshape"),
        (lambda: gmm.fit(FIVE, 0), "k must be"),
        (lambda: gmm.fit(FIVE, 2, "round"), "covariance must be one of"),
        (lambda: gmm.fit(FIVE, 2, restarts=0), "restarts must be"),
        (lambda: gmm.fit(FIVE, 2, tol=-1), "tol must be"),
        (lambda: gmm.fit(FIVE, 2, ridge=[1, 2]), "ridge must be"),
        (lambda: gmm.fit(FIVE, 3, init=START), "k = 3 components"),
        (lambda: gmm.fit(FIVE, 2, prior=Prior(1, np.eye(2))), "prior's covariance"),
        (lambda: gmm.steps(FIVE, FIVE[:2]), "start must be a Mixture"),
        (lambda: gmm.steps(np.eye(2), START), "X must have 1 columns"),
        (lambda: gmm.m_step(FIVE, np.ones((2, 5))), r"shape \(5, k\)"),
        (lambda: gmm.lower_bound(FIVE, np.ones((5, 2)), START), "must sum to 1"),
        (lambda: Mixture([0.5, 0.5], [[0], [1]], [1, 1]), "covariances"),
        (lambda: Prior(1, [[0]]), "positive definite"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_fit_runs_the_taught_steps():
    taught = {"kmeans.fit", "gmm.steps", "gmm.e_step", "gmm.m_step", "scatter.scatters"}
    assert taught <= entered(gmm.fit, datasets.faithful().X, 2, rng=0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("mixed_units", [False, True])
def test_clusters_in_one_feature_are_found_among_many_of_noise(seed, mixed_units):
    rng = np.random.default_rng(seed)
    z, X = rng.integers(0, 3, 400), rng.normal(size=(400, 20))
    X[:, 0] += 10 * z
    X *= 10 ** rng.uniform(-3, 3, 20) if mixed_units else 1
    assert adjusted_rand(z, gmm.fit(X, 3, rng=0).predict(X)) > 0.95


@pytest.mark.parametrize("shape", ["full", "diag", "spherical"])
@pytest.mark.parametrize(("wild", "d"), [(99999, 1), (99999, 2), (-1e12, 1)])
def test_an_outlier_does_not_blur_the_clusters(shape, wild, d):
    rng = np.random.default_rng(0)
    short, tall = rng.normal(1.6, 0.02, (200, d)), rng.normal(1.9, 0.02, (200, d))
    model = gmm.fit(np.vstack([np.full(d, wild), short, tall]), 3, shape, rng=0)
    for j, group in zip(model.predict([short[0], tall[0]]), (short, tall), strict=True):
        assert_allclose(model.means[j], group.mean(axis=0))
        assert model.matrices[j].trace() == pytest.approx(group.var(axis=0).sum())


def test_a_component_with_two_remote_points_is_held_open():
    X = np.vstack([np.random.default_rng(0).normal(size=(300, 2)), [1e7, 2e7], [1.1e7, 2.3e7]])
    model = gmm.fit(X, 2, rng=0)
    assert model.collapsed
    assert_allclose(model.covariances[model.weights.argmax()], np.cov(X[:300].T, ddof=0))


def test_a_ridge_too_small_for_a_redundant_feature_is_raised():
    birds = datasets.penguins()
    X = 1e4 * np.column_stack([birds.X, birds.X[:, 0] + birds.X[:, 1]])
    states = list(gmm.steps(X, gmm.m_step(X, np.eye(3)[birds.y], ridge=1e-6), ridge=1e-6))
    assert np.diff([state.objective for state in states]).min() > -1e-3
    assert states[-1].converged and states[-1].collapsed and (states[-1].ridge > 1e-6).all()


def test_a_tables_columns_are_matched_by_name():
    table = pytest.importorskip("pandas").DataFrame(datasets.faithful().X, columns=["a", "b"])
    swapped, model = table[["b", "a"]], gmm.fit(table, 2, rng=0)
    assert_allclose(model.log_density(swapped), model.log_density(table.to_numpy()))
    assert gmm.fit(swapped, 2, init=model).log_likelihood == pytest.approx(model.log_likelihood)
    assert len(repr(model)) < 600


def test_near_twins_are_not_given_up_on():
    X = datasets.faithful().X
    one = estimation.gaussian_mle(X)
    twins = Mixture([0.5, 0.5], one.mean + np.array([[0, 0], [0.01, 0]]), [one.covariance] * 2)
    assert gmm.fit(X, 2, init=twins).log_likelihood == pytest.approx(-1130.26396, abs=1e-4)


@pytest.mark.parametrize("shape", gmm.SHAPES)
def test_features_that_are_all_rounding_or_span_many_magnitudes(shape):
    rng, z = np.random.default_rng(0), np.arange(60) % 2
    for X in 1e15 + 4 * z[:, None], np.column_stack([9 * z, 10 ** rng.uniform(-250, 0, 60)]):
        model = gmm.fit(X, 2, shape, rng=0)
        assert np.isfinite(model.log_likelihood) and model.ridge.all()
