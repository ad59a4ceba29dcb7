"""The least variance that a fitted Gaussian may have, its *ridge*.

A Gaussian that closes in on one point has an infinite likelihood, so every variance needs a floor.
The floor must lie far below each real group's variance. That of the whole data is no guide to it,
since one outlier, or one distant group, makes it as large as you like.

A stack of k covariances has shape (k, d, d), or (k, d) when only the diagonals are kept.
"""

import numpy as np

from cs4786lib.numerics.inputs import Floats
from cs4786lib.numerics.scaling import center

THINNEST = 1e-12
"""In a matrix, rounding loses a direction with less than this share of the features' variances."""


def local_spreads(X: Floats, share: float) -> Floats:
    """Return how wide each feature would be, (d,), if it were everywhere as crowded as in its most
    crowded `share`. Repeated values count once. A feature with no others gets its standard
    deviation.

    >>> local_spreads(np.array([[0.0], [1], [1], [2], [1e9]]), 0.25)
    array([9.])
    """
    ordered = np.sort(X.T)
    gaps = np.diff(ordered, append=ordered[:, -1:])
    sizes = np.maximum(np.abs(ordered), np.abs(ordered[:, [len(X) // 2]]))
    real = gaps > 1e-14 * sizes  # the other gaps are repeats, or rounding
    counts = np.maximum(real.sum(axis=1), 1)
    ranks = (share * counts).astype(int)
    small = np.sort(np.where(real, gaps, np.inf))[np.arange(len(gaps)), ranks]
    # Among evenly scattered values, the gap of rank r is about r/count of the mean gap.
    spreads, overall = small * counts * counts / (ranks + 1), center(X)[0].std(axis=0)
    return np.where(real.any(axis=1), np.maximum(spreads, 1e-50 * overall), overall)


def default_ridge(X: Floats) -> Floats:
    """Return 10⁻⁸ of each feature's variance, (d,), or of its squared local spread if that is less.

    A constant feature borrows the largest.

    >>> default_ridge(np.array([[0.0], [2.0]])), default_ridge(np.array([[0.0], [1.0], [1e9]]))
    (array([1.e-08]), array([1.6e-07]))
    """
    spreads = np.minimum(center(X)[0].std(axis=0), local_spreads(X, 0.01))
    return 1e-8 * np.where(spreads > 0, spreads, spreads.max() or 1.0) ** 2


def clears(covariances: Floats, ridge: Floats) -> bool:
    """Whether each covariance exceeds the (d,) or (k, d) variances `ridge` in every direction.

    >>> clears(np.array([[[1.0, 1.0], [1.0, 1.0]]]), np.array([0.1, 0.1]))
    False
    """
    if covariances.ndim == 2:
        return bool((covariances > ridge).all())
    try:
        np.linalg.cholesky(covariances - ridge[..., None] * np.eye(ridge.shape[-1]))
    except np.linalg.LinAlgError:
        return False
    return True


def floors(covariances: Floats, ridge: Floats) -> Floats:
    """Return the `ridge`, raised for any matrix that is too wide to hold so thin a direction."""
    if covariances.ndim == 2 or not ridge.any():
        return ridge
    return np.maximum(ridge, THINNEST * covariances.diagonal(0, 1, 2))


def top_up(covariances: Floats, ridge: Floats) -> Floats:
    """Raise each direction's variance to that of the (d,) `ridge`, where it falls short.

    Of all the covariances that are at least the ridge, this is the most likely one. So EM that
    tops up still never lowers the likelihood, which is not true if the ridge is simply added.

    >>> top_up(np.array([[[4.0, 0.0], [0.0, 0.0]]]), np.array([0.25, 0.25]))[0]
    array([[4.  , 0.  ],
           [0.  , 0.25]])
    """
    if covariances.ndim == 2:
        return np.maximum(covariances, ridge)
    if not ridge.any() or clears(covariances, least := floors(covariances, ridge)):
        return covariances
    units = np.sqrt(least[:, :, None]) * np.sqrt(least[:, None])  # these make the floor I
    variances, directions = np.linalg.eigh(covariances / units)
    missing = directions * np.sqrt((1 - variances).clip(min=0))[:, None]
    return covariances + units * (missing @ missing.swapaxes(1, 2))


def steady_ridge(X: Floats, covariances: Floats, ridge: Floats) -> Floats:
    """Return a ridge that a run of EM from these `covariances` can keep to.

    That is `ridge`, unless some feature is a combination of others. The likelihood then rests on
    the floor, and a floor far below the default would be so blurred by rounding that it could fall.
    """
    if covariances.ndim == 2 or not ridge.any():
        return ridge
    redundant = not clears(covariances, 1e-9 * covariances.diagonal(0, 1, 2))
    return np.maximum(ridge, 0.1 * default_ridge(X)) if redundant else ridge
