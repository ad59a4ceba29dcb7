"""Multidimensional scaling: drawing a map from nothing but a table of distances.

*Classical* scaling turns the (n, n) distances D into dot products, B = −½ H D² H, and factors
those with eigenvectors. The general method places the points yᵢ so as to lower the *stress*

    J(Y) = Σ_{i<j} ℓ(Dᵢⱼ, dᵢⱼ),    dᵢⱼ = ‖yᵢ − yⱼ‖,

by gradient descent. The table D, the map's distance d and the loss ℓ can each be replaced. By
the chain rule, for the Euclidean d,

    ∇ᵢ J = Σ_{j≠i} ∂ℓ/∂dᵢⱼ · (yᵢ − yⱼ) / ‖yᵢ − yⱼ‖.

The unknowns are the places themselves, so a result has no `transform` for new points.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from cs4786lib.numerics.descent import descend
from cs4786lib.numerics.eigen import top_eigenpairs
from cs4786lib.numerics.gram import double_center
from cs4786lib.numerics.inputs import (
    Floats,
    as_choice,
    as_count,
    as_distances,
    as_points,
    as_positive,
)
from cs4786lib.numerics.runs import last

Loss: TypeAlias = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""Given arrays D and d, returns ℓ and ∂ℓ/∂d for each entry, as new arrays."""

Metric: TypeAlias = Literal["euclidean", "cityblock"]


@dataclass(frozen=True, eq=False)
class Classical:
    """A map made by classical scaling.

    Attributes
    ----------
    embedding : (n, k), centered; a column whose eigenvalue is not positive is all zeros
    eigenvalues : (k,), the largest of B, largest first
    """

    embedding: Floats
    eigenvalues: Floats


@dataclass(frozen=True, eq=False)
class MDS:
    """A map made by gradient descent.

    Attributes
    ----------
    embedding : (n, k), the place of each point
    stress : the stress of that embedding
    iterations : how many steps led to it
    converged : whether the stress had stopped falling
    """

    embedding: Floats
    stress: float
    iterations: int
    converged: bool


