"""The minimum spanning tree: the n − 1 edges of least total length that connect n points.

However the points are split in two, a shortest edge across the split belongs to such a tree.
Prim's algorithm uses that n − 1 times: it grows a tree from one point, always by the shortest edge
that leaves it. The edges' lengths are the heights of single link's merges.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.distances import squared_distances
from cs4786lib.numerics.inputs import Floats, Ints, as_distances, as_points
from cs4786lib.numerics.strips import strips


class Edges(NamedTuple):
    """The edges of a tree: the two points at the `ends` of each, (n − 1, 2), and the `lengths`."""

    ends: Ints
    lengths: Floats


def tree_of_table(D: ArrayLike) -> Edges:
    """Return the tree for an (n, n) table of distances. A zero is an edge like any other.

    >>> tree_of_table([[0, 5, 4], [5, 0, 2], [4, 2, 0]]).ends.tolist()
    [[0, 2], [2, 1]]
    """
    D = as_distances(D)
    return _tree(path_of_table(D), lambda rows, columns: D[np.ix_(rows, columns)])


def tree_of_points(X: ArrayLike) -> Edges:
    """Return the tree for (n, d) points. Time grows as n², and for large n, memory only as n.

    >>> tree_of_points([[0], [7], [1], [3]]).lengths
    array([1., 2., 4.])
    """
    X = as_points(X, min_rows=2)
    return _tree(path_of_points(X), lambda rows, columns: squared_distances(X[rows], X[columns]))


def path_of_table(D: Floats) -> Edges:
    """Run Prim's algorithm on an (n, n) table, but tie each point to the one that joined before it.

    Each edge has the length of the tree's own. That is all that single link needs: Prim's finishes
    a cluster before it leaves it, so every cluster is an unbroken stretch of this path.

    >>> path_of_table(np.array([[0.0, 1, 2], [1, 0, 3], [2, 3, 0]])).ends.tolist()
    [[0, 1], [1, 2]]
    """
    return _prim(D)


def path_of_points(X: Floats) -> Edges:
    """Return the same path for (n, d) points.

    >>> path_of_points(np.array([[0.0], [1], [-2]])).lengths
    array([1., 2.])
    """
    ends, squares = _prim(squared_distances(X)) if len(X) <= 2500 else _row_by_row(X)
    return Edges(ends, np.sqrt(squares))


def _prim(D: Floats) -> Edges:
    """Keep each point's gap to the tree, and let the point with the least gap join next."""
    gaps = np.full(len(D), np.inf)
    barred = np.zeros(len(D))  # infinity for the points in the tree, so that none joins twice
    order, lengths, newest = [0], [], 0
    for _ in range(len(D) - 1):
        barred[newest] = np.inf
        np.minimum(gaps, D[newest], out=gaps)
        gaps += barred
        newest = int(gaps.argmin())
        order.append(newest)
        lengths.append(gaps[newest])
    return _path(order, lengths)


def _row_by_row(X: Floats) -> Edges:
    """Measure only from the newest point to those outside the tree, and so keep no table.

    A point that joins is overwritten by the last one, so those outside fill the first m places.
    """
    points, outside, gaps = list(range(len(X))), X.copy(), np.full(len(X), np.inf)
    order, lengths, place = [0], [], 0
    for m in range(len(X) - 1, 0, -1):
        points[place], outside[place], gaps[place] = points[m], outside[m], gaps[m]
        offers, gaps = squared_distances(X[order[-1], None], outside[:m])[0], gaps[:m]
        place = int(np.minimum(gaps, offers, out=gaps).argmin())
        order.append(points[place])
        lengths.append(gaps[place])
    return _path(order, lengths)


def _path(order: list[int], lengths: list[float]) -> Edges:
    points = np.array(order)
    return Edges(np.column_stack([points[:-1], points[1:]]), np.array(lengths))


def _tree(path: Edges, measure: Callable[[Ints, Ints], Floats]) -> Edges:
    """Tie each point of Prim's path to the nearest of those that joined before it."""
    earlier, joining = path.ends.T
    anchors = np.empty_like(earlier)
    for some in strips(len(joining), len(earlier)):
        D = measure(joining[some], earlier[: some.stop])
        D[:, some][np.triu_indices(len(D), 1)] = np.inf
        anchors[some] = earlier[D.argmin(axis=1)]
    return Edges(np.column_stack([anchors, joining]), path.lengths)
