"""Gram matrices, which hold the dot product of every pair of points."""

import numpy as np

from cs4786lib.numerics.inputs import Floats


def double_center(K: Floats, out: Floats | None = None) -> Floats:
    """Return HKH, with H = I − 11ᵀ/n: the (n, n) `K` with every row and column summing to zero.

    If K holds the dot products of some points, then HKH holds those of the same points after
    their mean is subtracted. H is never built, so this takes time n² and not n³.
    With ``out=K`` the result overwrites K, which saves a second n×n matrix.

    >>> double_center(np.outer([1, 2, 3], [1, 2, 3]))
    array([[ 1.,  0., -1.],
           [ 0.,  0.,  0.],
           [-1.,  0.,  1.]])
    """
    centered = np.subtract(K, K.mean(axis=0), out=out)
    centered -= centered.mean(axis=1, keepdims=True)
    return centered