def gram(D: ArrayLike) -> Floats:
    """Return B = −½ H D² H, the (n, n) dot products of centered points with the distances `D`.

    Such points exist, in some number of dimensions, only if B has no negative eigenvalue.

    >>> gram([[0, 2], [2, 0]])
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    B = as_distances(D) ** 2
    B *= -0.5
    return double_center(B, out=B)


def classical(D: ArrayLike, k: int) -> Classical:
    """Embed the (n, n) distances `D` as Y = U√Λ, from the top k eigenpairs of `gram`.

    If D holds the Euclidean distances between some points, Y is their PCA embedding.

    >>> classical([[0, 1, 3], [1, 0, 2], [3, 2, 0]], k=1).embedding.ravel().round(3)
    array([-1.333, -0.333,  1.667])
    """
    B = gram(D)
    k = as_count(k, "k", high=len(B), why=f"there are {len(B)} points")
    values, vectors = top_eigenpairs(B, k)
    values = np.where(np.abs(values) > 1e-13 * values[0], values, 0)  # the rest is rounding error
    return Classical(vectors * np.sqrt(values.clip(min=0)), values)


def squared_loss(wanted: Floats, drawn: Floats) -> tuple[Floats, Floats]:
    """Return ℓ = ½(d − D)² and its slope, d − D.

    >>> squared_loss(np.array([2.0]), np.array([5.0]))
    (array([4.5]), array([3.]))
    """
    miss = drawn - wanted
    return 0.5 * miss * miss, miss


def sammon_loss(D: ArrayLike) -> Loss:
    """Return the loss ℓ = (d − D)² / (Z·D), where Z = Σ_{i<j} Dᵢⱼ. It favors short distances.

    Duplicates would get infinite weight, so the D in the divisor is never taken to be less than
    a thousandth of the mean distance.

    >>> sammon_loss([[0, 2], [2, 0]])(np.array([2.0]), np.array([5.0]))
    (array([2.25]), array([1.5]))
    """
    D = as_distances(D)
    total = D.sum() / 2 or 1.0
    floor = 1e-3 * total / (len(D) * (len(D) - 1) / 2)

    def loss(wanted: Floats, drawn: Floats) -> tuple[Floats, Floats]:
        miss = drawn - wanted
        slope = miss / wanted.clip(min=floor) * (2 / total)
        return 0.5 * miss * slope, slope

    return loss


def robust_loss(width: float) -> Loss:
    """Return the loss ℓ = √((d − D)² + width²) − width, a |d − D| with its corner rounded.

    Its slope lies between −1 and 1, so one wild distance pulls no harder than any other.

    >>> robust_loss(4)(np.array([2.0]), np.array([5.0]))
    (array([1.]), array([0.6]))
    """
    width = as_positive(width, "width")

    def loss(wanted: Floats, drawn: Floats) -> tuple[Floats, Floats]:
        miss = drawn - wanted
        rounded = np.sqrt(miss**2 + width**2)
        return miss**2 / (rounded + width), miss / rounded

    return loss


def _stress_and_gradient(D: Floats, Y: Floats, loss: Loss, metric: Metric) -> tuple[float, Floats]:
    """Visit each pair i < j once, in strips of rows that stay in the processor's cache."""
    as_choice(metric, "metric", ("euclidean", "cityblock"))
    n, k = Y.shape
    Y = Y - Y[0]  # only differences matter, and these keep their digits
    touching = 1e-13 * np.abs(Y).max()
    Y_and_ones = np.column_stack([Y, np.ones(n)])
    total, gradient, sums = 0.0, np.zeros((n, k)), np.zeros((n, k + 1))
    height = min(n, max(8, 32_000 // n))
    not_above_diagonal = np.tri(height, dtype=bool)
    for start in range(0, n, height):
        i, j = slice(start, start + height), slice(start, n)
        drawn = cdist(Y[i], Y[j], metric)
        with np.errstate(divide="ignore", invalid="ignore"):  # i = j is computed, then dropped
            cost, slope = loss(D[i, j], drawn)
        m = len(drawn)
        cost[:, :m][not_above_diagonal[:m, :m]] = slope[:, :m][not_above_diagonal[:m, :m]] = 0
        total += cost.sum()
        if metric == "euclidean":
            drawn[drawn <= touching] = (
                np.inf
            )  # two points in one place have no direction between them
            R = slope / drawn
            sums[i] += R @ Y_and_ones[j]
            sums[j] += R.T @ Y_and_ones[i]
        else:
            pulls = slope * np.sign(Y.T[:, i, None] - Y.T[:, None, j])
            gradient[i] += pulls.sum(axis=2).T
            gradient[j] -= pulls.sum(axis=1).T
    if metric == "euclidean":  # Σⱼ Rᵢⱼ(yᵢ − yⱼ) = (Σⱼ Rᵢⱼ) yᵢ − Σⱼ Rᵢⱼ yⱼ
        gradient = sums[:, k:] * Y - sums[:, :k]
    return float(total), gradient


def stress(
    D: ArrayLike, Y: ArrayLike, loss: Loss = squared_loss, metric: Metric = "euclidean"
) -> float:
    """Return Σ_{i<j} ℓ(Dᵢⱼ, dᵢⱼ), for the (n, n) distances `D` and the (n, k) map `Y`.

    `metric` is how d is measured: in a straight line, or as Σ_c |yᵢc − yⱼc| ("cityblock").

    >>> stress([[0, 2], [2, 0]], [[3, 4], [0, 0]])
    4.5
    """
    D = as_distances(D)
    Y = as_points(Y, "Y", rows=len(D), of="points of D")
    return _stress_and_gradient(D, Y, loss, metric)[0]


def gradient(
    D: ArrayLike, Y: ArrayLike, loss: Loss = squared_loss, metric: Metric = "euclidean"
) -> Floats:
    """Return the (n, k) derivatives of `stress` by Y. Two points in one place add nothing.

    >>> gradient([[0, 2], [2, 0]], [[3, 4], [0, 0]])
    array([[ 1.8,  2.4],
           [-1.8, -2.4]])
    """
    D = as_distances(D)
    Y = as_points(Y, "Y", rows=len(D), of="points of D")
    return _stress_and_gradient(D, Y, loss, metric)[1]


def steps(
    D: ArrayLike,
    start: ArrayLike,
    *,
    loss: Loss = squared_loss,
    metric: Metric = "euclidean",
    rate: float | None = None,
    max_iter: int = 500,
    tol: float = 1e-6,
) -> Iterator[MDS]:
    """Yield the (n, k) map `start`, and then the map after each step Y ← Y − η∇J(Y).

    η is `rate`; if that is None, it is chosen at each step so that the stress falls. With the
    default loss and metric, η = 1/n never raises the stress either (that is called SMACOF).
    Descent stops once steps change the stress by less than the fraction `tol`.

    >>> [s.stress for s in steps([[0, 2], [2, 0]], [[0], [6]], rate=0.25, max_iter=2)]
    [8.0, 2.0, 0.5]
    """
    D = as_distances(D)
    objective = partial(_stress_and_gradient, D, loss=loss, metric=metric)
    Y = as_points(start, "start", rows=len(D), of="points of D")
    path = descend(objective, Y.copy(), rate, max_iter, tol)
    return (MDS(point.x, point.value, t, converged) for t, (point, converged) in enumerate(path))


def fit(
    D: ArrayLike,
    k: int,
    *,
    loss: Loss = squared_loss,
    metric: Metric = "euclidean",
    init: ArrayLike | None = None,
    rate: float | None = None,
    max_iter: int = 500,
    tol: float = 1e-6,
) -> MDS:
    """Run `steps` to a local minimum of the stress, from the (n, k) `init` or the classical map.

    >>> round(fit([[0, 1, 5], [1, 0, 1], [5, 1, 0]], k=1).stress, 6)
    1.5
    """
    if init is None:
        start = classical(D, k).embedding
        # Points that start in one place, by symmetry, might otherwise never part.
        start += 1e-9 * np.abs(start).max() * np.random.default_rng(0).normal(size=start.shape)
    else:
        n, k = len(as_distances(D)), as_count(k, "k")
        start = as_points(init, "init", columns=k, rows=n, of="points of D")
    path = steps(D, start, loss=loss, metric=metric, rate=rate, max_iter=max_iter, tol=tol)
    return last(path)


def sammon(
    D: ArrayLike, k: int, *, init: ArrayLike | None = None, max_iter: int = 500, tol: float = 1e-5
) -> MDS:
    """Make Sammon's map: `fit` with `sammon_loss`, whose stress has no units.

    >>> round(sammon([[0, 1, 5], [1, 0, 1], [5, 1, 0]], k=1).stress, 4)
    0.1837
    """
    return fit(D, k, loss=sammon_loss(D), init=init, max_iter=max_iter, tol=tol)
