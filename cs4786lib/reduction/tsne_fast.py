"""t-SNE's gradient and cost for thousands of points, with no n×n matrix.

`tsne.gradient` is the definition, and this file only computes it faster. With
wᵢⱼ = 1 / (1 + ‖yᵢ − yⱼ‖²) and Z = Σ wᵢⱼ over all pairs i ≠ j, the gradient splits in two:

    ∂KL/∂yᵢ = 4 (Σⱼ pᵢⱼ wᵢⱼ (yᵢ − yⱼ)  −  Σⱼ wᵢⱼ² (yᵢ − yⱼ) / Z).

The first sum, the attraction, needs only the pairs that are neighbors in the data. The second, the
repulsion, needs every pair but not P, so on a crowded map it can be read off a grid.
"""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from cs4786lib.numerics import repulsion_grid
from cs4786lib.numerics.compiled import IntVector, Matrix, Vector, compiled
from cs4786lib.numerics.inputs import Floats


def each_pair_once(P: sparse.csr_array) -> sparse.csr_array:
    """Keep the entries of the symmetric `P` above its diagonal: half the work for `attraction`."""
    pairs = sparse.triu(P, k=1, format="csr")
    pairs.indices, pairs.indptr = pairs.indices.astype(np.intp), pairs.indptr.astype(np.intp)
    return pairs


def attraction(pairs: sparse.csr_array, Y: Floats) -> Floats:
    """Return Σⱼ pᵢⱼ wᵢⱼ (yᵢ − yⱼ), of shape (n, k), where `pairs` is ``each_pair_once(P)``.

    >>> attraction(sparse.csr_array([[0, 0.5], [0, 0]]), np.array([[0.0], [1.0]])).ravel()
    array([-0.25,  0.25])
    """
    if pairs.shape != (len(Y), len(Y)):
        raise ValueError(f"pairs has shape {pairs.shape}, but Y has {len(Y)} rows.")
    return _attraction(pairs.indptr, pairs.indices, pairs.data, Y.T).T


@compiled
def _attraction(starts: IntVector, partners: IntVector, P: Vector, axes: Matrix) -> Floats:
    """Point i's pairs are numbered from ``starts[i]`` up to ``starts[i + 1]``. `axes` is Yᵀ."""
    k, n = axes.shape
    pull, squares = np.zeros((k, n)), np.empty(n)
    for i in range(n):
        near, p = partners[starts[i] : starts[i + 1]], P[starts[i] : starts[i + 1]]
        squares[: len(near)] = 0
        for c in range(k):
            for m, j in enumerate(near):
                squares[m] += (axes[c, i] - axes[c, j]) ** 2
        for c in range(k):
            total = 0.0
            for m, j in enumerate(near):
                force = p[m] / (1 + squares[m]) * (axes[c, i] - axes[c, j])
                total += force
                pull[c, j] -= force
            pull[c, i] += total
    return pull


def repulsion(Y: Floats) -> tuple[Floats, float]:
    """Return Σⱼ wᵢⱼ² (yᵢ − yⱼ), of shape (n, k), and Z, from every pair.

    >>> push, Z = repulsion(np.array([[-0.5], [0.5]]))
    >>> push.ravel(), Z
    (array([-0.25,  0.25]), 1.0)
    """
    push, Z = _repulsion(Y.T)
    return push.T, Z


@compiled
def _repulsion(axes: Matrix) -> tuple[Floats, float]:
    """Visit each pair j < i once, and push both its ends. `axes` is Yᵀ."""
    k, n = axes.shape
    push, squares, w, Z = np.zeros((k, n)), np.zeros(n), np.empty(n), 0.0
    for i in range(n):
        for c in range(k):
            for j in range(i):
                squares[j] += (axes[c, i] - axes[c, j]) ** 2
        for j in range(i):
            w[j], squares[j] = 1 / (1 + squares[j]), 0
            Z += 2 * w[j]
        for c in range(k):
            total = 0.0
            for j in range(i):
                force = w[j] ** 2 * (axes[c, i] - axes[c, j])
                total += force
                push[c, j] -= force
            push[c, i] += total
    return push, Z


def gradient(pairs: sparse.csr_array, Y: Floats, exaggeration: float = 1.0) -> Floats:
    """Return `tsne.gradient` at the (n, k) `Y`, where `pairs` is ``each_pair_once(P)``."""
    push, Z = repulsion_grid.repulsion(Y) if repulsion_grid.is_crowded(Y) else repulsion(Y)
    return 4 * (exaggeration * attraction(pairs, Y) - push / Z)


def kl(P: sparse.csr_array, Y: Floats) -> float:
    """Return KL(P‖Q) = Σ pᵢⱼ log(pᵢⱼ / wᵢⱼ) + log Z, exactly, for a sparse `P` that sums to 1.

    >>> kl(sparse.csr_array([[0, 0.5], [0.5, 0]]), np.array([[0.0], [1.0]]))
    0.0
    """
    pairs, (_, Z) = P.tocoo(), repulsion(Y)
    squares = sum((column[pairs.row] - column[pairs.col]) ** 2 for column in Y.T)
    return float(xlogy(pairs.data, pairs.data * (1 + squares)).sum() + np.log(Z))
