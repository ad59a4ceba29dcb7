"""Euclidean distances between points, accurate however far from the origin they lie."""

import numpy as np
from scipy.spatial.distance import cdist

from cs4786lib.numerics.compiled import Matrix, Vector, compiled
from cs4786lib.numerics.inputs import Floats


def squared_distances(X: Floats, Y: Floats | None = None) -> Floats:
    """Return the (n, m) matrix of ‖xᵢ − yⱼ‖², for X of shape (n, d) and Y of shape (m, d).

    Y defaults to X. Equal points are at distance exactly 0.

    >>> squared_distances(np.array([[1e9], [1e9 + 1]]))
    array([[0., 1.],
           [1., 0.]])
    """
    Y = X if Y is None else Y
    if X.shape[1] <= 12 or min(len(X), len(Y)) <= 4:
        return cdist(X, Y, "sqeuclidean")

    # With many columns, ‖x‖² + ‖y‖² − 2x·y is far faster: it is one matrix product. It cancels
    # digits when x and y are much closer to each other than to the origin, so move the origin
    # into the data.
    origin = Y.mean(axis=0)
    A = X - origin
    B = A if Y is X else Y - origin
    return _from_dot_products(A @ B.T, np.vecdot(A, A), np.vecdot(B, B), X, Y)


@compiled
def _from_dot_products(D: Matrix, a: Vector, b: Vector, X: Matrix, Y: Matrix) -> Floats:
    """Overwrite the dot products `D`, given squared lengths. Where digits cancel, use X and Y."""
    for i in range(len(a)):
        doubtful = 0
        for j in range(len(b)):
            lengths = max(a[i], b[j]) + min(a[i], b[j])  # so that (j, i) rounds as (i, j) does
            D[i, j] = lengths - 2 * D[i, j]
            doubtful += D[i, j] < 1e-5 * lengths
        for j in range(len(b) if doubtful else 0):
            if D[i, j] < 1e-5 * (a[i] + b[j]):
                square = 0.0
                for c in range(X.shape[1]):
                    square += (X[i, c] - Y[j, c]) ** 2
                D[i, j] = square
    return D


def distances(X: Floats, Y: Floats | None = None) -> Floats:
    """Return the (n, m) matrix of ‖xᵢ − yⱼ‖. Y defaults to X.

    >>> distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0]]))
    array([[5.]])
    """
    D = squared_distances(X, Y)
    return np.sqrt(D, out=D)
