"""Kernel PCA: PCA on features φ(x) that are never computed.

PCA needs only the dot products of the points, and a kernel κ(x, z) = φ(x)·φ(z) supplies those.
Build the Gram matrix Kᵢⱼ = κ(xᵢ, xⱼ), center it, and take its top eigenpairs (λₘ, uₘ). Then

    component m of the training points is  √λₘ uₘ,
    component m of any point x is          Σᵢ uₘᵢ κ̃(x, xᵢ) / √λₘ,

where κ̃ is the kernel centered on the training points. When n is too large for an n×n matrix,
random Fourier features stand in for the Gaussian kernel's φ, and plain PCA does the rest.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.distances import squared_distances
from cs4786lib.numerics.eigen import top_eigenpairs
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.gram import double_center
from cs4786lib.numerics.inputs import (
    Floats,
    Names,
    Seed,
    as_count,
    as_floats,
    as_points,
    as_positive,
    column_names,
    limit_pairs,
)
from cs4786lib.numerics.scaling import center

Kernel: TypeAlias = Callable[[Floats, Floats], Floats]
"""A function from (m, d) and (n, d) points to the (m, n) matrix of κ(xᵢ, zⱼ)."""


def lift(X: ArrayLike) -> Floats:
    """Give each of the (n, d) points one more feature, its squared length: φ(x) = (x, ‖x‖²).

    >>> lift([[1, 2], [3, -1]])
    array([[ 1.,  2.,  5.],
           [ 3., -1., 10.]])
    """
    X = as_points(X)
    return np.column_stack([X, (X**2).sum(axis=1)])


def _two_sets(X: ArrayLike, Z: ArrayLike) -> tuple[Floats, Floats]:
    points = as_points(X)
    return points, as_points(Z, "Z", columns=points.shape[1], names=column_names(X))


def linear(X: ArrayLike, Z: ArrayLike) -> Floats:
    """The kernel κ(x, z) = x·z, with which kernel PCA is PCA.

    >>> linear([[1, 2]], [[3, -1]])
    array([[1.]])
    """
    X, Z = _two_sets(X, Z)
    return X @ Z.T


def polynomial(degree: int, offset: float = 1.0) -> Kernel:
    """Return κ(x, z) = (x·z + offset)^degree.

    Its features are the products of up to `degree` coordinates; with no offset, of exactly so many.

    >>> polynomial(3)([[1, 2]], [[3, -1]])
    array([[8.]])
    """
    degree, offset = as_count(degree, "degree"), as_positive(offset, "offset", or_zero=True)
    return partial(_polynomial, degree=degree, offset=offset)


def _polynomial(X: ArrayLike, Z: ArrayLike, degree: int, offset: float) -> Floats:
    base = linear(X, Z) + offset
    return math.prod([base] * (degree - 1), start=base)  # ** is slow on negative numbers


def rbf(sigma: float) -> Kernel:
    """Return the Gaussian kernel κ(x, z) = exp(−‖x − z‖² / 2σ²), of bandwidth σ.

    >>> rbf(2)([[0]], [[0], [3]]).round(4)
    array([[1.    , 0.3247]])
    """
    return partial(_rbf, sigma=as_positive(sigma, "sigma"))


def _rbf(X: ArrayLike, Z: ArrayLike, sigma: float) -> Floats:
    exponents = squared_distances(*_two_sets(X, Z))
    exponents *= -0.5 / max(sigma * sigma, 1e-200)
    return np.exp(exponents, out=exponents)


def median_distance(X: ArrayLike) -> float:
    """The median distance between distinct points: a first guess at `rbf`'s bandwidth.

    Above 1,000 distinct points, it is estimated from a fixed sample of that many.

    >>> median_distance([[0], [1], [5]])
    4.0
    """
    X = np.unique(as_points(X), axis=0)
    if len(X) < 2:
        raise ValueError("X needs at least 2 distinct points, but all its rows are the same.")
    sample = X[np.random.default_rng(0).permutation(len(X))[:1000]]
    return float(np.median(np.sqrt(squared_distances(sample)[np.triu_indices(len(sample), 1)])))


def gram(kernel: Kernel, X: Floats) -> Floats:
    """Return the (n, n) Gram matrix Kᵢⱼ = κ(xᵢ, xⱼ) of (n, d) points.

    >>> gram(linear, np.array([[1.0], [3.0]]))
    array([[1., 3.],
           [3., 9.]])
    """
    K = _evaluate(kernel, X, X)
    if np.abs(K[0] - K[:, 0]).max() > 1e-6 * np.abs(K[0]).max():
        raise ValueError("kernel must be symmetric, but κ(x, z) differs from κ(z, x).")
    return K


def _evaluate(kernel: Kernel, X: Floats, Z: Floats) -> Floats:
    """Return the (m, n) matrix of κ(xᵢ, zⱼ), having checked its shape and that it is finite."""
    if not callable(kernel):
        raise ValueError(f"kernel must be a function, such as rbf(1.0), but is {kernel!r}.")
    with np.errstate(over="ignore"):
        K = as_floats(kernel(X, Z), "kernel(X, Z)")
    if K.shape != (len(X), len(Z)):
        raise ValueError(
            f"kernel(X, Z) must have a number for each pair of rows, in shape {len(X), len(Z)}, "
            f"but has shape {K.shape}."
        )
    return K


def components(centered: Floats, k: int, noise: float = 0.0) -> tuple[Floats, Floats]:
    """Return the top eigenvalues λ, (k,), of a centered Gram matrix, and the embedding U√λ, (n, k).

    An eigenvalue within `noise` of zero is rounding error: it and its column come back as zeros.

    >>> components(np.array([[4.0, -4.0], [-4.0, 4.0]]), 1)[1].ravel()
    array([ 2., -2.])
    """
    values, U = top_eigenpairs(centered, k)
    noise = max(noise, 1e-14 * values[0])
    if values[-1] < -max(noise, 1e-6 * values[0]):
        raise ValueError(
            f"kernel is not valid: its centered Gram matrix has the eigenvalue {values[-1]:.3g}, "
            "which would be a negative variance. Use a positive semidefinite kernel, such as rbf."
        )
    values = np.where(values > noise, values, 0.0)
    return values, U * np.sqrt(values)


def center_new(K_new: Floats, column_means: Floats) -> Floats:
    """Center the (m, n) kernel between new and training points on the *training* points' mean.

    `column_means`, of shape (n,), are those of the training points' uncentered Gram matrix.

    >>> center_new(np.array([[0.0, 10.0]]), np.array([0.0, 2.0]))  # x = 5, trained on 0 and 2
    array([[-4.,  4.]])
    """
    shifted = K_new - column_means
    return shifted - shifted.mean(axis=1, keepdims=True)


@frozen
class KernelPCA:
    """A fitted subspace of feature space, described through the training points.

    Attributes
    ----------
    embedding : (n, k), the training points' components; each column's largest entry is positive
    eigenvalues : (k,), those of the centered Gram matrix, largest first
    trace : the sum of all n eigenvalues
    kernel : the function κ
    origin : (d,), subtracted from every point before κ sees it; zero unless κ is `linear`
    points : (n, d), the training points, less `origin`
    column_means : (n,), those of the uncentered Gram matrix
    names : those of the training columns, if they had any
    """

    embedding: Floats
    eigenvalues: Floats
    trace: float
    kernel: Kernel
    origin: Floats
    points: Floats
    column_means: Floats
    names: Names = None

    @property
    def variances(self) -> Floats:
        """(k,): the variance of each component, with divisor n − 1."""
        return self.eigenvalues / (len(self.points) - 1)

    @property
    def total_variance(self) -> float:
        """The variance in feature space, summed over all directions, with divisor n − 1."""
        return self.trace / (len(self.points) - 1)

    @property
    def shares(self) -> Floats:
        """(k,): each component's fraction of the variance in feature space."""
        return self.eigenvalues / (self.trace or 1.0)

    @property
    def coefficients(self) -> Floats:
        """(n, k): column m is α = u/√λ, and direction m is Σᵢ αᵢ φ̃(xᵢ). Zeros where λ is 0."""
        return self.embedding / np.where(self.eigenvalues > 0, self.eigenvalues, 1.0)

    def transform(self, X: ArrayLike) -> Floats:
        """Embed (m, d) points, giving (m, k). Each is compared with all n training points."""
        X = as_points(X, columns=len(self.origin), names=self.names) - self.origin
        batches = np.array_split(X, len(X) // 512 + 1)  # so that memory does not grow as m × n
        kernels = (_evaluate(self.kernel, batch, self.points) for batch in batches)
        alpha = self.coefficients
        return np.vstack([center_new(K, self.column_means) @ alpha for K in kernels])


def fit(X: ArrayLike, k: int, kernel: Kernel | None = None) -> KernelPCA:
    """Find the top k principal components of the (n, d) points `X` in a kernel's feature space.

    k may exceed d. The default kernel is ``rbf(median_distance(X))``. A kernel of your own must be
    positive semidefinite; only the k eigenvalues that are used get checked. n is at most 12,000.

    >>> model = fit([[0, 0], [1, 1], [2, 2]], k=2, kernel=linear)
    >>> model.transform([[0, 0]]).round(4) + 0
    array([[1.4142, 0.    ]])
    """
    names, X = column_names(X), as_points(X, min_rows=2)
    n, d = X.shape
    k = as_count(k, "k", high=n, why=f"X has {n} rows")
    limit_pairs(n, "Kernel PCA")
    kernel = rbf(median_distance(X)) if kernel is None else kernel
    # A shift changes nothing for the linear kernel, except that large dot products lose digits.
    points, origin = center(X) if kernel is linear else (X.copy(), np.zeros(d))

    K = gram(kernel, points)
    centered = double_center(K)
    noise = 1e-15 * n * np.abs(K.diagonal()).max()  # what rounding can add to an eigenvalue
    eigenvalues, embedding = components(centered, k, noise)
    if eigenvalues[0] <= 1e3 * noise and (X[0] != X).any():
        raise ValueError(
            "kernel cannot tell the points of X apart: centering leaves only rounding error. "
            "Use a smaller sigma, or standardize X if it lies far from the origin."
        )
    trace = float(centered.trace())
    return KernelPCA(embedding, eigenvalues, trace, kernel, origin, points, K.mean(axis=0), names)


def frequencies(d: int, m: int, sigma: float, rng: Seed = None) -> Floats:
    """Draw m frequencies ω from N(0, I/σ²), as the columns of a (d, m) matrix.

    For these, the mean of cos(ω·(x − z)) is the Gaussian kernel of bandwidth σ.

    >>> frequencies(3, 50, sigma=2.0, rng=0).shape
    (3, 50)
    """
    shape = as_count(m, "m"), as_count(d, "d")
    return np.random.default_rng(rng).standard_normal(shape).T / as_positive(sigma, "sigma")


def fourier_features(X: ArrayLike, omega: ArrayLike) -> Floats:
    """Return ψ(x) = (cos ω₁·x, sin ω₁·x, …, cos ωₘ·x, sin ωₘ·x) / √m for each row, as (n, 2m).

    With the (d, m) `omega` from `frequencies`, ψ(x)·ψ(z) estimates the Gaussian kernel without
    bias, and with a variance of at most 1/2m. Use the same `omega` for every point.

    >>> fourier_features([[0.0]], [[1.0]])
    array([[1., 0.]])
    """
    omega = as_points(omega, "omega")
    angles = as_points(X, columns=len(omega)) @ omega
    n, m = angles.shape
    waves = np.empty((n, 2 * m))
    waves[:, 0::2], waves[:, 1::2] = np.cos(angles), np.sin(angles)
    waves /= np.sqrt(m)
    return waves
