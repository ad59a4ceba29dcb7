"""Means and covariances of softly assigned points: the sums in an M step.

R is an (n, k) table of weights, with a column for each group. A stack of k scatters has shape
(k, d, d), or (k, d) when only the diagonals are kept.
"""

import numpy as np

from cs4786lib.numerics.compiled import Matrix, compiled
from cs4786lib.numerics.inputs import Floats


def weighted_means(X: Floats, R: Floats) -> Floats:
    """Return μⱼ = Σᵢ Rᵢⱼ xᵢ / Σᵢ Rᵢⱼ, (k, d), for (n, d) points.

    Sums are taken relative to the point nearest zero, which keeps their digits far from the origin,
    and beside an outlier. A column of zeros gets that point.

    >>> weighted_means(np.array([[0.0], [4.0]]), np.array([[1.0], [3.0]]))
    array([[3.]])
    """
    sizes, origin = R.sum(axis=0), X[np.einsum("ij,ij->i", X, X).argmin()]
    return origin + R.T @ (X - origin) / np.where(sizes > 0, sizes, 1)[:, None]


def scatters(X: Floats, R: Floats, means: Floats) -> Floats:
    """Return Sⱼ = Σᵢ Rᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ for each of the (k, d) means, as (k, d, d).

    >>> scatters(np.array([[0.0], [4.0]]), np.array([[1.0], [3.0]]), np.array([[3.0]]))
    array([[[12.]]])
    """
    columns, S = X.T.copy(), []  # each point is a column, as in the formula
    for weights, mean in zip(R.T, means, strict=True):
        deviations = columns - mean[:, None]
        deviations *= np.sqrt(weights)
        S.append(deviations @ deviations.T)
    return np.array(S)


def diagonal_scatters(X: Floats, R: Floats, means: Floats) -> Floats:
    """Return only the (k, d) diagonals of `scatters`: Σᵢ Rᵢⱼ (xᵢ − μⱼ)², feature by feature.

    >>> diagonal_scatters(np.array([[0.0], [4.0]]), np.array([[1.0], [3.0]]), np.array([[3.0]]))
    array([[12.]])
    """
    if R.shape != (len(X), len(means)) or X.shape[1] != means.shape[1]:
        raise ValueError("X, R and means must have shapes (n, d), (n, k) and (k, d).")
    return _weighted_squares(X, R.T, means)


@compiled
def _weighted_squares(X: Matrix, weights: Matrix, means: Matrix) -> Floats:
    S = np.zeros(means.shape)
    for i in range(len(X)):
        for j in range(len(means)):
            weight = weights[j, i]
            if weight > 0:
                for f in range(X.shape[1]):
                    S[j, f] += weight * (X[i, f] - means[j, f]) ** 2
    return S
