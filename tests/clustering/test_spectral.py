from itertools import product

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose
from scipy import sparse

from cs4786lib import datasets
from cs4786lib.clustering import spectral
from cs4786lib.numerics.scores import adjusted_rand
from tests.tracing import entered

FORMS = pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])


def path(n):
    return np.eye(n, k=1) + np.eye(n, k=-1)


def cycle(n):
    return path(n) + np.eye(n, k=n - 1) + np.eye(n, k=1 - n)


def weighted(n, seed, density=0.3):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.random((n, n)) * ((rng.random((n, n)) < density) + path(n)), 1)
    return upper + upper.T


def cube(dimensions):
    corners = np.array(list(product([0, 1], repeat=dimensions)))
    return 1.0 * (corners @ (1 - corners).T + (1 - corners) @ corners.T == 1)


def test_a_triangle_with_a_tail():
    A = path(5)
    A[0, 2] = A[2, 0] = 1
    result = spectral.embed(A, 4)
    assert_allclose(result.eigenvalues, [0.345943, 1.297489, 1.5, 1.856568], atol=1e-6)
    y = [-0.280265, -0.280265, -0.086354, 0.391089, 0.597942]
    assert_allclose(result.embedding[:, 0], y, atol=1e-6)


def test_published_karate_values():
    club = datasets.karate()
    for normalized, value in (False, 0.4685252), (True, 0.1322723):
        result = spectral.embed(club.X, 1, normalized=normalized)
        assert result.eigenvalues[0] == pytest.approx(value, abs=1e-7)
        side = result.embedding[:, 0] * result.embedding[0, 0] < 0
        assert side.sum() == 19 and np.flatnonzero(side != club.y).tolist() == [2, 8]


GRAPHS = {
    "small": lambda: weighted(12, 0),
    "self-loops": lambda: weighted(12, 1) + np.diag(np.arange(12)),
    "tiny weights": lambda: 1e-30 * weighted(250, 2),
    "random": lambda: weighted(300, 3, 0.02),
    "cycle": lambda: cycle(260),
    "torus": lambda: np.kron(cycle(16), np.eye(16)) + np.kron(np.eye(16), cycle(16)),
    "cube": lambda: cube(9),
    "complete": lambda: 1 - np.eye(220),
    "bipartite": lambda: np.kron([[0, 1], [1, 0]], np.ones((110, 110))),
    "pieces": lambda: scipy.linalg.block_diag(cycle(100), cycle(100), weighted(60, 4), path(2)),
    "many pieces": lambda: np.kron(np.eye(120), path(2)),
    "nearly pieces": lambda: np.kron(np.eye(5), weighted(50, 5)) + 1e-18 * path(250),
    "lollipop": lambda: scipy.linalg.block_diag(1 - np.eye(150), np.zeros((100, 100))) + path(250),
}


@FORMS
@pytest.mark.parametrize("normalized", [True, False])
@pytest.mark.parametrize("name", GRAPHS)
def test_solves_the_generalized_eigenproblem(name, normalized, form):
    A, k = GRAPHS[name](), 7
    degrees = A.sum(axis=1)
    L, masses = np.diag(degrees) - A, degrees if normalized else np.ones(len(A))
    truth = scipy.linalg.eigvalsh(L, np.diag(masses))
    result = spectral.embed(form(A), k, normalized=normalized)
    Y = result.embedding
    assert_allclose(result.eigenvalues, truth[1 : k + 1], atol=1e-9 * truth[-1])
    residual = L @ Y - masses[:, None] * Y * result.eigenvalues
    assert abs(residual).max() < 1e-7 * degrees.max() * abs(Y).max()
    with_constant = np.column_stack([np.full(len(A), masses.sum() ** -0.5), Y])
    assert_allclose(with_constant.T * masses @ with_constant, np.eye(k + 1), atol=1e-7)


def test_agrees_with_scikit_learn():
    A, digits = weighted(40, 6), spectral.nearest_graph(datasets.digits().X)
    peer = pytest.importorskip("sklearn.manifold").spectral_embedding(A, n_components=3)
    assert_allclose(spectral.embed(A, 3).embedding, peer, atol=1e-8)
    cluster = pytest.importorskip("sklearn.cluster").spectral_clustering
    labels = cluster(digits, n_clusters=10, random_state=0)
    assert adjusted_rand(labels, spectral.fit(digits, 10, rng=0).labels) > 0.98


@FORMS
def test_the_second_eigenvalue_bounds_every_cut(form):
    A = weighted(7, 7)
    degrees, L = A.sum(axis=1), spectral.laplacian(form(A))
    floor = spectral.embed(form(A), 1).eigenvalues[0]
    for S in np.array(list(product([False, True], repeat=7)))[1:64]:
        y = np.where(S, 1 / degrees[S].sum(), -1 / degrees[~S].sum())
        cut = spectral.normalized_cut(form(A), S)
        assert cut == pytest.approx(y @ L @ y / (degrees @ y**2))
        assert cut >= floor


def test_football_conferences_and_their_number():
    season = datasets.football()
    assert spectral.eigengap(spectral.embed(season.X, 19).eigenvalues) == 11
    labels, member = spectral.fit(season.X, 11, rng=1).labels, season.y < 11
    assert adjusted_rand(season.y[member], labels[member]) == 1


@FORMS
def test_separate_pieces_are_the_clusters(form):
    A = scipy.linalg.block_diag(weighted(9, 8), 100 * path(2), cycle(5))
    assert spectral.fit(form(A), 3, rng=0).labels.tolist() == [0] * 9 + [1] * 2 + [2] * 5
    assert spectral.fit(form(path(4)), 4, rng=0).labels.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("shift", [0, 1e9])
