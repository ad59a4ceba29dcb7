"""Spectral embedding and clustering: place a graph's nodes so that friends lie close together.

A is the symmetric matrix of edge weights, D holds the degrees dᵢ = Σⱼ Aᵢⱼ on its diagonal, and
L = D − A is the Laplacian. Give each node a position yᵢ, and

    minimize yᵀLy = ½ Σᵢⱼ Aᵢⱼ (yᵢ − yⱼ)²    (keep friends close)
    with Σᵢ dᵢ yᵢ = 0 and Σᵢ dᵢ yᵢ² = 1     (center, and spread).

The answer is y = D^(−½) u, where u is the eigenvector of D^(−½) L D^(−½) with the second smallest
eigenvalue. Later eigenvectors give more coordinates, and k-means on those gives clusters.

A may be dense or sparse, and a sparse one stays sparse. A self-loop counts once in the degree.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, diags_array

from cs4786lib.clustering import kmeans
from cs4786lib.numerics import graphs
from cs4786lib.numerics.eigen import fix_signs
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Matrix,
    Seed,
    as_adjacency,
    as_count,
    as_floats,
    as_labels,
    as_points,
    limit_pairs,
)
from cs4786lib.numerics.laplacian_eigen import bottom_eigenpairs
from cs4786lib.reduction import kernel_pca


@frozen
class Embedding:
    """Positions for a graph's nodes, without the trivial solution that puts them all in one place.

    Attributes
    ----------
    embedding : (n, m), with Ly = λDy for each column y, and YᵀDY = I (D is I if not normalized)
    eigenvalues : (m,), λ₂, λ₃, …, smallest first; c connected components make c − 1 of them 0
    """

    embedding: Floats
    eigenvalues: Floats


@frozen
class Clustering(Embedding):
    """An embedding in k − 1 dimensions, and the k clusters that k-means found in it.

    Attributes
    ----------
    labels : (n,), each node's cluster, numbered in order of first appearance
    """

    labels: Ints


def laplacian(A: ArrayLike | Matrix) -> Matrix:
    """Return L = D − A, for the (n, n) adjacency matrix `A`.

    >>> laplacian([[0, 2], [2, 0]])
    array([[ 2., -2.],
           [-2.,  2.]])
    """
    A = as_adjacency(A)
    degrees = A.sum(axis=1)
    return (np.diag(degrees) if isinstance(A, np.ndarray) else diags_array(degrees).tocsr()) - A


def normalize(L: Matrix, degrees: Floats) -> Matrix:
    """Return the normalized Laplacian D^(−½) L D^(−½), given L and the (n,) degrees.

    >>> normalize(laplacian([[0, 4], [4, 0]]), np.array([4.0, 4.0]))
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    # Dividing by a degree far below the rest would turn rounding error into a huge coordinate.
    isolated = np.flatnonzero(degrees <= 1e-12 * degrees.max())
    if len(isolated):
        others = f" (as are {len(isolated) - 1:,} more)" if len(isolated) > 1 else ""
        raise ValueError(
            f"Node {isolated[0]} of A is isolated{others}: its degree is {degrees[isolated[0]]:.3g}"
            f", and the largest is {degrees.max():.3g}. Remove it or give it an edge; for points, "
            "use a larger sigma or a neighbor graph."
        )
    scale = degrees**-0.5
    N = scale[:, None] * L * scale
    return N if isinstance(L, np.ndarray) else csr_array(N)


def _pieces(A: Matrix) -> Ints:
    """Label the connected components. A node joined to all the others saves the search."""
    if isinstance(A, np.ndarray) and A[0, 1:].all():
        return np.zeros(len(A), np.intp)
    return graphs.components(A)


def _contrasts(pieces: Ints, masses: Floats, m: int) -> Floats:
    """Return m centered, spread positions that are constant on each piece, and so stretch no edge.

    Lanczos iteration is poor at repeated eigenvalues, and these zeros are known without it.
    """
    roots = np.sqrt(np.bincount(pieces, masses))
    basis, _ = np.linalg.qr(np.column_stack([roots, np.eye(len(roots), m)]))
    return (basis[:, 1:] / roots[:, None])[pieces]


