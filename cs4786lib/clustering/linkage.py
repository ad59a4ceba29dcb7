"""Agglomerative clustering: start with each point alone, and keep merging the closest two clusters.

The *linkage* says how far apart two clusters A and B are:

    single      the least distance from a point of A to a point of B
    complete    the greatest
    average     the mean over all such pairs
    ward        √(2·ΔJ), where ΔJ = |A||B| / (|A| + |B|) · ‖μ_A − μ_B‖² is the rise in k-means cost

The n − 1 merges form a tree that holds a clustering for every k. `steps_from_distances` searches
the whole table before each merge, in n³ time. `fit` builds the same tree in n² time: from the
minimum spanning tree for single link, and by the `nearest_neighbor_chain` for the others.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.clustering.spanning_tree import Edges, tree_of_points, tree_of_table
from cs4786lib.numerics.compiled import IntMatrix, Matrix, Vector, compiled
from cs4786lib.numerics.distances import distances, squared_distances
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    as_choice,
    as_count,
    as_distances,
    as_points,
    as_positive,
    limit_pairs,
)
from cs4786lib.numerics.runs import stepwise

METHODS = ("single", "complete", "average", "ward")


@frozen
class Hierarchy:
    """A tree of clusters. The points are clusters 0 to n − 1, and merge t makes cluster n + t.

    Attributes
    ----------
    merges : (n − 1, 4), in SciPy's format. Row t holds the two clusters merged, the lower number
        first; their distance, or *height*, which never falls; and the new cluster's size.
    """

    merges: Floats

    @property
    def heights(self) -> Floats:
        """(n − 1,): the distance at which each merge took place."""
        return self.merges[:, 2]

    def cut(self, k: int) -> Ints:
        """Undo the last k − 1 merges, and return (n,) labels from 0 to k − 1.

        There are exactly k clusters, even where heights tie. From k to k + 1 one cluster splits:
        its smaller part takes the label k, and every other point keeps the label it had.

        >>> fit([[0], [1], [3], [7], [12]], "single").cut(3)
        array([0, 0, 0, 2, 1])
        """
        n = len(self.merges) + 1
        k = as_count(k, "k", high=n, why=f"the tree has {n} points")
        children, sizes = self.merges[:, :2].astype(int).tolist(), [1] * n + [*self.merges[:, 3]]
        labels = [0] * (2 * n - 1)
        for undone, t in enumerate(reversed(range(n - 1)), start=1):
            a, b = children[t]
            labels[a] = labels[b] = labels[n + t]
            if undone < k:
                labels[a if sizes[a] < sizes[b] else b] = undone
        return np.array(labels[:n])

    def cut_at(self, height: float) -> Ints:
        """Keep the merges at or below `height`, and return labels as `cut` does.

        >>> fit([[0], [1], [3], [7], [12]], "single").cut_at(4)
        array([0, 0, 0, 0, 1])
        """
        return self.cut(1 + int((self.heights > as_positive(height, "height", or_zero=True)).sum()))


@frozen
class State:
    """The m clusters that are left after n − m merges, numbered in order of their first points.

    Attributes
    ----------
    labels : (n,), each point's cluster, from 0 to m − 1
    proximity : (m, m), the linkage distances between the clusters, with 0 on the diagonal
    height : the distance at which the latest merge took place; 0 at the start
    """

    labels: Ints
    proximity: Floats
    height: float


def closest_pair(proximity: ArrayLike) -> tuple[int, int]:
    """Return the a < b with the least entry in an (m, m) table. Among ties, the first is taken.

    >>> closest_pair([[0, 5, 4], [5, 0, 2], [4, 2, 0]])
    (1, 2)
    """
    table = as_distances(proximity, "proximity")
    a, b = divmod(int(np.where(np.tri(len(table)), np.inf, table).argmin()), len(table))
    return a, b


@compiled
def merged_row(
    method: str,
    to_a: Vector,
    to_b: Vector,
    between: float,
    size_a: float,
    size_b: float,
    sizes: Vector,
) -> Floats:
    """Return the distances from A ∪ B to other clusters, by Lance and Williams's formulas.

    The other clusters have the given `sizes`, and lie at distances `to_a` from A and `to_b` from
    B. A and B are `between` apart. For "ward" all these distances, and the result, are *squared*.

    >>> merged_row("average", np.array([2.0]), np.array([6.0]), 1.0, 3, 1, np.array([5.0]))
    array([3.])
    """
    a, b, c = size_a, size_b, sizes
    if method == "single":
        return np.minimum(to_a, to_b)
    if method == "complete":
        return np.maximum(to_a, to_b)
    if method == "average":
        return (a * to_a + b * to_b) / (a + b)
    if method == "ward":
        return ((a + c) * to_a + (b + c) * to_b - c * between) / (a + b + c)
    raise ValueError("method must be one of 'single', 'complete', 'average', 'ward'.")


@stepwise
def steps_from_distances(D: ArrayLike, method: str = "average") -> Iterator[State]:
    """Yield the state of an (n, n) table of distances before any merge, and then after each one.

    >>> [state.labels.tolist() for state in steps_from_distances([[0, 3], [3, 0]])]
    [[0, 1], [0, 0]]
    """
    proximity, power = as_distances(D).copy(), _power(method)
    labels, height = np.arange(len(proximity)), 0.0
    while len(proximity) > 1:
        yield State(labels.copy(), proximity.copy(), height)
        a, b = closest_pair(proximity)
        height, sizes = float(proximity[a, b]), np.bincount(labels).astype(float)
        to_a, to_b = proximity[[a, b]] ** power
        row = merged_row(method, to_a, to_b, to_a[b], sizes[a], sizes[b], sizes)
        row[[a, b]] = 0
        proximity[a] = proximity[:, a] = row ** (1 / power)
        proximity = np.delete(np.delete(proximity, b, axis=0), b, axis=1)
        labels = np.where(labels == b, a, labels - (labels > b))
    yield State(labels, proximity, height)


@compiled
def nearest_neighbor_chain(table: Matrix, method: str) -> tuple[Ints, Floats]:
    """Walk from nearest to nearest until the walk turns back, merge that pair, and walk on.

    This uses up the (n, n) `table`, whose distances are squared for "ward". It returns a point from
    each side of each merge, (n − 1, 2), and the heights, which come in no special order.

    >>> nearest_neighbor_chain(np.array([[0.0, 5, 4], [5, 0, 2], [4, 2, 0]]), "complete")[1]
    array([2., 5.])
    """
    n = len(table)
    if table.shape[1] != n:
        raise ValueError("table must be square.")
    alive, sizes, chain = list(range(n)), np.ones(n), [0]
    ends, heights = np.empty((n - 1, 2), np.intp), np.empty(n - 1)
    for t in range(n - 1):
        while True:
            here = chain[-1]
            back = chain[-2] if len(chain) > 1 else -1
            nearest, least = back, table[here, back] if back >= 0 else np.inf
            table[here, here] = np.inf
            for c in alive:
                if table[here, c] < least:  # in a tie the walk turns back
                    nearest, least = c, table[here, c]
            if nearest < 0:
                raise ValueError("The distances do not fit in a float. Rescale them.")
            if nearest == back:
                break
            chain.append(nearest)

        a, b = min(here, back), max(here, back)  # the union takes over row a
        ends[t, 0], ends[t, 1], heights[t] = a, b, least
        row = merged_row(method, table[a], table[b], least, sizes[a], sizes[b], sizes)
        alive.remove(b)
        for c in alive:
            # Merging brings nothing nearer. Rounding must not either, or the walk could circle.
            table[a, c] = table[c, a] = max(row[c], min(table[a, c], table[b, c]))
        sizes[a] += sizes[b]
        chain = chain[:-2] if len(chain) > 2 else [a]
    return ends, heights


def from_edges(edges: Edges) -> Hierarchy:
    """Go through a spanning tree's edges, shortest first, merging the clusters at each one's ends.

    >>> from_edges(Edges(np.array([[0, 1], [1, 2]]), np.array([5.0, 2.0]))).merges
    array([[1., 2., 2., 2.],
           [0., 3., 5., 3.]])
    """
    n, order = len(edges.lengths) + 1, edges.lengths.argsort(kind="stable")
    if edges.ends.shape != (n - 1, 2) or edges.ends.min() < 0 or edges.ends.max() >= n:
        raise ValueError(f"edges must join points 0 to {n - 1}, with two ends for each length.")
    return Hierarchy(_merge_along(edges.ends[order], edges.lengths[order]))


@compiled
def _merge_along(ends: IntMatrix, lengths: Vector) -> Floats:
    n = len(lengths) + 1
    parent, sizes, merges = np.arange(2 * n - 1), np.ones(2 * n - 1), np.empty((n - 1, 4))

    def top(cluster: int) -> int:
        while parent[cluster] != cluster:
            parent[cluster] = parent[parent[cluster]]  # a shortcut for the next climb
            cluster = parent[cluster]
        return cluster

    for t in range(n - 1):
        a, b = top(ends[t, 0]), top(ends[t, 1])
        parent[a] = parent[b] = n + t
        sizes[n + t] = sizes[a] + sizes[b]
        merges[t, 0], merges[t, 1] = min(a, b), max(a, b)
        merges[t, 2], merges[t, 3] = lengths[t], sizes[n + t]
    return merges


def fit(X: ArrayLike, method: str = "ward") -> Hierarchy:
    """Build the tree of the (n, d) points, with Euclidean distances and one of the `METHODS`.

    Single link takes any n. The others keep an n×n table, and take at most 12,000 points. Where
    distances tie, several trees are equally right, and `steps_from_distances` may pick another one.

    >>> fit([[0], [1], [3], [7], [12]], "average").heights.round(4)
    array([1.    , 2.5   , 5.    , 8.1667])
    """
    X = as_points(X, min_rows=2)
    if as_choice(method, "method", METHODS) == "single":
        return from_edges(tree_of_points(X))
    limit_pairs(len(X), f"The {method} linkage")
    table = squared_distances(X) if method == "ward" else distances(X)
    ends, heights = nearest_neighbor_chain(table, method)
    return from_edges(Edges(ends, heights ** (1 / _power(method))))


def from_distances(D: ArrayLike, method: str = "average") -> Hierarchy:
    """Build the tree from an (n, n) table of distances. "ward" presumes that they are Euclidean.

    >>> from_distances([[0, 5, 4], [5, 0, 2], [4, 2, 0]], "complete").heights
    array([2., 5.])
    """
    if as_choice(method, "method", METHODS) == "single":
        return from_edges(tree_of_table(D))
    ends, heights = nearest_neighbor_chain(as_distances(D) ** _power(method), method)
    return from_edges(Edges(ends, heights ** (1 / _power(method))))


def _power(method: str) -> int:
    """Ward's update works on squared distances, and the others on the distances themselves."""
    return 2 if as_choice(method, "method", METHODS) == "ward" else 1
