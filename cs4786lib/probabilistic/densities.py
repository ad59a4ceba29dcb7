"""Log densities: how probable an observation is under a member of a family.

Every function returns log p(x), a natural logarithm, since a product of many probabilities
underflows where the sum of their logarithms does not. An impossible observation gets −∞. For counts
p is a probability; for real numbers it is a density, which can exceed 1.

The families of single numbers broadcast, so ``log_poisson(counts[:, None], rates)`` is the (n, k)
table of each count under each rate.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, gammaln, xlog1py, xlogy

from cs4786lib.numerics.compiled import Matrix, compiled
from cs4786lib.numerics.inputs import (
    Floats,
    as_counts,
    as_floats,
    as_points,
    as_positives,
)
from cs4786lib.numerics.probability import as_distribution

LOG_2PI = float(np.log(2 * np.pi))


def log_poisson(counts: ArrayLike, rate: ArrayLike) -> Floats:
    """The chance of x events that come independently, λ on average: λˣ exp(−λ) / x!.

    >>> np.exp(log_poisson([0, 1, 2], 2)).round(4)
    array([0.1353, 0.2707, 0.2707])
    """
    x, rate = as_counts(counts, "counts"), as_positives(rate, "rate", or_zero=True)
    return xlogy(x, rate) - rate - gammaln(x + 1)


def log_normal(x: ArrayLike, mean: ArrayLike, variance: ArrayLike) -> Floats:
    """The Gaussian on a line, exp(−(x − μ)² / 2σ²) / √(2πσ²). It takes σ², not σ.

    >>> np.exp(log_normal([0, 1], 0, 1)).round(4)
    array([0.3989, 0.242 ])
    """
    deviation = as_floats(x, "x") - as_floats(mean, "mean")
    variance = as_positives(variance, "variance")
    return -0.5 * (deviation**2 / variance + np.log(variance) + LOG_2PI)


def log_student(x: ArrayLike, center: ArrayLike, scale: ArrayLike, freedom: ArrayLike) -> Floats:
    """Student's t, a bell with heavy tails: ∝ (1 + z²/ν)^(−(ν + 1)/2), z = (x − center) / scale.

    >>> (np.pi * np.exp(log_student([0, 1], 0, 1, freedom=1))).round(6)
    array([1. , 0.5])
    """
    scale, nu = as_positives(scale, "scale"), as_positives(freedom, "freedom")
    z = (as_floats(x, "x") - as_floats(center, "center")) / scale
    return -(nu + 1) / 2 * np.log1p(z**2 / nu) - betaln(0.5, nu / 2) - np.log(scale * np.sqrt(nu))


def log_beta(p: ArrayLike, a: ArrayLike, b: ArrayLike) -> Floats:
    """A density over the chance p of heads: pᵃ⁻¹ (1 − p)ᵇ⁻¹ / B(a, b).

    >>> np.exp(log_beta([0, 0.5, 1], 2, 1))
    array([0., 1., 2.])
    """
    p, a, b = as_floats(p, "p"), as_positives(a, "a"), as_positives(b, "b")
    inside = p.clip(0, 1)
    log_p = xlogy(a - 1, inside) + xlog1py(b - 1, -inside) - betaln(a, b)
    return np.where(p == inside, log_p, -np.inf)


def log_dirichlet(p: ArrayLike, alpha: ArrayLike) -> Floats:
    """A density over the (..., k) chances p of k categories: ∝ Πⱼ pⱼ^(αⱼ − 1).

    >>> float(np.exp(log_dirichlet([0.2, 0.3, 0.5], [1, 1, 1])).round(6))
    2.0
    """
    p, alpha = as_distribution(p, "p"), as_positives(alpha, "alpha")
    if alpha.shape != p.shape[-1:]:
        raise ValueError(f"alpha must have shape {p.shape[-1:]}, but has shape {alpha.shape}.")
    return xlogy(alpha - 1, p).sum(axis=-1) + gammaln(alpha.sum()) - gammaln(alpha).sum()


def cholesky(covariances: Floats, name: str = "covariance") -> Floats:
    """Return the lower triangular L with LLᵀ = Σ, for one (d, d) matrix or a (k, d, d) stack.

    L is a square root of Σ: if z is standard normal, then μ + Lz has covariance Σ.

    >>> cholesky(np.array([[4.0, 2.0], [2.0, 10.0]]))
    array([[2., 0.],
           [1., 3.]])
    """
    spreads = np.sqrt(np.abs(covariances.diagonal(0, -2, -1)))
    allowed = 1e-8 * spreads[..., :, None] * spreads[..., None, :]
    if (np.abs(covariances - covariances.swapaxes(-2, -1)) > allowed).any():
        raise ValueError(f"{name} must be symmetric, but differs from its transpose.")
    try:
        L = np.linalg.cholesky(covariances)
        # Lⱼⱼ is the spread left in feature j once the earlier ones are known. Less is rounding.
        if (L.diagonal(0, -2, -1) > 1e-7 * spreads).all():
            return L.astype(float, copy=False)
    except np.linalg.LinAlgError:
        pass
    raise ValueError(
        f"{name} must be positive definite, but has a direction with no variance. Drop constant "
        "or redundant features, or add a small ridge to the diagonal."
    )


def _squared_lengths(X: Floats, means: Floats, L: Floats) -> Floats:
    """(k, n): (xᵢ − μⱼ)ᵀΣⱼ⁻¹(xᵢ − μⱼ) = ‖Lⱼ⁻¹(xᵢ − μⱼ)‖², given the Cholesky factors."""
    columns = X.T.copy()  # each point is a column, as in the formula
    inverses = np.linalg.inv(L.mT).mT  # Lᵀ needs no pivoting, so units do not matter
    lengths = np.empty((len(means), len(X)))
    for j, mean in enumerate(means):
        z = inverses[j] @ (columns - mean[:, None])
        lengths[j] = np.einsum("fi,fi->i", z, z)
    return lengths


@compiled
def _squared_lengths_by_axis(X: Matrix, means: Matrix, precisions: Matrix) -> Floats:
    """(k, n): the same for independent features, with (k, d) precisions 1/σ²."""
    lengths = np.empty((len(means), len(X)))
    for i in range(len(X)):
        for j in range(len(means)):
            length = 0.0
            for f in range(X.shape[1]):
                length += precisions[j, f] * (X[i, f] - means[j, f]) ** 2
            lengths[j, i] = length
    return lengths


def _one_gaussian(X: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> tuple[Floats, ...]:
    """The checked points, and a stack of one mean and of one Cholesky factor."""
    X, mean, C = as_points(X), as_floats(mean, "mean"), as_floats(covariance, "covariance")
    d = X.shape[1]
    if mean.shape != (d,) or C.shape != (d, d):
        raise ValueError(
            f"X has {d} columns, so mean and covariance must have shapes {(d,)} and {(d, d)}, "
            f"but have {mean.shape} and {C.shape}."
        )
    return X, mean[None], cholesky(C)[None]


def _log_gaussians(X: Floats, means: Floats, L: Floats) -> Floats:
    log_determinants = 2 * np.log(L.diagonal(0, 1, 2)).sum(axis=1, keepdims=True)
    return -0.5 * (_squared_lengths(X, means, L) + (log_determinants + X.shape[1] * LOG_2PI))


def squared_mahalanobis(X: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> Floats:
    """Return (xᵢ − μ)ᵀΣ⁻¹(xᵢ − μ), (n,): each row's squared distance in standard deviations.

    >>> squared_mahalanobis([[6, 0], [0, 6]], [0, 0], [[4, 0], [0, 1]])
    array([ 9., 36.])
    """
    return _squared_lengths(*_one_gaussian(X, mean, covariance))[0]


def log_gaussian(X: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> Floats:
    """Return −½ [(xᵢ − μ)ᵀΣ⁻¹(xᵢ − μ) + log det Σ + d log 2π], (n,), for (n, d) points.

    >>> log_gaussian([[0, 0], [1, 1]], [0, 0], np.eye(2)).round(4)
    array([-1.8379, -2.8379])
    """
    return _log_gaussians(*_one_gaussian(X, mean, covariance))[0]


def log_gaussians(X: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> Floats:
    """Return the (n, k) table of each of the (n, d) points under each of k Gaussians.

    `means` is (k, d). `covariances` is (k, d, d), or (k, d) for the variances of independent
    features, which is d times less work.

    >>> log_gaussians([[0], [2]], [[0], [2]], [[1], [1]]).round(4)
    array([[-0.9189, -2.9189],
           [-2.9189, -0.9189]])
    """
    X, C = as_points(X), as_floats(covariances, "covariances")
    means = as_points(means, "means", columns=X.shape[1])
    k, d = means.shape
    if C.shape == (k, d, d):
        return _log_gaussians(X, means, cholesky(C, "covariances")).T
    if C.shape != (k, d):
        raise ValueError(f"covariances must have shape {(k, d, d)} or {(k, d)}, but has {C.shape}.")
    lengths = _squared_lengths_by_axis(X, means, 1 / as_positives(C, "each variance"))
    return -0.5 * (lengths.T + (np.log(C).sum(axis=1) + d * LOG_2PI))
