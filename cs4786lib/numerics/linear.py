"""Linear systems and least squares, whatever the units, and when columns repeat one another."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from cs4786lib.numerics.inputs import Floats
from cs4786lib.numerics.threads import threads_for

EPSILON = np.finfo(float).eps


def _even(A: Floats) -> tuple[Floats, Floats]:
    """A copy of A in units that make its diagonal 1, and those units."""
    units = np.sqrt(np.where(A.diagonal() > 0, A.diagonal(), 1))
    return A / units / units[:, None], units


def solver(A: Floats) -> Callable[[Floats], Floats] | None:
    """Return b ↦ A⁻¹b for a positive definite A, or None if that would keep under 8 digits.

    >>> solver(np.diag([4.0, 1e-20]))(np.ones(2))
    array([2.5e-01, 1.0e+20])
    """
    A, units = _even(A)
    norm = np.abs(A).sum(axis=0).max()
    with threads_for(len(A)):
        factor, failed = lapack.dpotrf(A.T, lower=True, overwrite_a=True, clean=False)
        if failed or lapack.dpocon(factor, norm, uplo="L")[0] < 1e-8:
            return None
    return lambda b: lapack.dpotrs(factor, b / units, lower=True)[0] / units


def _damped(A: Floats) -> tuple[Floats, Floats]:
    A, units = _even(A)
    A.flat[:: len(A) + 1] += 1e-12
    return A, units


def solve_damped(A: Floats, b: Floats) -> Floats:
    """Solve Ax = b for a positive semidefinite A, whose diagonal is raised a hair in case of 0.

    >>> solve_damped(np.ones((2, 2)), np.ones(2)).round(3)
    array([0.5, 0.5])
    """
    A, units = _damped(A)
    return np.linalg.solve(A, b / units) / units


def inverse_root(A: Floats) -> Floats:
    """Return an S with SᵀAS = I, for A as in `solve_damped`.

    >>> inverse_root(np.array([[4.0]])).round(9)
    array([[0.5]])
    """
    A, units = _damped(A)
    lower = np.linalg.cholesky(A)
    with threads_for(len(A)):
        return lapack.dtrtri(lower.T)[0] / units[:, None]


def shortest_fit(X: Floats, y: Floats, penalty: float, rounding: ArrayLike = 0) -> Floats:
    """Minimize ‖y − Xw‖² + λ‖w‖² without squaring X. Of equally good w, return the shortest.

    The penalty is d more points, the rows of √λ·I, whose targets are zero. Then X = USVᵀ gives
    w = VS⁻¹Uᵀy, without the directions whose spread is only rounding error. `rounding` is the
    error that each column's entries already carry.

    >>> shortest_fit(np.array([[1.0, 1.0], [2.0, 2.0]]), np.array([4.0, 8.0]), 0)
    array([2., 2.])
    """
    n, d = X.shape
    if penalty and d > n:  # w is a mixture of the rows, so work in a basis of those
        basis, coordinates = np.linalg.qr(X.T)
        return basis @ shortest_fit(coordinates.T, y, penalty)
    if penalty:
        X, y = np.vstack([X, np.sqrt(penalty) * np.eye(d)]), np.append(y, np.zeros(d))
    if len(X) > d:  # turning X and y alike changes no error, and can leave only d rows to fit
        with threads_for(d):
            turned = lapack.dgeqrt(min(d, 16), np.column_stack([X, y]))[0]  # QR, with R on top
        X, y = np.triu(turned[:d, :d]), turned[:d, d]
    lengths = np.linalg.norm(X, axis=0)
    used, w = np.flatnonzero(lengths), np.zeros(d)
    used = used[np.argsort(-lengths[used])]  # QR, below, is accurate with its long rows first
    U, s, Vt = np.linalg.svd(X[:, used] / lengths[used], full_matrices=False)
    blur = np.sqrt(n) * np.broadcast_to(np.asarray(rounding), d)[used] / lengths[used]
    real = s > EPSILON * max(n, d) * s.max(initial=0) + np.abs(Vt) @ blur
    along = (y @ U)[real] / s[real]
    if real.sum() == len(used):
        w[used] = along @ Vt / lengths[used]
    else:  # the shortest w, in the features' own units, that goes this far along each direction
        Q, R = np.linalg.qr((Vt[real] * lengths[used]).T)
        w[used] = Q @ np.linalg.solve(R.T, along)
    return w
