"""Principal component analysis: the flat subspace that lies closest to the data.

Among all d×k matrices W with orthonormal columns, the one whose columns are the top k
eigenvectors of the covariance

    C = Σᵢ (xᵢ − μ)(xᵢ − μ)ᵀ / (n − 1)

gives the embedding yᵢ = Wᵀ(xᵢ − μ) the most variance. The same W gives the reconstruction
μ + W yᵢ the least squared error, because variance kept and error always add up to trace(C).
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.eigen import fix_signs, top_eigenpairs
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Floats, Names, as_count, as_points, column_names
from cs4786lib.numerics.rank import FAINT
from cs4786lib.numerics.scaling import center


@frozen
class PCA:
    """A fitted subspace.

    Attributes
    ----------
    mean : (d,), the mean μ of the training points
    directions : (d, k), orthonormal columns; each one's largest entry is positive
    variances : (k,), the variance along each direction (divisor n − 1), largest first
    total_variance : the sum of all d features' variances
    names : those of the training columns, if they had any
    """

    mean: Floats
    directions: Floats
    variances: Floats
    total_variance: float
    names: Names = None

    @property
    def shares(self) -> Floats:
        """(k,): each direction's fraction of the total variance; zeros if nothing varies."""
        return self.variances / (self.total_variance or 1.0)

    def transform(self, X: ArrayLike) -> Floats:
        """Embed (m, d) points as Y = (X − μ)W, of shape (m, k). μ is the *training* mean."""
        X = as_points(X, columns=len(self.mean), names=self.names)
        return (X - self.mean) @ self.directions

    def reconstruct(self, Y: ArrayLike) -> Floats:
        """Map an (m, k) embedding back to the points μ + YWᵀ, of shape (m, d)."""
        return self.mean + as_points(Y, "Y", columns=len(self.variances)) @ self.directions.T

    def truncate(self, k: int) -> "PCA":
        """Keep the first k directions. This equals fitting again with that k."""
        k = as_count(k, "k", high=len(self.variances), why="the directions that were fitted")
        return replace(self, directions=self.directions[:, :k], variances=self.variances[:k])


def covariance(X: ArrayLike, *, is_centered: bool = False) -> Floats:
    """Return the (d, d) covariance C of (n, d) points, with divisor n − 1.

    >>> covariance([[0, 0], [2, 1], [4, 2]])
    array([[4., 2.],
           [2., 1.]])
    """
    centered = np.asarray(X) if is_centered else center(as_points(X, min_rows=2))[0]
    return centered.T @ centered / (len(centered) - 1)


def from_covariance(centered: Floats, k: int) -> tuple[Floats, Floats]:
    """Return variances (k,) and directions (d, k) as the top eigenpairs of the d×d covariance.

    >>> from_covariance(np.array([[-1.0, 0.0], [1.0, 0.0]]), 1)[0]
    array([2.])
    """
    return top_eigenpairs(covariance(centered, is_centered=True), k)


def from_gram(centered: Floats, k: int) -> tuple[Floats, Floats]:
    """Return the same from the n×n matrix XXᵀ of centered points, the smaller one when n < d.

    If XXᵀu = λu, then XᵀX(Xᵀu) = λ(Xᵀu): the eigenvalues are shared, and Xᵀu is the direction.

    >>> from_gram(np.array([[-1.0, 0.0], [1.0, 0.0]]), 1)[0]
    array([2.])
    """
    variances, U = top_eigenpairs(centered @ centered.T / (len(centered) - 1), k)
    directions, _ = np.linalg.qr(centered.T @ U)  # scales the columns to length 1
    return variances, fix_signs(directions)


def from_svd(centered: Floats, k: int) -> tuple[Floats, Floats]:
    """Return the same from X = USVᵀ: the directions are V, and the variances s²/(n − 1).

    This is the slowest route and the most accurate, since it never squares the data.

    >>> from_svd(np.array([[-1.0, 0.0], [1.0, 0.0]]), 1)[0].round(12)
    array([2.])
    """
    _, s, Vt = np.linalg.svd(centered, full_matrices=False)
    return s[:k] ** 2 / (len(centered) - 1), fix_signs(Vt[:k].T)


def fit(X: ArrayLike, k: int) -> PCA:
    """Find the k directions along which the (n, d) points `X` spread most.

    >>> model = fit([[10, -2], [10, -1], [10, 1], [10, 2]], k=1)
    >>> model.directions.ravel().round(12) + 0
    array([0., 1.])
    >>> model.transform([[10, 5]])
    array([[5.]])
    """
    centered, mean = center(as_points(X, min_rows=2))
    n, d = centered.shape
    k = as_count(k, "k", high=min(n, d), why=f"X has {n} rows and {d} columns")
    variances, directions = from_covariance(centered, k) if d <= n else from_gram(centered, k)
    if variances[-1] < FAINT * variances[0]:  # squaring the data has cost too many digits
        variances, directions = from_svd(centered, k)
    total = float(np.linalg.norm(centered)) ** 2 / (n - 1)
    return PCA(mean, directions, variances, total, column_names(X))


def reconstruction_error(model: PCA, X: ArrayLike) -> float:
    """Return Σᵢ ‖xᵢ − x̂ᵢ‖² / (n − 1), where x̂ᵢ is xᵢ embedded and then reconstructed.

    On the training points this is the sum of the variances that `model` leaves out.

    >>> X = [[-2, 0], [2, 0], [0, -1], [0, 1]]
    >>> round(reconstruction_error(fit(X, 1), X), 4)
    0.6667
    """
    X = as_points(X, min_rows=2, names=model.names)
    residual = X - model.reconstruct(model.transform(X))
    return float((residual**2).sum()) / (len(X) - 1)
