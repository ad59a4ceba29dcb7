"""Agglomerative clustering: start with each point alone, and keep merging the closest two clusters.

The *linkage* says how far apart two clusters A and B are:

    single      the least distance from a point of A to a point of B
    complete    the greatest
    average     the mean over all such pairs
    ward        √(2·ΔJ), where ΔJ = |A||B| / (|A| + |B|) · ‖μ_A − μ_B‖² is the rise in k-means cost

The n − 1 merges form a tree that holds a clustering for every k. `steps` builds it as a textbook
does, in n³ time. `fit` builds the same tree in n² time, by taking the merges in a handier order.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.clustering.mutual_neighbors import Merges, merge_all
from cs4786lib.clustering.spanning_tree import Edges, path_of_points, path_of_table
from cs4786lib.clustering.ward import merge_means
from cs4786lib.numerics.distances import distances, squared_distances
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

METHODS = ("single", "complete", "average", "ward")


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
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


def merged_row(
    method: str,
    to_a: Floats,
    to_b: Floats,
    between: float | Floats,
    size_a: float | Floats,
    size_b: float | Floats,
    sizes: Floats,
) -> Floats:
    """Return the distances from A ∪ B to other clusters, by Lance and Williams's formulas.

    The other clusters have the given `sizes`, and lie at distances `to_a` from A and `to_b` from
    B. A and B are `between` apart. For "ward" all these distances, and the result, are *squared*.

    >>> merged_row("average", np.array([2.0]), np.array([6.0]), 1.0, 3, 1, np.array([5.0]))
    array([3.])
    """
    match as_choice(method, "method", METHODS):
        case "single":
            return np.minimum(to_a, to_b)
        case "complete":
            return np.maximum(to_a, to_b)
        case "average":
            row = size_a / (size_a + size_b) * to_a
            row += size_b / (size_a + size_b) * to_b
            return row
        case _:
            row = (size_a + sizes) * to_a
            row += (size_b + sizes) * to_b
            row -= sizes * between
            row /= size_a + size_b + sizes
            return row


def steps(X: ArrayLike, method: str = "ward") -> Iterator[State]:
    """Yield the state of the (n, d) points before any merge, and then after each one.

    >>> [state.height for state in steps([[0], [1], [3], [7], [12]], "complete")]
    [0.0, 1.0, 3.0, 5.0, 12.0]
    """
    X = as_points(X, min_rows=2)
    limit_pairs(len(X), "linkage.steps")
    return steps_from_distances(distances(X), method)


def steps_from_distances(D: ArrayLike, method: str = "average") -> Iterator[State]:
    """Yield the same states from an (n, n) table of distances.

    >>> [state.labels.tolist() for state in steps_from_distances([[0, 3], [3, 0]])]
    [[0, 1], [0, 0]]
    """
    return _steps(as_distances(D).copy(), as_choice(method, "method", METHODS))


def _steps(proximity: Floats, method: str) -> Iterator[State]:
    labels, height, power = np.arange(len(proximity)), 0.0, 2 if method == "ward" else 1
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


def from_edges(edges: Edges) -> Hierarchy:
    """Go through a spanning tree's edges, shortest first, merging the clusters at each one's ends.

    >>> from_edges(Edges(np.array([[0, 1], [1, 2]]), np.array([5.0, 2.0]))).merges
    array([[1., 2., 2., 2.],
           [0., 3., 5., 3.]])
    """
    n, order = len(edges.lengths) + 1, edges.lengths.argsort(kind="stable")
    parent, sizes = list(range(2 * n - 1)), [1] * n
    pairs: list[int] = []

    def top(cluster: int) -> int:
        while parent[cluster] != cluster:
            parent[cluster] = parent[parent[cluster]]  # a shortcut for the next climb
            cluster = parent[cluster]
        return cluster

    for new, i, j in zip(range(n, 2 * n - 1), *edges.ends[order].T.tolist(), strict=True):
        a, b = top(i), top(j)
        parent[a] = parent[b] = new
        sizes.append(sizes[a] + sizes[b])
        pairs += (a, b) if a < b else (b, a)
    merges = np.empty((n - 1, 4))
    merges[:, 0], merges[:, 1] = pairs[::2], pairs[1::2]
    merges[:, 2], merges[:, 3] = edges.lengths[order], sizes[n:]
    return Hierarchy(merges)


def fit(X: ArrayLike, method: str = "ward") -> Hierarchy:
    """Build the tree of the (n, d) points, with Euclidean distances and one of the `METHODS`.

    Single link takes any n. The others may keep an n×n table, and take at most 12,000 points. Where
    distances tie, several trees are equally right, and `steps` may pick another one.

    >>> fit([[0], [1], [3], [7], [12]], "average").heights.round(4)
    array([1.    , 2.5   , 5.    , 8.1667])
    """
    X = as_points(X, min_rows=2)
    if as_choice(method, "method", METHODS) == "single":
        return from_edges(path_of_points(X))
    limit_pairs(len(X), f"The {method} linkage")
    if method == "ward":
        rounds, table, points, sizes = merge_means(X)
        rounds += merge_all(table, points, sizes, partial(merged_row, method))
        return _from_rounds(rounds, squared=True)
    squared = method == "complete"  # the greatest distance has the greatest square: spare n² roots
    return _agglomerate(squared_distances(X) if squared else distances(X), method, squared)


def from_distances(D: ArrayLike, method: str = "average") -> Hierarchy:
    """Build the tree from an (n, n) table of distances. "ward" presumes that they are Euclidean.

    >>> from_distances([[0, 5, 4], [5, 0, 2], [4, 2, 0]], "complete").heights
    array([2., 5.])
    """
    if as_choice(method, "method", METHODS) == "single":
        return from_edges(path_of_table(as_distances(D)))
    squared = method == "ward"
    return _agglomerate(as_distances(D) ** (2 if squared else 1), method, squared)


def _agglomerate(table: Floats, method: str, squared: bool) -> Hierarchy:
    n, rule = len(table), partial(merged_row, method)
    return _from_rounds(merge_all(table, np.arange(n), np.ones(n), rule), squared)


def _from_rounds(rounds: Iterable[Merges], squared: bool) -> Hierarchy:
    a, b, heights = map(np.concatenate, zip(*rounds, strict=True))
    return from_edges(Edges(np.column_stack([a, b]), np.sqrt(heights) if squared else heights))
