"""The minimum spanning tree: the n − 1 edges of least total length that connect n points.

However the points are split in two, a shortest edge across the split belongs to such a tree.
Prim's algorithm uses that n − 1 times: it grows a tree from one point, always by the shortest edge
that leaves it. The edges' lengths are the heights of single link's merges.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.compiled import Matrix, compiled
from cs4786lib.numerics.inputs import Floats, Ints, as_distances, as_points


class Edges(NamedTuple):
    """The edges of a tree: the two points at the `ends` of each, (n − 1, 2), and the `lengths`."""

    ends: Ints
    lengths: Floats


def tree_of_table(D: ArrayLike) -> Edges:
    """Return the tree for an (n, n) table of distances. A zero is an edge like any other.

    >>> tree_of_table([[0, 5, 4], [5, 0, 2], [4, 2, 0]]).ends.tolist()
    [[0, 2], [2, 1]]
    """
    return Edges(*_prim(as_distances(D), are_points=False))


def tree_of_points(X: ArrayLike) -> Edges:
    """Return the tree for (n, d) points. Time grows as n², and memory only as n.

    >>> tree_of_points([[0], [7], [1], [3]]).lengths
    array([1., 2., 4.])
    """
    ends, squares = _prim(as_points(X, min_rows=2), are_points=True)
    return Edges(ends, np.sqrt(squares))


@compiled
def _prim(rows: Matrix, are_points: bool) -> tuple[Ints, Floats]:
    """Grow the tree from point 0, given a table of distances, or points to measure between."""

    def distance(i: int, j: int) -> float:
        if not are_points:
            return rows[i, j]
        square = 0.0  # squares rank the edges as their lengths do
        for f in range(rows.shape[1]):
            square += (rows[i, f] - rows[j, f]) ** 2
        return square

    # Each point outside the tree remembers its shortest edge into it: the anchor, and the gap.
    n = len(rows)
    outside, anchors, gaps = list(range(1, n)), np.zeros(n, np.intp), np.full(n, np.inf)
    ends, lengths, newest = np.empty((n - 1, 2), np.intp), np.empty(n - 1), 0
    for t in range(n - 1):
        shortest, chosen = np.inf, 0
        for place, j in enumerate(outside):
            offer = distance(newest, j)
            if offer < gaps[j]:
                anchors[j], gaps[j] = newest, offer
            if gaps[j] < shortest:
                shortest, chosen = gaps[j], place
        newest = outside.pop(chosen)
        ends[t, 0], ends[t, 1], lengths[t] = anchors[newest], newest, shortest
    return ends, lengths
