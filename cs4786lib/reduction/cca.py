"""Canonical correlation analysis: the directions along which two views of the same things agree.

Row i of X (n×dx) and row i of Y (n×dy) describe the same thing. CCA finds weights a and b that
maximize the correlation of the scores zx = (X − μx)a and zy = (Y − μy)b,

    ρ = aᵀ Cxy b / √(aᵀ Cxx a · bᵀ Cyy b),

and then further pairs whose scores are uncorrelated with all earlier ones. Once each view is
whitened, so that its covariance is I, the denominator is 1 for unit vectors, and the pairs are
the singular vectors of the whitened views' cross-covariance.
"""

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.eigen import fix_signs
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Floats, Names, as_count, as_points, as_positive, column_names
from cs4786lib.numerics.rank import ROUNDING, varying_directions
from cs4786lib.numerics.scaling import center, standardize


@frozen
class CCA:
    """Fitted pairs of directions.

    Attributes
    ----------
    x_mean, y_mean : (dx,) and (dy,), the means of the training rows
    x_directions, y_directions : (dx, k) and (dy, k); column j holds the weights a and b of pair j,
        scaled so that their training scores have variance 1
    correlations : (k,), the correlation of each pair's training scores. Without a ridge the
        largest comes first. With one, the pairs come in the order of the penalized objective.
    x_names, y_names : those of the training columns, if they had any
    """

    x_mean: Floats
    y_mean: Floats
    x_directions: Floats
    y_directions: Floats
    correlations: Floats
    x_names: Names = None
    y_names: Names = None

    def transform(self, X: ArrayLike, Y: ArrayLike, *, names: str = "XY") -> tuple[Floats, Floats]:
        """Return the scores Zx = (X − μx)A and Zy = (Y − μy)B, with k columns each.

        Each view is mapped by itself, so X and Y need not have the same number of rows.
        Errors call the two views by their `names`.
        """
        X = as_points(X, names[0], columns=len(self.x_mean), names=self.x_names)
        Y = as_points(Y, names[1], columns=len(self.y_mean), names=self.y_names)
        return (X - self.x_mean) @ self.x_directions, (Y - self.y_mean) @ self.y_directions


def cross_covariance(centered_x: Floats, centered_y: Floats) -> Floats:
    """Return Cxy, (dx, dy): the covariance of each column of one centered view with the other's.

    >>> cross_covariance(np.array([[-1.0], [1.0]]), np.array([[-2.0, 3.0], [2.0, -3.0]]))
    array([[ 4., -6.]])
    """
    return centered_x.T @ centered_y / (len(centered_x) - 1)


def whitener(centered: Floats, ridge: float = 0.0, mean: Floats | float = 0.0) -> Floats:
    """Return a (d, r) matrix T with Tᵀ(C + γI)T = I, where C is the covariance of `centered`.

    T turns the points to their principal directions and divides each by √(λ + γ). The penalty γ
    is `ridge` times the features' average variance, trace(C)/d. Without a ridge the features are
    standardized first, which only turns the result. r is the rank of the points: a direction in
    which nothing varies cannot be stretched to variance 1, and is left out.

    Pass the `mean` that was subtracted, so that its rounding error is not taken for variation.

    >>> centered = np.array([[-3.0, -6.0], [0.0, 0.0], [3.0, 6.0]])
    >>> np.abs(centered @ whitener(centered)).ravel().round(12)
    array([1., 0., 1.])
    """
    n, d = centered.shape
    ridge, mean = as_positive(ridge, "ridge", or_zero=True), np.broadcast_to(mean, d)
    spreads = np.sqrt(np.einsum("ij,ij->j", centered, centered) / (n - 1))
    live = spreads > ROUNDING * np.abs(mean)
    if not live.any():
        return np.zeros((d, 0))
    # Without a ridge any units give the same scores, and equal spreads keep the most digits.
    units = np.ones(live.sum()) if ridge else spreads[live]
    columns = centered if live.all() else centered[:, live]
    variances, directions = varying_directions(columns, mean[live], units)
    gamma = ridge * np.mean(spreads**2)
    T = np.zeros((d, len(variances)))
    T[live] = directions / np.sqrt(variances + gamma) / units[:, None]
    return T


