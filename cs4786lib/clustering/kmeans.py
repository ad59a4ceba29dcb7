"""k-means: the k centers that best stand in for the points.

Each point xᵢ gets a label zᵢ from 0 to k − 1, and each label a center μⱼ. The cost is

    J = Σᵢ ‖xᵢ − μ_zᵢ‖².

For fixed centers the best labels name the nearest center (`assign`). For fixed labels the best
centers are the clusters' means (`update`). Lloyd's algorithm takes turns at the two. Neither can
raise J, so it comes to rest, but at a local optimum that depends on the start (`plus_plus`).
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.compiled import IntVector, Matrix, compiled
from cs4786lib.numerics.distances import squared_distances
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    Seed,
    as_count,
    as_points,
    column_names,
)
from cs4786lib.numerics.runs import last, stepwise


@frozen
class KMeans:
    """A state of Lloyd's algorithm. The labels and the cost are always those of these centers.

    Attributes
    ----------
    centers : (k, d)
    labels : (n,), each point's nearest center
    cost : J, the sum of the squared distances from the points to their centers
    iterations : how many times the centers have been updated
    converged : whether each center is the mean of its points, so that nothing more will change
    names : the names of the columns, if the points were a table
    """

    centers: Floats
    labels: Ints
    cost: float
    iterations: int
    converged: bool
    names: Names = None

    def predict(self, X: ArrayLike) -> Ints:
        """Label (m, d) new points by their nearest centers."""
        return assign(as_points(X, columns=self.centers.shape[1], names=self.names), self.centers)


def cost(X: ArrayLike, labels: ArrayLike, centers: ArrayLike) -> float:
    """Return J = Σᵢ ‖xᵢ − μ_zᵢ‖², for (n, d) points, (n,) labels and (k, d) centers.

    >>> cost([[0], [0], [0], [10]], [0, 0, 0, 0], [[2.5]])
    75.0
    """
    X, centers = _as_points_and_centers(X, centers)
    return _cost(X, _as_indices(labels, len(X), len(centers)), centers)


@compiled
def _cost(X: Matrix, labels: IntVector, centers: Matrix) -> float:
    J = 0.0
    for i, j in enumerate(labels):
        square = 0.0
        for f in range(X.shape[1]):
            square += (X[i, f] - centers[j, f]) ** 2
        J += square
    return J


def assign(X: ArrayLike, centers: ArrayLike) -> Ints:
    """Return zᵢ = argminⱼ ‖xᵢ − μⱼ‖², of shape (n,), for (n, d) points and (k, d) centers.

    >>> assign([[0], [4], [9]], [[10], [1]])
    array([1, 1, 0])
    """
    return _nearest(*_as_points_and_centers(X, centers))


@compiled
def _nearest(X: Matrix, centers: Matrix) -> Ints:
    labels = np.empty(len(X), np.intp)
    for i in range(len(X)):
        least, nearest = np.inf, 0
        for j in range(len(centers)):
            square = 0.0
            for f in range(X.shape[1]):
                square += (X[i, f] - centers[j, f]) ** 2
            if square < least:
                least, nearest = square, j
        labels[i] = nearest
    return labels


def update(X: ArrayLike, labels: ArrayLike, k: int) -> Floats:
    """Return the (k, d) centers: μⱼ is the mean of the points whose label is j.

    An empty cluster has no mean. Its center goes to the point that is farthest from all the other
    centers, which lowers the cost at the next assignment.

    >>> update([[0], [1], [10]], [0, 0, 1], k=2).ravel()
    array([ 0.5, 10. ])
    """
    X, k = as_points(X), as_count(k, "k")
    centers, sizes = _means(X, _as_indices(labels, len(X), k), k)
    placed = sizes > 0
    while not placed.all():
        j = placed.argmin()
        centers[j] = X[squared_distances(centers[placed], X).min(axis=0).argmax()]
        placed[j] = True
    return centers


@compiled
def _means(X: Matrix, labels: IntVector, k: int) -> tuple[Floats, Floats]:
    """Each cluster is summed relative to its first point, to keep digits far from the origin."""
    d = X.shape[1]
    firsts, sums, sizes = np.zeros((k, d)), np.zeros((k, d)), np.zeros(k)
    for i, j in enumerate(labels):
        if sizes[j] == 0:
            for f in range(d):
                firsts[j, f] = X[i, f]
        sizes[j] += 1
        for f in range(d):
            sums[j, f] += X[i, f] - firsts[j, f]
    return firsts + sums / sizes.reshape(k, 1), sizes


def random_points(X: ArrayLike, k: int, rng: Seed = None) -> Floats:
    """Return k different rows of X, drawn uniformly, as (k, d) starting centers.

    >>> sorted(random_points([[3], [5]], 2, rng=0).ravel().tolist())
    [3.0, 5.0]
    """
    X = as_points(X)
    return X[np.random.default_rng(rng).choice(len(X), _as_k(k, X), replace=False)]


def plus_plus(X: ArrayLike, k: int, rng: Seed = None, *, candidates: int = 1) -> Floats:
    """Return (k, d) starting centers by k-means++.

    The first is a uniformly random point. Each later one is xᵢ with probability proportional to
    D(xᵢ)², its squared distance to the nearest center so far. With several `candidates`, each
    round draws that many and keeps the one that lowers the cost most: the *greedy* variant.

    >>> sorted(plus_plus([[0], [0], [0], [7]], 2, rng=0).ravel().tolist())
    [0.0, 7.0]
    """
    X, rng = as_points(X), np.random.default_rng(rng)
    k, candidates = _as_k(k, X), as_count(candidates, "candidates")
    chosen = [int(rng.integers(len(X)))]
    gaps = squared_distances(X[chosen], X)[0]
    while len(chosen) < k:
        if not 0 < gaps.sum() < np.inf:
            raise ValueError("The squared distances in X do not fit in a float. Rescale X.")
        drawn = rng.choice(len(X), candidates, p=gaps / gaps.sum())
        outcomes = np.minimum(gaps, squared_distances(X[drawn], X))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(drawn[best])
        gaps = outcomes[best]
    return X[chosen]


@stepwise
def steps(X: ArrayLike, start: ArrayLike, *, max_iter: int = 500) -> Iterator[KMeans]:
    """Yield the state at the (k, d) centers `start`, and then after each update and assignment.

    The last state is the first in which no label changed, or the one after `max_iter` updates.

    >>> [state.cost for state in steps([[0], [2], [10], [12]], start=[[0], [2]])]
    [164.0, 24.0, 4.0]
    """
    names = column_names(X)
    X, centers = _as_points_and_centers(X, start, "start")
    k, before = _as_k(len(centers), X), None
    for iteration in range(as_count(max_iter, "max_iter", low=0) + 1):
        labels = assign(X, centers)
        converged = before is not None and np.array_equal(labels, before)
        J = cost(X, labels, centers)
        yield KMeans(centers.copy(), labels.copy(), J, iteration, converged, names)
        if converged:
            return
        centers, before = update(X, labels, k), labels


def fit(
    X: ArrayLike,
    k: int,
    *,
    init: str | ArrayLike = "k-means++",
    restarts: int = 10,
    max_iter: int = 500,
    rng: Seed = None,
) -> KMeans:
    """Run Lloyd's algorithm on the (n, d) points from several starts, and keep the cheapest end.

    `init` is "k-means++" (greedy, with 2 + ln k candidates), "random" (`random_points`), or a
    (k, d) array of centers, from which there is a single run.

    >>> model = fit([[0, 0], [0, 1], [4, 0], [4, 1]], k=2, rng=0)
    >>> model.cost, sorted(model.centers.tolist())
    (1.0, [[0.0, 0.5], [4.0, 0.5]])
    """
    points, rng = as_points(X), np.random.default_rng(rng)
    k, restarts = _as_k(k, points), as_count(restarts, "restarts")
    if not isinstance(init, str):
        starts = [_as_points_and_centers(X, init, "init")[1]]
        if len(starts[0]) != k:
            raise ValueError(f"init must hold k = {k} centers, but holds {len(starts[0])}.")
    elif init == "k-means++":
        starts = [plus_plus(points, k, rng, candidates=2 + int(np.log(k))) for _ in range(restarts)]
    elif init == "random":
        starts = [random_points(points, k, rng) for _ in range(restarts)]
    else:
        raise ValueError(f"init must be 'k-means++', 'random' or centers, but is {init!r}.")
    ends = (last(steps(X, start, max_iter=max_iter)) for start in starts)
    return min(ends, key=lambda end: end.cost)


def _as_points_and_centers(
    X: ArrayLike, centers: ArrayLike, name: str = "centers"
) -> tuple[Floats, Floats]:
    points = np.ascontiguousarray(as_points(X))
    return points, as_points(centers, name, columns=points.shape[1], names=column_names(X))


def _as_k(k: object, X: Floats) -> int:
    """Check that X has k distinct points, reading no further than it takes to find them."""
    k = as_count(k, "k", high=len(X), why=f"X has {len(X)} rows")
    seen = set()
    for point in X:
        seen.add((point + 0.0).tobytes())  # adding zero turns −0.0 into 0.0
        if len(seen) == k:
            return k
    noun = "point" if len(seen) == 1 else "points"
    raise ValueError(f"k is {k}, but X has only {len(seen)} distinct {noun}. Use a smaller k.")


def _as_indices(labels: ArrayLike, n: int, k: int) -> Ints:
    z = np.asarray(labels)
    if z.shape != (n,) or z.dtype.kind not in "iub":
        raise ValueError(
            f"labels must be {n} integers, one for each point, but has shape {z.shape} "
            f"and type {z.dtype}."
        )
    if np.ma.is_masked(labels):
        raise ValueError("labels has masked entries. Drop or label those points first.")
    if z.min() < 0 or z.max() >= k:
        raise ValueError(f"labels must run from 0 to {k - 1}, but run from {z.min()} to {z.max()}.")
    return z.astype(np.intp, copy=False)
