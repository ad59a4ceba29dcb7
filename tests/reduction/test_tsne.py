import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform

from cs4786lib import datasets
from cs4786lib.numerics import repulsion_grid
from cs4786lib.numerics.derivatives import numerical_gradient
from cs4786lib.numerics.neighbors import nearest
from cs4786lib.numerics.scores import neighbor_recall
from cs4786lib.reduction import pca, tsne, tsne_fast

VARIANTS = {
    "t-sne": (tsne.student_q, tsne.gradient),
    "sne": (tsne.gaussian_q, tsne.sne_gradient),
    "row-normalized": (tsne.row_normalized_q, tsne.row_normalized_gradient),
}
DIGITS = datasets.digits().X
DUPLICATES = np.array([0.0] * 6 + [1, 2, 3, 4])[:, None]


def scattered(n, k=2, width=20, seed=0):
    """A centered map with ten clusters."""
    rng = np.random.default_rng(seed)
    Y = datasets.blobs(n, rng.normal(0, width, (10, k)), width / 8, rng).X
    return Y - Y.mean(axis=0)


def error(got, wanted):
    return np.linalg.norm(got - wanted) / np.linalg.norm(wanted)


@pytest.mark.parametrize(
    ("variant", "cost", "q01", "slope"),
    [
        ("t-sne", 0.221000, 0.231131, [0.146821, 0.047414]),
        ("row-normalized", 0.173248, 0.167719, [0.012992, 0.063091]),
    ],
)
def test_a_worked_example(variant, cost, q01, slope):
    P = tsne.joint(tsne.conditional(tsne.squares_to_others([[0], [1], [3], [7]]), 2))
    Y = np.array([[0.0, 0], [1, 0], [0, 2], [3, 3]])
    q, gradient = VARIANTS[variant]
    assert_allclose([tsne.kl(P, q(Y)), q(Y)[0, 1]], [cost, q01], atol=1e-6)
    assert_allclose(gradient(P, Y)[0], slope, atol=1e-6)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("k", [1, 2, 3])
def test_gradients_match_finite_differences(variant, k):
    q, gradient = VARIANTS[variant]
    P, Y = tsne.affinities(DIGITS[:12], 4), np.random.default_rng(k).normal(size=(12, k))
    assert q(Y).sum() == pytest.approx(1) and not q(Y).diagonal().any()
    assert_allclose(gradient(P, Y), numerical_gradient(lambda Y: tsne.kl(P, q(Y)), Y), atol=1e-8)
    assert_allclose(gradient(P, Y + 1e9), gradient(P, Y), atol=1e-6)


def test_the_fast_gradient_matches_finite_differences_of_the_fast_cost():
    P, Y = tsne.sparse_affinities(DIGITS[:70], 4), scattered(70, width=3)
    wanted = numerical_gradient(lambda Y: tsne_fast.kl(P, Y), Y)
    assert error(tsne_fast.gradient(tsne_fast.each_pair_once(P), Y), wanted) < 1e-4


def test_each_step_agrees_with_scikit_learn():
    peer = pytest.importorskip("sklearn.manifold._t_sne")
    X, Y = DIGITS[:80], scattered(80, width=3)
    squares = ((X[:, None] - X) ** 2).sum(axis=2)
    P = tsne.affinities(X, 12)
    assert_allclose(P, squareform(peer._joint_probabilities(squares, 12, 0)), atol=1e-7)
    cost, slope = peer._kl_divergence(Y.ravel(), squareform(P, checks=False), 1, 80, 2)
    assert tsne.kl(P, tsne.student_q(Y)) == pytest.approx(cost)
    assert_allclose(tsne.gradient(P, Y).ravel(), slope, atol=1e-12)


def test_the_map_is_as_good_as_scikit_learns():
    X = DIGITS[:300]
    theirs = pytest.importorskip("sklearn.manifold").TSNE(random_state=0).fit_transform(X)
    ours, P = tsne.fit(X, rng=0).embedding, tsne.affinities(X)
    assert tsne.kl(P, tsne.student_q(ours)) < 1.05 * tsne.kl(P, tsne.student_q(theirs))
    assert neighbor_recall(X, ours) > neighbor_recall(X, pca.fit(X, 2).transform(X)) + 0.2


