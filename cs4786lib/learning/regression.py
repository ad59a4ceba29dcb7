"""Linear regression: predicting a number as ŷ = wᵀx + b.

Least squares, with a ridge `penalty` λ and a weight cᵢ for each point, minimizes

    Σᵢ cᵢ ½(yᵢ − wᵀxᵢ − b)² + λ‖w‖²/2.

The best b puts the fit through the mean point. With X and y centered there, and each row scaled
by √cᵢ, the gradient in w vanishes when (XᵀX + λI)w = Xᵀy: the normal equations. This w is also
the most probable one under Gaussian noise of variance σ² and a Gaussian prior of variance σ²/λ.
"""

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Names,
    as_points,
    as_positive,
    as_vector,
    as_weights,
    column_names,
)
from cs4786lib.numerics.linear import EPSILON, shortest_fit, solver
from cs4786lib.numerics.scaling import center_weighted, usual_sizes


@frozen
class Linear:
    """The function x ↦ wᵀx + b, with (d,) `weights` w and the `bias` b.

    `names` are those of the training columns, if they had any.
    """

    weights: Floats
    bias: float
    names: Names = None

    def predict(self, X: ArrayLike) -> Floats:
        """Return the (m,) predictions for (m, d) points."""
        X = as_points(X, columns=len(self.weights), names=self.names)
        return X @ self.weights + self.bias


def from_normal_equations(X: Floats, y: Floats, penalty: float) -> Floats | None:
    """Solve (XᵀX + λI)w = Xᵀy. Return None if the matrix is singular, or too nearly so to trust.

    With more features than points, the same w is Xᵀ(XXᵀ + λI)⁻¹y, whose matrix is smaller.
    Squaring X loses digits. Solving again, for what the first answer leaves over, wins them back.

    >>> from_normal_equations(np.array([[1.0], [2.0], [3.0]]), np.array([1.0, 3.0, 2.0]), 1)
    array([0.86666667])
    """
    n, d = X.shape
    solve = solver((X.T @ X if d <= n else X @ X.T) + penalty * np.eye(min(n, d)))
    if solve is None:
        return None
    if d <= n:
        w = solve(X.T @ y)
        return w + solve(X.T @ (y - X @ w) - penalty * w)
    mixture = solve(y)
    return X.T @ (mixture + solve(y - X @ (X.T @ mixture) - penalty * mixture))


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
    names, X = column_names(X), as_points(X)
    y, c = as_vector(y, "y", len(X)), as_weights(weights, len(X))
    penalty = as_positive(penalty, "penalty", or_zero=True)
    (X, x_mean), (y, y_mean) = center_weighted(X, c), center_weighted(y, c)
    if weights is not None:
        X *= np.sqrt(c)[:, None]
        y *= np.sqrt(c)
    w = from_normal_equations(X, y, penalty)
    if w is None:
        w = shortest_fit(X, y, penalty, rounding=EPSILON * np.abs(x_mean) * np.sqrt(c.mean()))
    return Linear(w, float(y_mean - x_mean @ w), names)


def least_absolute(X: ArrayLike, y: ArrayLike, *, weights: ArrayLike | None = None) -> Linear:
    """Minimize Σᵢ cᵢ|yᵢ − wᵀxᵢ − b|, which gives the most likely fit under Laplace noise.

    Since c|r| is the largest ur with |u| ≤ c, the problem turns into a linear program: maximize
    uᵀy subject to Xᵀu = 0, Σᵢuᵢ = 0 and |uᵢ| ≤ cᵢ. Its Lagrange multipliers are w and b.

    >>> least_absolute([[0], [1], [2], [3], [4]], [0, 1, 99, 3, 4]).weights.round(9)
    array([1.])
    """
    from scipy.optimize import linprog  # slow to import, and only this function needs it

    names, X = column_names(X), as_points(X)
    y, c = as_vector(y, "y", len(X)), as_weights(weights, len(X))
    X, y, c = X[c > 0], y[c > 0], c[c > 0] / c.max()
    # The solver's tolerances are absolute, so measure everything in typical deviations.
    table = np.column_stack([X, y])
    middle = np.median(table, axis=0)
    table -= middle
    units = usual_sizes(table)
    units[units == 0] = 1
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
    return Linear(w, float(middle[-1] + multipliers[-1] - middle[:-1] @ w), names)
