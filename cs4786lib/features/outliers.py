"""Outliers: estimates that they cannot drag, and scores that find them.

A point's Mahalanobis distance, √((x − μ)ᵀΣ⁻¹(x − μ)), counts standard deviations from the center.
But outliers drag μ toward themselves and stretch Σ until they look ordinary, which is called
masking. So `fit` estimates both from the h points whose covariance has the least determinant
(Rousseeuw's minimum covariance determinant). That assumes one elliptical cloud, which holds at
least h of the points. `neighbor_scores` assumes no shape.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import chdtr, chdtri, ndtri

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Names,
    Seed,
    as_count,
    as_floats,
    as_fraction,
    as_points,
    by_name,
    column_names,
)
from cs4786lib.numerics.neighbors import nearest
from cs4786lib.numerics.runs import last, stepwise
from cs4786lib.numerics.scaling import center
from cs4786lib.probabilistic.densities import cholesky, squared_mahalanobis

FINALISTS = 5
"""How many of the starts that lead after two steps are followed to the end."""


def _as_sample(x: ArrayLike) -> Floats:
    x = as_floats(x, "x")
    if x.ndim not in (1, 2) or x.size == 0:
        raise ValueError(f"x must have shape (n,) or (n, d), with n ≥ 1, but has shape {x.shape}.")
    return x


def mad(x: ArrayLike) -> Floats:
    """The median absolute deviation from the median, of (n,) values or of each column of (n, d).

    It is multiplied by 1.4826, so that for a Gaussian it estimates the standard deviation.

    >>> round(float(mad([1, 2, 3, 4, 1000])), 4)
    1.4826
    """
    x = _as_sample(x)
    return np.median(np.abs(x - np.median(x, axis=0)), axis=0) / ndtri(0.75)


def robust_z(x: ArrayLike) -> Floats:
    """Return (x − median) / MAD, in x's shape, column by column.

    Where over half of the values are equal the MAD is 0. Those values score 0, and the rest ±∞.

    >>> robust_z([1, 2, 3, 4, 1000]).round(1).tolist()
    [-1.3, -0.7, 0.0, 0.7, 672.5]
    """
    x = _as_sample(x)
    deviations = x - np.median(x, axis=0)
    with np.errstate(divide="ignore"):
        return deviations / np.where(deviations == 0, 1, mad(x))


def cutoff(d: int, false_alarms: float = 0.01) -> float:
    """The Mahalanobis distance beyond which lies that share of a Gaussian in d dimensions.

    >>> round(cutoff(1, 0.05), 2)
    1.96
    """
    false_alarms = as_fraction(false_alarms, "false_alarms")
    return float(np.sqrt(chdtri(as_count(d, "d"), false_alarms)))


@frozen
class Ellipse:
    """The center and shape of a cloud of points.

    Attributes
    ----------
    mean : (d,)
    covariance : (d, d)
    support : (n,), True for the points from which they were estimated
    converged : False while concentration steps could still shrink it
    iterations : how many of those steps led to it
    names : those of the columns, if they had any
    """

    mean: Floats
    covariance: Floats
    support: NDArray[np.bool_]
    converged: bool = True
    iterations: int = 0
    names: Names = None

    @property
    def log_determinant(self) -> float:
        """log det Σ. The ellipse's volume is proportional to √det Σ."""
        return float(np.linalg.slogdet(self.covariance)[1])

    def scores(self, X: ArrayLike) -> Floats:
        """(m,): the Mahalanobis distance, not squared, of each of the (m, d) points."""
        return np.sqrt(squared_mahalanobis(by_name(X, self.names), self.mean, self.covariance))


def _enclose(X: Floats, rows: NDArray | slice, names: Names, iterations: int = 0) -> Ellipse:
    support = np.zeros(len(X), bool)
    support[rows] = True
    centered, mean = center(X.compress(support, axis=0))
    covariance = centered.T @ centered / (len(centered) - 1)
    some = f"{len(centered)} of X's {len(X)} points"
    if not covariance.diagonal().all():
        j = int(covariance.diagonal().argmin())
        raise ValueError(
            f"{some} have no variance in column {names[j] if names else j!r}, so no ellipse fits "
            "them. Leave out a column in which most points agree, such as a yes or no."
        )
    cholesky(covariance, f"The covariance of {some}")
    return Ellipse(mean, covariance, support, iterations=iterations, names=names)


def _as_cloud(X: ArrayLike, names: Names = None) -> Floats:
    X = as_points(X, names=names)
    if len(X) <= X.shape[1]:
        raise ValueError(f"X needs more rows than columns, but has shape {X.shape}. Reduce it.")
    return X


def _as_h(h: int | None, n: int, d: int) -> int:
    why = f"X has {n} rows and {d} columns"
    return (n + d + 1) // 2 if h is None else as_count(h, "h", max(d, n // 2) + 1, n, why)


def classical(X: ArrayLike) -> Ellipse:
    """The plain mean and covariance (divisor n − 1) of all the (n, d) points.

    >>> classical([[0], [1], [2]]).scores([[5]])
    array([4.])
    """
    return _enclose(_as_cloud(X), slice(None), column_names(X))


def concentrate(X: Floats, ellipse: Ellipse, h: int) -> Ellipse:
    """Refit to the h points nearest by `ellipse`. If it came from h points, det Σ cannot rise.

    >>> X = np.array([[0.0], [1], [2], [50]])
    >>> concentrate(X, classical(X), h=3).mean
    array([1.])
    """
    nearest_rows = np.argpartition(ellipse.scores(X), h - 1)[:h]
    return _enclose(X, nearest_rows, ellipse.names, ellipse.iterations + 1)


