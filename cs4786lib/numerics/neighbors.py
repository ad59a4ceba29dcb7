"""Each point's nearest neighbors."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from cs4786lib.numerics.compiled import IntMatrix, Matrix, compiled
from cs4786lib.numerics.distances import squared_distances
from cs4786lib.numerics.inputs import Floats, Ints, as_count, as_points, column_names


def nearest(
    X: ArrayLike, n_neighbors: int, queries: ArrayLike | None = None
) -> tuple[Ints, Floats]:
    """Find, for each of m `queries`, its nearest rows of the (n, d) `X`, in memory linear in n.

    Without `queries`, find each row's neighbors among the *other* rows. A duplicate of a point is
    a neighbor at distance 0; the point itself never is.

    Returns
    -------
    indices, distances : (m, n_neighbors), nearest first

    >>> nearest([[0], [1], [3]], 1)[0].ravel()
    array([1, 0, 1])
    """
    names, X = column_names(X), as_points(X)
    own = queries is None
    Q = X if queries is None else as_points(queries, "queries", columns=X.shape[1], names=names)
    k = as_count(n_neighbors, "n_neighbors", high=len(X) - own, why=f"X has {len(X)} rows")
    indices, distances = (_by_tree if X.shape[1] <= 10 else _by_tiles)(X, Q, k + own)
    if own:
        # Among duplicates a point need not come first, or at all: then the farthest one goes.
        itself = indices == np.arange(len(X))[:, None]
        itself[:, -1] |= ~itself.any(axis=1)
        indices, distances = indices[~itself], distances[~itself]
    return indices.reshape(-1, k), distances.reshape(-1, k)


def _by_tree(X: Floats, Q: Floats, k: int) -> tuple[Ints, Floats]:
    # The more dimensions, the less a split rules out, and the larger the leaves should be.
    distances, indices = KDTree(X, leafsize=max(10, 8 * (X.shape[1] - 1))).query(Q, k)
    return np.reshape(indices, (-1, k)), np.reshape(distances, (-1, k))


def _by_tiles(X: Floats, Q: Floats, k: int) -> tuple[Ints, Floats]:
    """Trees do not help in many dimensions, so measure every distance, a tile at a time."""
    indices, squares = np.zeros((len(Q), k), np.intp), np.full((len(Q), k), np.inf)
    side = max(600, 3 * X.shape[1])
    for top, left in product(range(0, len(Q), side), range(0, len(X), side)):
        rows, some = slice(top, top + side), X[left : left + side]
        D = squared_distances(some if Q is X and top == left else Q[rows], some)
        indices[rows], squares[rows] = _keep_nearest(indices[rows], squares[rows], D, left)
    order = squares.argsort(axis=1)
    return np.take_along_axis(indices, order, 1), np.sqrt(np.take_along_axis(squares, order, 1))


@compiled
def _keep_nearest(indices: IntMatrix, heaps: Matrix, D: Matrix, first: int) -> tuple[Ints, Floats]:
    """Offer each row of D, whose columns count from `first`, to a heap with its largest on top."""
    k = heaps.shape[1]
    for i in range(len(D)):
        heap, index = heaps[i], indices[i]
        for j, square in enumerate(D[i]):
            if square < heap[0]:
                place = 0
                while 2 * place + 1 < k:
                    child = 2 * place + 1
                    if child + 1 < k and heap[child + 1] > heap[child]:
                        child += 1
                    if heap[child] <= square:
                        break
                    heap[place], index[place], place = heap[child], index[child], child
                heap[place], index[place] = square, first + j
    return indices, heaps