def embed(A: ArrayLike | Matrix, k: int, *, normalized: bool = True) -> Embedding:
    """Give each node of the (n, n) graph `A` k coordinates, from eigenvectors 2 to k + 1.

    With ``normalized=False`` every node weighs 1 and not dᵢ, which gives L's own eigenvectors.

    >>> path = [[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]]
    >>> embed(path, 1).embedding.ravel().round(4)
    array([ 0.5774,  0.2887, -0.2887, -0.5774])
    """
    A = as_adjacency(A)
    k = as_count(k, "k", high=A.shape[0] - 1, why=f"A has {A.shape[0]} nodes")
    degrees = A.sum(axis=1) if normalized else np.ones(A.shape[0])
    N = normalize(laplacian(A), degrees)

    # We want the bottom eigenvectors of N u = λu. The eigenvalue 0 comes once for each piece of
    # the graph, with u = √d on that piece, so those are written down and the solver skips them.
    # A connected graph has one piece, and then `zeros` is 0.
    pieces, roots = _pieces(A), np.sqrt(degrees)[:, None]
    zeros = min(k, int(pieces.max()))
    Y, eigenvalues = _contrasts(pieces, degrees, zeros), np.zeros(zeros)
    if zeros < k:
        null = (pieces[:, None] == np.arange(zeros + 1)) * roots
        values, U = bottom_eigenpairs(N, null / np.linalg.norm(null, axis=0), k - zeros)
        Y = np.hstack([Y, U / roots])  # y = D^(−½) u
        eigenvalues = np.concatenate([eigenvalues, values])
    return Embedding(fix_signs(Y), eigenvalues)


def fit(A: ArrayLike | Matrix, k: int, *, normalized: bool = True, rng: Seed = None) -> Clustering:
    """Split the (n, n) graph `A` into k clusters, by k-means on its embedding in k − 1 dimensions.

    This is Shi and Malik's method. It also keeps the constant eigenvector, which k-means ignores.

    >>> fit([[0, 9, 0, 0], [9, 0, 1, 0], [0, 1, 0, 9], [0, 0, 9, 0]], k=2, rng=0).labels
    array([0, 0, 1, 1])
    """
    A = as_adjacency(A)
    k = as_count(k, "k", low=2, high=A.shape[0], why=f"A has {A.shape[0]} nodes")
    result = embed(A, k - 1, normalized=normalized)
    if result.eigenvalues[-1] == 0 and (count := _pieces(A).max() + 1) > k:
        raise ValueError(
            f"A has {count} connected components, so every way of grouping them into "
            f"k = {k} clusters cuts no edge. Raise k, or join them with more edges."
        )
    found = kmeans.fit(result.embedding, k, rng=rng).labels
    _, first = np.unique(found, return_index=True)
    return Clustering(result.embedding, result.eigenvalues, first.argsort().argsort()[found])


def normalized_cut(A: ArrayLike | Matrix, labels: ArrayLike) -> float:
    """Return Σ cut(S) / vol(S) over the clusters S: the share of each one's edge ends that leave.

    >>> normalized_cut([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]], [0, 0, 1, 1])
    0.6666666666666666
    """
    A = as_adjacency(A)
    names, labels = as_labels(labels, "labels", A.shape[0])
    volumes = np.bincount(labels, A.sum(axis=1))
    if not volumes.all():
        raise ValueError(f"Cluster {names[volumes.argmin()]} has no edges: its nodes are isolated.")
    i, j, weights = graphs.edges(csr_array(A))
    crossing = weights * (labels[i] != labels[j])
    return float(crossing @ (1 / volumes[labels[i]] + 1 / volumes[labels[j]]))


def eigengap(eigenvalues: ArrayLike) -> int:
    """Suggest a number of clusters: the k ≥ 2 with the largest λₖ₊₁ − λₖ, given λ₂, λ₃, ….

    >>> eigengap([0.01, 0.03, 0.6, 0.7])
    3
    """
    values = as_floats(eigenvalues, "eigenvalues")
    if values.ndim != 1 or len(values) < 2 or (np.diff(values) < 0).any():
        raise ValueError(f"eigenvalues must list two or more, smallest first, but is {values}.")
    return int(np.diff(values).argmax()) + 2


def gaussian_graph(X: ArrayLike, sigma: float) -> Floats:
    """Join every two of the (n, d) points with weight exp(−‖xᵢ − xⱼ‖² / 2σ²). n is at most 12,000.

    >>> gaussian_graph([[0], [3]], sigma=2).round(4)
    array([[0.    , 0.3247],
           [0.3247, 0.    ]])
    """
    X = as_points(X)
    limit_pairs(len(X), "A Gaussian graph")
    A = kernel_pca.rbf(sigma)(X, X)
    np.fill_diagonal(A, 0)
    return A


def nearest_graph(X: ArrayLike, n_neighbors: int = 10) -> csr_array:
    """Join two of the (n, d) points, with weight 1, if either is among the other's nearest.

    >>> nearest_graph([[0], [0], [5]], 2).toarray()[0]
    array([0., 1., 1.])
    """
    A = graphs.neighbor_graph(X, n_neighbors)
    A.data[:] = 1
    return A
