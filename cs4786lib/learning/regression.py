"""Linear regression: predicting a number as ŷ = wᵀx + b.

Least squares, with a ridge `penalty` λ and a weight cᵢ for each point, minimizes

    Σᵢ cᵢ ½(yᵢ − wᵀxᵢ − b)² + λ‖w‖²/2.

The best b puts the fit through the mean point. With X and y centered there, and each row scaled
by √cᵢ, the gradient in w vanishes when (XᵀX + λI)w = Xᵀy: the normal equations. This w is also
the most probable one under Gaussian noise of variance σ² and a Gaussian prior of variance σ²/λ.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from cs4786lib.learning import losses
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Floats, as_points, as_positive, as_vector, as_weights
from cs4786lib.numerics.scaling import center_weighted

EPSILON = np.finfo(float).eps


@frozen
class Linear:
    """The function x ↦ wᵀx + b, with (d,) `weights` w and the `bias` b."""

    weights: Floats
    bias: float

    def predict(self, X: ArrayLike) -> Floats:
        """Return the (m,) predictions for (m, d) points."""
        return as_points(X, columns=len(self.weights)) @ self.weights + self.bias


def objective(
    model: Linear,
    X: ArrayLike,
    y: ArrayLike,
    penalty: float = 0,
    *,
    weights: ArrayLike | None = None,
) -> float:
    """Return what `fit` minimizes: the summed squared loss, plus λ‖w‖²/2.

    >>> objective(Linear(np.array([2.0]), 0), [[1], [2]], [2, 1], penalty=1)
    6.5
    """
    each = losses.squared(y, model.predict(X))
    penalty = as_positive(penalty, "penalty", or_zero=True)
    return float(as_weights(weights, len(each)) @ each + penalty * (model.weights**2).sum() / 2)


def _solve(A: Floats, penalty: float, b: Floats) -> Floats | None:
    """(A + λI)⁻¹b by Cholesky, or None if that would keep under about 8 digits. Overwrites A."""
    A.flat[:: len(A) + 1] += penalty
    if not A.diagonal().all():
        return None
    scale = A.diagonal() ** -0.5  # so that the verdict does not depend on the features' units
    A *= scale
    A *= scale[:, None]
    norm = np.abs(A).sum(axis=0).max()
    factor, failed = lapack.dpotrf(A.T, lower=True, overwrite_a=True, clean=False)
    if failed or lapack.dpocon(factor, norm, uplo="L")[0] < 1e-8:
        return None
    return scale * lapack.dpotrs(factor, scale * b, lower=True)[0]


def from_normal_equations(X: Floats, y: Floats, penalty: float) -> Floats | None:
    """Solve (XᵀX + λI)w = Xᵀy. Return None if the matrix is singular, or too nearly so to trust.

    With more features than points, the same w is Xᵀ(XXᵀ + λI)⁻¹y, whose matrix is smaller.

    >>> from_normal_equations(np.array([[1.0], [2.0], [3.0]]), np.array([1.0, 3.0, 2.0]), 1)
    array([0.86666667])
    """
    n, d = X.shape
    if d <= n:
        return _solve(X.T @ X, penalty, X.T @ y)
    mixture = _solve(X @ X.T, penalty, y)
    return None if mixture is None else X.T @ mixture


def from_svd(X: Floats, y: Floats, penalty: float, rounding: ArrayLike = 0) -> Floats:
    """Return the same w without squaring X. If many fit equally well, return the shortest.

    The penalty is d more points, the rows of √λ·I, whose targets are zero. Then X = USVᵀ gives
    w = VS⁻¹Uᵀy, without the directions whose spread is only rounding error. `rounding` is the
    error that each column's entries already carry.

    >>> from_svd(np.array([[1.0, 1.0], [2.0, 2.0]]), np.array([4.0, 8.0]), 0)
    array([2., 2.])
    """
    n, d = X.shape
    if penalty and d > n:  # w is a mixture of the rows, so work in a basis of those
        basis, coordinates = np.linalg.qr(X.T)
        return basis @ from_svd(coordinates.T, y, penalty)
    if penalty:
        X, y = np.vstack([X, np.sqrt(penalty) * np.eye(d)]), np.append(y, np.zeros(d))
    if len(X) > d:  # turning X and y alike changes no error, and can leave only d rows to fit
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


def fit(
    X: ArrayLike, y: ArrayLike, penalty: float = 0, *, weights: ArrayLike | None = None
) -> Linear:
    """Fit (n, d) points `X` to (n,) targets `y` by least squares. The bias is not penalized.

    A point with weight 2 in the (n,) `weights` counts as two copies of it. If several w fit
    equally well, as with repeated or constant features, the result is the shortest.

    >>> line = fit([[0], [1], [2]], [1, 3, 5])
    >>> line.weights.round(9), round(line.bias, 9), line.predict([[10]]).round(9)
    (array([2.]), 1.0, array([21.]))
    """
    X = as_points(X)
    y, c = as_vector(y, "y", len(X)), as_weights(weights, len(X))
    penalty = as_positive(penalty, "penalty", or_zero=True)
    (X, x_mean), (y, y_mean) = center_weighted(X, c), center_weighted(y, c)
    if weights is not None:
        X *= np.sqrt(c)[:, None]
        y *= np.sqrt(c)
    w = from_normal_equations(X, y, penalty)
    if w is None:
        w = from_svd(X, y, penalty, rounding=EPSILON * np.abs(x_mean) * np.sqrt(c.mean()))
    return Linear(w, float(y_mean - x_mean @ w))


def least_absolute(X: ArrayLike, y: ArrayLike, *, weights: ArrayLike | None = None) -> Linear:
    """Minimize Σᵢ cᵢ|yᵢ − wᵀxᵢ − b|, which gives the most likely fit under Laplace noise.

    Since c|r| is the largest ur with |u| ≤ c, the problem turns into a linear program: maximize
    uᵀy subject to Xᵀu = 0, Σᵢuᵢ = 0 and |uᵢ| ≤ cᵢ. Its Lagrange multipliers are w and b.

    >>> least_absolute([[0], [1], [2], [3], [4]], [0, 1, 99, 3, 4]).weights.round(9)
    array([1.])
    """
    from scipy.optimize import linprog  # slow to import, and only this function needs it

    X = as_points(X)
    y, c = as_vector(y, "y", len(X)), as_weights(weights, len(X))
    X, y, c = X[c > 0], y[c > 0], c[c > 0] / c.max()
    # The solver's tolerances are absolute, so measure everything in typical deviations.
    table = np.column_stack([X, y])
    middle = np.median(table, axis=0)
    table -= middle
    units = np.array([np.median(v[v > 0]) if v.any() else 1.0 for v in np.abs(table.T)])
    table /= units
    result = linprog(
        -table[:, -1],
        A_eq=np.vstack([table[:, :-1].T, np.ones(len(y))]),
        b_eq=np.zeros(len(units)),
        bounds=np.column_stack([-c, c]),
        method="highs-ipm" if len(y) > 2000 else "highs-ds",
        options={"presolve": False},
    )
    if not result.success:
        raise ValueError(f"The linear program failed: {result.message} Rescale X and y.")
    multipliers = -result.eqlin.marginals * units[-1]
    w = multipliers[:-1] / units[:-1]
    return Linear(w, float(middle[-1] + multipliers[-1] - middle[:-1] @ w))