@pytest.mark.parametrize("perplexity", [1, 1.5, 7, 38.9, 39])
@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_the_search_meets_its_target_in_any_units(perplexity, scale):
    X = np.random.default_rng(0).normal(size=(40, 3))
    X[0] += 1e4  # so far off that every one of its exponentials would underflow
    squares = tsne.squares_to_others(scale * X)
    rows = tsne.conditional(squares, tsne.find_sigmas(squares, perplexity))
    assert_allclose(rows.sum(axis=1), 1)
    assert_allclose(2 ** -(rows * np.log2(rows + 1e-300)).sum(axis=1), perplexity, rtol=1e-4)


def test_duplicates_share_their_probability():
    squares = tsne.squares_to_others(DUPLICATES)
    rows = tsne.conditional(squares, tsne.find_sigmas(squares, 3))
    assert_allclose(rows[0], [0] + [0.2] * 5 + [0] * 4, atol=1e-12)


@pytest.mark.parametrize("variant", VARIANTS)
def test_tiny_and_degenerate_inputs_give_sound_maps(variant):
    cases = (DUPLICATES, 3), (DIGITS[:2], 1), (DIGITS[:3], 1.5), (DIGITS[:10], 2), (np.eye(9), 4)
    for X, perplexity in *cases, (np.ones((8, 3)), 2):
        model = tsne.fit(X, perplexity=perplexity, variant=variant, rng=0)
        assert model.embedding.shape == (len(X), 2)
        assert -1e-12 < model.kl < 0.5


@pytest.mark.parametrize("seed", range(12))
def test_stiff_gaussian_springs_do_not_blow_up(seed):
    X = np.random.default_rng(seed).standard_cauchy((3 + seed % 2, 3))
    assert tsne.fit(X, 1 + seed % 3, perplexity=1.25, variant="sne", rng=seed).kl < 0.5


def test_many_duplicates_on_the_fast_path():
    Y = tsne.fit(np.repeat([[0.0], [5.0]], 120, axis=0), perplexity=10, rng=0).embedding
    gaps = np.linalg.norm(Y[:, None] - [Y[:120].mean(axis=0), Y[120:].mean(axis=0)], axis=2)
    assert_array_equal(gaps.argmin(axis=1), np.repeat([0, 1], 120))


def test_far_from_the_origin():
    X = np.random.default_rng(0).integers(0, 2**20, (250, 20)) / 2**20  # exact after the shift
    assert_allclose(tsne.affinities(X + 1e9), tsne.affinities(X), atol=1e-9)
    assert abs(tsne.sparse_affinities(X + 1e9) - tsne.sparse_affinities(X)).max() < 1e-9
    assert_allclose(tsne.start(X + 1e9, 2, rng=0), tsne.start(X, 2, rng=0), atol=1e-9)
    assert tsne.fit(X + 1e9, rng=0).kl == pytest.approx(tsne.fit(X, rng=0).kl, rel=0.05)


def test_sparse_affinities_are_the_dense_ones_when_nothing_is_left_out():
    X = DIGITS[:50]
    assert_allclose(tsne.sparse_affinities(X, 20).toarray(), tsne.affinities(X, 20), atol=1e-8)


@pytest.mark.parametrize(("n", "k"), [(5, 2), (64, 1), (65, 3), (300, 2)])
@pytest.mark.parametrize("width", [1e-12, 1, 30, 1e4])
def test_the_split_gives_the_plain_gradient_and_cost(n, k, width):
    P, Y = tsne.sparse_affinities(DIGITS[:n], 3), scattered(n, k, width)
    fast = tsne_fast.gradient(tsne_fast.each_pair_once(P), Y, 4)
    assert error(fast, tsne.gradient(P.toarray(), Y, 4)) < 1e-9
    assert tsne_fast.kl(P, Y) == pytest.approx(tsne.kl(P.toarray(), tsne.student_q(Y)))


@pytest.mark.parametrize("width", [1e-14, 1e-4, 0.3, 3, 25])
def test_the_grid_is_within_two_percent(width):
    Y = scattered(1000, width=width)
    W = tsne.student_weights(Y)
    push, Z = repulsion_grid.repulsion(Y)
    assert error(push, tsne.spring_gradient(W**2, Y)) < 0.02
    assert error(Z, W.sum()) < 0.002


