"""Telling the directions in which points vary from those that hold only rounding error."""

import numpy as np

from cs4786lib.numerics.eigen import top_eigenpairs
from cs4786lib.numerics.inputs import Floats

ROUNDING = 4 * np.finfo(float).eps
"""Differences below this fraction of a number's size may be nothing but rounding error."""

FAINT = 1e-6
"""A covariance squares the data, and a variance this far below the largest keeps only 10 digits."""


def varying_directions(centered: Floats, mean: Floats, units: Floats) -> tuple[Floats, Floats]:
    """Return the r eigenpairs of the covariance of centered / units that are not rounding error.

    `mean` is what was subtracted from the (n, d) points. The results are (r,) and (d, r).

    >>> varying_directions(np.array([[-1.0, 2.0], [1.0, -2.0]]), np.zeros(2), np.ones(2))[0]
    array([10.])
    """
    n, d = centered.shape
    if d < n:
        C = centered.T @ centered / (n - 1) / units / units[:, None]
        variances, directions = top_eigenpairs(C, d)
    if d >= n or variances[-1] < FAINT * variances[0]:
        scaled = centered / units
        triangle = np.linalg.qr(scaled, mode="r") if d < n else scaled  # the same s and V, smaller
        _, s, Vt = np.linalg.svd(triangle, full_matrices=False)
        variances, directions = s**2 / (n - 1), Vt.T
    solver_error = (ROUNDING * max(n, d)) ** 2 * variances[0]
    storage_error = (ROUNDING * mean / units) ** 2 @ directions**2  # large far from the origin
    varying = variances > solver_error + storage_error
    return variances[varying], directions[:, varying]