@stepwise
def steps(
    X: ArrayLike, start: Ellipse, h: int | None = None, *, max_iter: int = 500
) -> Iterator[Ellipse]:
    """Yield each concentration step from `start`, until the determinant stops falling.

    `start` itself is not yielded: it need not come from h points, so its determinant may be less.

    >>> X = [[0], [1], [2], [7], [50]]
    >>> [state.mean.round(2).tolist() for state in steps(X, classical(X), h=3)]
    [[3.33], [1.0]]
    """
    X = _as_cloud(X, getattr(start, "names", None))
    if not isinstance(start, Ellipse) or len(start.mean) != X.shape[1]:
        raise ValueError(f"start must be an Ellipse in X's {X.shape[1]} dimensions.")
    h, max_iter = _as_h(h, *X.shape), as_count(max_iter, "max_iter")
    ellipse = concentrate(X, start, h)
    for _ in range(max_iter - 1):
        tighter = concentrate(X, ellipse, h)
        if tighter.log_determinant >= ellipse.log_determinant - 1e-12:
            yield ellipse
            return
        yield replace(ellipse, converged=False)
        ellipse = tighter
    yield replace(ellipse, converged=False)


def _near_the_median(X: Floats, h: int, names: Names) -> Ellipse:
    """A start that needs no luck, which random ones do when d is large."""
    spread = mad(X)
    offsets = (X - np.median(X, axis=0)) / np.where(spread > 0, spread, 1)
    return _enclose(X, np.argpartition(np.linalg.norm(offsets, axis=1), h - 1)[:h], names)


def tightest(
    X: ArrayLike, h: int | None = None, *, restarts: int = 50, max_iter: int = 500, rng: Seed = None
) -> Ellipse:
    """Search for the h points whose covariance has the least determinant. See `fit`.

    >>> tightest([[0], [1], [2], [7], [50]], rng=0).support
    array([ True,  True,  True, False, False])
    """
    names, X, restarts = column_names(X), _as_cloud(X), as_count(restarts, "restarts", low=0)
    h, max_iter = _as_h(h, *X.shape), as_count(max_iter, "max_iter")

    rng = np.random.default_rng(rng)
    heats = [last(steps(X, _near_the_median(X, h, names), h, max_iter=2))]
    for _ in range(restarts):
        handful = rng.choice(len(X), X.shape[1] + 1, replace=False)  # the fewer, the likelier clean
        with suppress(ValueError):  # it may be flat, or look so beside a very remote point
            heats.append(last(steps(X, _enclose(X, handful, names), h, max_iter=2)))
    heats.sort(key=lambda ellipse: ellipse.log_determinant)
    finals = [last(steps(X, ellipse, h, max_iter=max_iter)) for ellipse in heats[:FINALISTS]]
    return min(finals, key=lambda ellipse: ellipse.log_determinant)


def inflate(ellipse: Ellipse, share: float) -> Ellipse:
    """Undo the shrinkage that comes of keeping only the innermost `share` of a Gaussian.

    That core's covariance is Σ·P(χ²_{d+2} ≤ q) / share, where P(χ²_d ≤ q) = share.

    >>> inflate(classical([[0], [1], [2]]), 0.5).covariance.round(2)
    array([[7.01]])
    """
    d = len(ellipse.mean)
    factor = share / chdtr(d + 2, chdtri(d, 1 - share))
    return replace(ellipse, covariance=factor * ellipse.covariance)


def fit(
    X: ArrayLike, h: int | None = None, *, restarts: int = 50, max_iter: int = 500, rng: Seed = None
) -> Ellipse:
    """Estimate the center and shape of the main cloud among the (n, d) points.

    Find the `tightest` h points, `inflate` their ellipse, and refit to all the points that it does
    not rule out. The default h, (n + d + 1) // 2, resists the most remote points: just under
    half, though a smaller gang that is tight and near can capture it. A larger h is steadier. The
    search is local, from the median and from `restarts` random starts. After two steps from each,
    the best few take up to `max_iter` more.

    The corrections are exact only for large Gaussian samples: in small ones, more points pass
    `cutoff` than it promises. If the search ends on a flat sheet, a ValueError says so.

    >>> model = fit([[0], [1], [2], [3], [4], [50], [51]], rng=0)
    >>> model.mean, model.scores([[3], [50]]) > cutoff(1)
    (array([2.]), array([False,  True]))
    """
    core = tightest(X, h, restarts=restarts, max_iter=max_iter, rng=rng)
    plausible = inflate(core, core.support.mean()).scores(X) <= cutoff(len(core.mean), 0.025)
    refitted = _enclose(as_points(X), plausible, core.names, core.iterations)
    return replace(inflate(refitted, 0.975), converged=core.converged)


def neighbor_scores(X: ArrayLike, n_neighbors: int, queries: ArrayLike | None = None) -> Floats:
    """The distance from each of m `queries` to its `n_neighbors`-th nearest row of (n, d) `X`.

    Without `queries`, score each row against the other rows. Distances depend on the units.

    >>> neighbor_scores([[0], [1], [2], [10]], n_neighbors=2)
    array([2., 1., 2., 9.])
    """
    return nearest(X, n_neighbors, queries)[1][:, -1]