def strongest_pairs(cross: Floats, k: int) -> tuple[Floats, Floats, Floats]:
    """Return orthonormal U (dx, k) and V (dy, k) whose columns in turn maximize αᵀ·cross·β.

    They are singular vectors, and the third result, (k,), holds the maxima: the singular values.

    >>> strongest_pairs(np.array([[0.0, 0.9], [-0.2, 0.0]]), 2)[2]
    array([0.9, 0.2])
    """
    k = as_count(k, "k", high=min(cross.shape), why=f"the matrix has shape {cross.shape}")
    U, s, Vt = np.linalg.svd(cross, full_matrices=False)
    return U[:, :k], Vt[:k].T, s[:k]


def _as_views(X: ArrayLike, Y: ArrayLike, names: str = "XY") -> tuple[Floats, Floats]:
    X, Y = as_points(X, names[0], min_rows=2), as_points(Y, names[1], min_rows=2)
    if len(X) != len(Y):
        raise ValueError(
            f"{names[0]} has {len(X)} rows and {names[1]} has {len(Y)}. "
            "Row i of each must describe the same thing."
        )
    return X, Y


def _check_ranks(n: int, x_rank: int, y_rank: int, ridge: float) -> None:
    if not x_rank or not y_rank:
        raise ValueError(f"{'Y' if x_rank else 'X'} is constant, so nothing can correlate with it.")
    # Centered scores live in n − 1 dimensions, where two subspaces this large must intersect.
    if not ridge and (forced := x_rank + y_rank - (n - 1)) > 0:
        raise ValueError(
            f"{n} rows are too few for X of rank {x_rank} and Y of rank {y_rank}: {forced} of the "
            "correlations would be 1 whatever the data. Pass a ridge, such as ridge=0.1, or use "
            "more rows or fewer columns."
        )


def fit(X: ArrayLike, Y: ArrayLike, k: int, ridge: float = 0.0) -> CCA:
    """Find the k most correlated pairs of directions in the views X, (n, dx), and Y, (n, dy).

    Constant and redundant columns are allowed; k is at most the smaller of the views' ranks.
    A `ridge` adds that multiple of a view's average variance to each variance in it. This
    discourages directions that barely vary, and is required when the ranks add up to n or more.
    With a ridge the columns' units matter, and different pairs' scores may be correlated.

    >>> X = [[1, 50], [2, -70], [3, 10], [4, 90], [5, -30]]
    >>> model = fit(X, [[10], [8], [6], [4], [2]], k=1)
    >>> model.correlations.round(12), model.x_directions.ravel().round(3) + 0
    (array([1.]), array([0.632, 0.   ]))
    """
    names = column_names(X), column_names(Y)
    X, Y = _as_views(X, Y)
    (X, x_mean), (Y, y_mean) = center(X), center(Y)
    Tx, Ty = whitener(X, ridge, x_mean), whitener(Y, ridge, y_mean)
    ranks = Tx.shape[1], Ty.shape[1]
    _check_ranks(len(X), *ranks, ridge)
    k = as_count(k, "k", high=min(ranks), why=f"X has rank {ranks[0]} and Y has rank {ranks[1]}")

    M = cross_covariance(X @ Tx, Y @ Ty)  # TxᵀCxyTy
    U, V, covariances = strongest_pairs(M, k)
    A, B = Tx @ U, Ty @ V
    if ridge:  # it leaves the scores with variances below 1
        x_spreads, y_spreads = (X @ A).std(axis=0, ddof=1), (Y @ B).std(axis=0, ddof=1)
        A, B, covariances = A / x_spreads, B / y_spreads, covariances / x_spreads / y_spreads
    signs = np.sign((fix_signs(A) * A).sum(axis=0))  # a pair may only be flipped as a whole
    return CCA(x_mean, y_mean, A * signs, B * signs, covariances.clip(max=1), *names)


def paired_correlations(U: ArrayLike, V: ArrayLike) -> Floats:
    """Return the correlation of each column of U, (m, k), with the same column of V.

    On the scores of rows that a model has not seen, this is the honest measure of its pairs.
    A constant column counts as uncorrelated.

    >>> paired_correlations([[1, 1], [2, 2], [3, 3]], [[5, 9], [7, 6], [9, 3]])
    array([ 1., -1.])
    """
    U, V = _as_views(U, V, "UV")
    if U.shape != V.shape:
        raise ValueError(f"V must have {U.shape[1]} columns, as U does, but has {V.shape[1]}.")
    return ((standardize(U) * standardize(V)).sum(axis=0) / (len(U) - 1)).clip(-1, 1)