def test_moons_with_duplicates_anywhere(shift):
    moons = datasets.moons(300, rng=0)
    X, y = np.vstack([moons.X, moons.X[:9]]) + shift, np.r_[moons.y, moons.y[:9]]
    for A in spectral.gaussian_graph(X, 0.08), spectral.nearest_graph(X):
        assert A[0, 300] == 1 and A[0, 0] == 0
        assert adjusted_rand(y, spectral.fit(A, 2, rng=0).labels) == 1


def test_fifty_thousand_nodes():
    A, groups = datasets.communities(50_000, 3, 4, 1, rng=0)
    assert adjusted_rand(groups, spectral.fit(A, 3, rng=0).labels) > 0.99
    line = sparse.eye_array(50_000, k=1) + sparse.eye_array(50_000, k=-1)
    expected = 1 - np.cos(np.pi * np.arange(1, 3) / 49_999)
    assert_allclose(spectral.embed(line, 2).eigenvalues, expected, rtol=1e-5)


def test_accepts_other_forms_and_changes_nothing():
    A = datasets.karate().X
    before, expected, stored = A.copy(), spectral.embed(A, 2).embedding, sparse.csr_array(A + 1)
    stored.data -= 1
    frame = pytest.importorskip("pandas").DataFrame(A)
    for same in A.tolist(), A > 0, frame, sparse.coo_matrix(A.astype(np.uint8)), stored:
        assert_allclose(spectral.embed(same, 2).embedding, expected, atol=1e-10)
    assert (before == A).all() and stored.nnz == 34**2


@FORMS
@pytest.mark.parametrize(
    ("A", "k", "message"),
    [
        (np.pad(path(3), (0, 1)), 2, "Node 3 of A is isolated"),
        (np.pad(path(3), (0, 1)) + 1e-40 * path(4), 2, "Node 3 of A is isolated"),
        (np.zeros((3, 3)), 2, "Node 0 of A is isolated .as are 2 more"),
        (np.kron(np.eye(3), path(2)), 2, "3 connected components"),
        (np.triu(path(3)), 2, r"symmetric, but A\[0, 1\] is 1"),
        (-path(3), 2, "zero or more"),
        (np.nan * path(3), 2, "is nan"),
        (np.ones((5, 2)), 2, "build a graph"),
        (path(3), 4, "from 2 to 3"),
    ],
)
def test_bad_input_is_named(A, k, message, form):
    with pytest.raises(ValueError, match=message):
        spectral.fit(form(A), k)


def test_other_refusals():
    for call, message in [
        (lambda: spectral.embed(path(3), 3), "from 1 to 2"),
        (lambda: spectral.eigengap([0.5, 0.1]), "smallest first"),
        (lambda: spectral.normalized_cut(np.pad(path(2), (0, 1)), list("aab")), "Cluster b"),
        (lambda: spectral.gaussian_graph(np.zeros((12_001, 1)), 1), "at most 12,000"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.parametrize("gap", [2, 4])
def test_a_graph_almost_in_pieces_keeps_its_later_eigenvectors_sharp(gap):
    X = np.random.default_rng(0).normal(0, 0.3, (600, 2)) + gap * (np.arange(600) % 4)[:, None]
    A = spectral.gaussian_graph(X, 0.5)
    result = spectral.embed(A, 12)
    Y, degrees = result.embedding, A.sum(axis=1, keepdims=True)
    assert_allclose(spectral.laplacian(A) @ Y / degrees, Y * result.eigenvalues, atol=1e-10)


@pytest.mark.parametrize(("size", "copies", "more"), [(3, 70, 12), (6, 70, 6), (10, 40, 12)])
def test_many_equal_components_repeat_their_eigenvalue(size, copies, more):
    A = np.kron(np.eye(copies), path(size))
    model = spectral.embed(A, copies - 1 + more, normalized=False)
    expected = np.repeat([0, 2 - 2 * np.cos(np.pi / size)], [copies - 1, more])
    assert_allclose(model.eigenvalues, expected, atol=1e-12)
    assert_allclose(model.embedding.T @ model.embedding, np.eye(len(expected)), atol=1e-12)


def test_very_unequal_degrees_do_not_stop_the_search():
    rng = np.random.default_rng(0)
    weights = 10 ** rng.uniform(-5, 0, 330)
    A = np.triu(rng.random((330, 330)) < 0.04, 1) * np.outer(weights, weights)
    A += A.T
    model = spectral.embed(sparse.csr_array(A), 2, normalized=False)
    assert_allclose(model.eigenvalues, np.linalg.eigvalsh(spectral.laplacian(A))[1:3], atol=1e-14)


def test_fit_runs_the_taught_steps():
    A = spectral.nearest_graph(np.random.default_rng(0).normal(size=(50, 2)))
    taught = {"spectral.embed", "spectral.laplacian", "spectral.normalize", "kmeans.fit"}
    assert taught <= entered(spectral.fit, A, 2, rng=0)


def test_a_similarity_matrix_in_single_precision():
    A = np.abs(np.corrcoef(np.random.default_rng(0).random((60, 50)), dtype=np.float32))
    roots = np.sqrt(A.sum(axis=1, dtype=float))
    expected = np.linalg.eigvalsh(np.eye(60) - A / roots / roots[:, None])[1:3]
    assert spectral.embed(A, 2).eigenvalues == pytest.approx(expected, abs=1e-5)