def test_ten_thousand_points_take_far_less_than_n_squared_memory():
    cloud = datasets.blobs(10_000, 9 * np.eye(5), rng=0)
    tracemalloc.start()
    model = tsne.fit(cloud.X, perplexity=10, max_iter=90, rng=0)
    cost, (_, peak) = model.kl, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000**2  # bytes: an eighth of one n×n matrix
    assert (cloud.y[nearest(model.embedding, 1)[0][:, 0]] == cloud.y).mean() > 0.99
    assert 0 < cost < 6


@pytest.mark.parametrize(("variant", "n"), [*((v, 60) for v in VARIANTS), ("t-sne", 250)])
def test_every_state_owns_its_map_and_reports_its_cost(variant, n):
    X, options = DIGITS[:n], {"perplexity": 10, "variant": variant, "max_iter": 120, "rng": 3}
    P = tsne.affinities(X, 10) if n == 60 else tsne.sparse_affinities(X, 10).toarray()
    states = list(tsne.steps(X, **options))
    for step in 0, 1, 60, 120:
        Q = VARIANTS[variant][0](states[step].embedding)
        assert states[step].iterations == step
        assert states[step].kl == pytest.approx(tsne.kl(P, Q))
    assert states[-1].kl < states[0].kl / 2 and not states[-1].converged
    assert not np.shares_memory(states[0].embedding, states[1].embedding)
    assert_array_equal(tsne.fit(X, **options).embedding, states[-1].embedding)


def test_a_converged_map_has_no_gradient():
    X = DIGITS[:100]
    model = tsne.fit(X, max_iter=5000, rng=0)
    assert model.converged and model.iterations < 5000
    assert np.abs(tsne.gradient(tsne.affinities(X), model.embedding)).max() < 1e-6


def test_accepts_lists_integers_and_data_frames_and_changes_nothing():
    X = (16 * DIGITS[:20]).astype(int)
    floats = X.astype(float)
    expected = tsne.fit(floats, perplexity=5, max_iter=3, rng=0).embedding
    for same in X.tolist(), X.astype(np.uint8), pytest.importorskip("pandas").DataFrame(X):
        assert_allclose(tsne.fit(same, perplexity=5, max_iter=3, rng=0).embedding, expected)
    assert_array_equal(floats, X)


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (DUPLICATES, {"perplexity": 10}, "from 1 to 9, not 10"),
        (DIGITS[:300], {"perplexity": 300}, "from 1 to 299, not 300"),
        (DIGITS[:40], {"perplexity": 0.5}, "from 1 to 39, not 0.5"),
        (DIGITS[:40], {"k": 0}, "k must be a whole number"),
        (DIGITS[:40], {"variant": "umap"}, "variant must be one of"),
        (DIGITS[:40], {"init": "spectral"}, "init must be"),
        (DIGITS[:40], {"exaggeration": 0}, "exaggeration must be"),
        (DIGITS[:40], {"max_iter": -1}, "max_iter must be"),
        ([[1, 2], [3, np.nan]], {}, r"X\[1, 1\] is nan"),
        ([1, 2, 3], {}, "reshape"),
        ([[1, 2]], {}, "at least 2 rows"),
        (np.zeros((5001, 1)), {"variant": "sne"}, "at most 5,000 points"),
    ],
)
def test_bad_input_is_named(X, options, message):
    with pytest.raises(ValueError, match=message):
        tsne.fit(X, **options)


def test_bad_input_to_the_steps_is_named():
    for sigma in 0, [1, 2]:
        with pytest.raises(ValueError, match="sigma must be"):
            tsne.conditional(tsne.squares_to_others(DUPLICATES), sigma)
    with pytest.raises(ValueError, match="one shape"):
        tsne.kl(np.eye(2) / 2, [0.5, 0.5])


def test_a_map_of_ones_own_can_be_the_start():
    X, init = np.random.default_rng(0).normal(size=(2, 12, 2))
    first, second = tsne.steps(X, perplexity=3, init=init, max_iter=1)
    assert first.embedding == pytest.approx(init - init.mean(axis=0))
    assert second.kl < first.kl
    with pytest.raises(ValueError, match=r"^init needs a row for each of the 12 rows of X, but"):
        tsne.fit(X, perplexity=3, init=init[:5])
