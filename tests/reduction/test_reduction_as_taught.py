"""Each `fit` runs its lecture's steps, reads tables by name, and returns something portable."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist

from cs4786lib.reduction import cca, isomap, kernel_pca, mds, pca, random_projection, tsne
from tests.tracing import entered

X = np.random.default_rng(0).normal(size=(220, 3)) * [1, 2, 3]
D = cdist(X[:30], X[:30])
P_STEPS = "tsne_affinities.find_sigmas tsne_affinities.conditional tsne_affinities.joint"
FITS = {
    "pca.covariance pca.from_covariance": lambda: pca.fit(X, 2),
    "pca.from_gram": lambda: pca.fit(X.T, 2),
    "random_projection.sign_matrix": lambda: random_projection.fit(X, 2),
    "cca.whitener cca.cross_covariance cca.strongest_pairs": lambda: cca.fit(X, X**2, 2),
    "kernel_pca.gram gram.double_center kernel_pca.components": lambda: kernel_pca.fit(X, 2),
    "kernel_pca.linear": lambda: kernel_pca.fit(X, 2, kernel_pca.polynomial(2)),
    "mds.gram mds.steps mds.squared_loss mds.stress_and_gradient descent.step": lambda: mds.fit(
        D, 2
    ),
    "graphs.neighbor_graph isomap._dijkstra mds.classical": lambda: isomap.fit(X, 2),
    f"{P_STEPS} tsne.steps tsne.gradient": lambda: tsne.fit(X[:50], max_iter=3),
    f"{P_STEPS} tsne_fast.attraction tsne_fast.repulsion": lambda: tsne.fit(X, max_iter=3),
}


@pytest.mark.parametrize("steps", FITS)
def test_fit_enters_the_taught_steps(steps):
    assert set(steps.split()) <= entered(FITS[steps])


@pytest.mark.parametrize("steps", FITS)
def test_a_result_prints_briefly_and_can_be_pickled(steps):
    assert len(repr(pickle.loads(pickle.dumps(FITS[steps]())))) < 500


@pytest.mark.parametrize(
    "embed",
    [
        lambda old, new: pca.fit(old, 3).truncate(2).transform(new),
        lambda old, new: pca.reconstruction_error(pca.fit(old, 2), new),
        lambda old, new: random_projection.fit(old, 4, rng=0).transform(new),
        lambda old, new: cca.fit(old, old**2, 2).transform(new, new**2),
        lambda old, new: kernel_pca.fit(old, 2).transform(new),
        lambda old, new: kernel_pca.rbf(2)(old, new),
        lambda old, new: isomap.fit(old, 2).transform(new),
    ],
)
def test_columns_are_matched_by_name_or_refused(embed):
    table = pytest.importorskip("pandas").DataFrame(X, columns=list("abc"))
    assert_allclose(embed(table, table[list("cab")]), embed(X, X), atol=1e-9)
    with pytest.raises(ValueError, match="no column 'b'"):
        embed(table, table.rename(columns={"b": "z"}))


def test_a_faint_direction_keeps_its_digits():
    turn = np.linalg.qr(X[:3])[0]
    faint = X * [1, 1, 3e-5] @ turn
    expected = np.linalg.svd(faint - faint.mean(axis=0), compute_uv=False) ** 2 / 219
    assert_allclose(pca.fit(faint, 3).variances, expected, rtol=1e-10)


def test_steps_too_short_to_get_anywhere_have_not_converged():
    assert not mds.fit(D, 2, init=X[30:60, :2], rate=1e-10, max_iter=20).converged
    assert mds.fit(D, 2, rate=1 / 30).converged


def test_a_remote_point_does_not_change_sammons_weights():
    points = np.vstack([X[:30], [1e8, 0, 0]])
    wanted, drawn = pdist(points), pdist(points[:, :2])
    expected = ((drawn - wanted) ** 2 / wanted).sum() / wanted.sum()
    table = cdist(points, points)
    assert_allclose(mds.stress(table, points[:, :2], mds.sammon_loss(table)), expected, rtol=1e-9)


def test_a_starting_map_in_large_units_does_not_freeze_t_sne():
    usual = tsne.fit(X[:60], perplexity=10, rng=0).kl
    assert tsne.fit(X[:60], perplexity=10, init=1e7 * X[:60, 1:]).kl < 1.5 * usual
