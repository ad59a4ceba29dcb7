"""Isomap: flattening a curved sheet by measuring distances along it.

A straight line is a good measure only between close neighbors. So join each point to its
neighbors, and let the *geodesic* distance between two points be the length of the shortest path,

    Gᵢⱼ = min over paths i = p₀, p₁, …, pₘ = j of Σₜ ‖x_{pₜ} − x_{pₜ₋₁}‖.

Classical scaling of G then draws the sheet flat.
"""

import heapq

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

from cs4786lib.numerics.compiled import IntVector, Vector, compiled
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.graphs import neighbor_graph, require_connected
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    as_adjacency,
    as_count,
    as_distances,
    as_points,
    column_names,
    limit_pairs,
)
from cs4786lib.numerics.neighbors import nearest
from cs4786lib.reduction import mds

CURE = "Raise n_neighbors, or embed each component by itself."


@frozen
class Isomap:
    """A flattened sheet.

    Attributes
    ----------
    embedding : (n, k), centered; a column whose eigenvalue is not positive is all zeros
    eigenvalues : (k,), those of classical scaling, largest first
    geodesics : (n, n), the lengths of the shortest paths
    graph : (n, n), sparse: the lengths of the edges between neighbors
    X : (n, d), the training points
    n_neighbors : how many neighbors each point chose
    names : those of the training columns, if they had any
    """

    embedding: Floats
    eigenvalues: Floats
    geodesics: Floats
    graph: csr_array
    X: Floats
    n_neighbors: int
    names: Names = None

    def transform(self, X: ArrayLike) -> Floats:
        """Embed (m, d) new points, as (m, k), without moving the training points.

        A new point's paths enter the graph at one of its neighbors. Their squared lengths give its
        dot products b with the training points, as in `mds.gram`, and its place y solves Yy = b.
        """
        new = as_points(X, columns=self.X.shape[1], names=self.names)
        neighbors, lengths = nearest(self.X, self.n_neighbors, new)
        mean_squares = np.einsum("ij,ij->j", self.geodesics, self.geodesics) / len(self.X)
        inverse = self.embedding / np.where(self.eigenvalues > 0, self.eigenvalues, np.inf)
        Y = np.empty((len(new), len(self.eigenvalues)))
        for row, (near, length) in enumerate(zip(neighbors, lengths, strict=True)):
            paths = (length[:, None] + self.geodesics[near]).min(axis=0)
            b = -0.5 * (paths**2 - mean_squares)
            Y[row] = (b - b.mean()) @ inverse
        return Y


@compiled
def _dijkstra(
    starts: IntVector, ends: IntVector, lengths: Vector, source: int
) -> tuple[Floats, Ints]:
    """Return each node's distance from `source`, and the node before it on the way there.

    The edges that leave node i are numbered from ``starts[i]`` up to ``starts[i + 1]``.
    """
    n = len(starts) - 1
    known, before = np.full(n, np.inf), np.full(n, -1)
    known[source] = 0
    waiting = [(0.0, source)]
    while waiting:
        distance, i = heapq.heappop(waiting)  # the nearest of those not yet settled
        if distance > known[i]:  # a shorter path has settled it already
            continue
        for edge in range(starts[i], starts[i + 1]):
            j, through_i = ends[edge], distance + lengths[edge]
            if through_i < known[j]:
                known[j], before[j] = through_i, i
                heapq.heappush(waiting, (through_i, j))
    return known, before


def _edges(graph: csr_array) -> tuple[Ints, Ints, Floats]:
    """The graph as `_dijkstra` takes it. A stored 0 is an edge between duplicates."""
    as_adjacency(graph, "graph")
    graph = csr_array(graph)
    return graph.indptr.astype(np.intp), graph.indices.astype(np.intp), graph.data


def geodesics(graph: csr_array) -> Floats:
    """Return the (n, n) lengths of the shortest paths in a connected `graphs.neighbor_graph`.

    >>> geodesics(neighbor_graph([[0, 0], [3, 0], [3, 4]], 1))[0]
    array([0., 3., 7.])
    """
    n, edges = graph.shape[0], _edges(graph)
    limit_pairs(n, "Isomap")
    require_connected(graph, CURE)
    G = np.empty((n, n))
    for i in range(n):
        G[i], _ = _dijkstra(*edges, i)
        G[i, :i] = G[:i, i]  # the way back is as long, but its sum may round differently
    return G


def shortest_path(graph: csr_array, start: int, end: int) -> Ints:
    """Return the nodes on a shortest path from `start` to `end`, both included.

    >>> shortest_path(neighbor_graph([[0], [3], [1], [7]], 1), 0, 3)
    array([0, 2, 1, 3])
    """
    n = graph.shape[0]
    start = as_count(start, "start", 0, n - 1, f"the graph has {n} nodes")
    end = as_count(end, "end", 0, n - 1, f"the graph has {n} nodes")
    lengths, toward_end = _dijkstra(*_edges(graph), end)
    if np.isinf(lengths[start]):
        raise ValueError(f"No path joins nodes {start} and {end}. {CURE}")
    path = [start]
    while path[-1] != end:
        path.append(toward_end[path[-1]])
    return np.array(path, dtype=np.intp)


def fit(X: ArrayLike, k: int, n_neighbors: int = 10) -> Isomap:
    """Embed the (n, d) points `X` in k dimensions: neighbors, graph, shortest paths, scaling.

    >>> corner = [[0, 0], [3, 0], [3, 4]]
    >>> fit(corner, k=1, n_neighbors=1).embedding.ravel().round(3)
    array([-3.333, -0.333,  3.667])
    """
    names, X = column_names(X), as_points(X, min_rows=2)
    limit_pairs(len(X), "Isomap")
    k = as_count(k, "k", high=len(X), why=f"X has {len(X)} rows")
    graph = neighbor_graph(X, n_neighbors)
    G = geodesics(graph)
    flat = mds.classical(G, k)
    return Isomap(flat.embedding, flat.eigenvalues, G, graph, X.copy(), n_neighbors, names)


def residual_variance(G: ArrayLike, Y: ArrayLike) -> float:
    """Return 1 − ρ², where ρ correlates the (n, n) distances `G` with those in the (n, k) map `Y`.

    It is 0 if the map is right up to scale, and it stops falling once k is the sheet's dimension.

    >>> round(residual_variance([[0, 1, 3], [1, 0, 2], [3, 2, 0]], [[0], [2], [6]]), 9)
    0.0
    """
    G = as_distances(G, "G")
    Y = as_points(Y, "Y", rows=len(G), of="points of G")
    wanted, drawn = squareform(G, checks=False), pdist(Y)
    if np.ptp(wanted) == 0 or np.ptp(drawn) == 0:
        raise ValueError("All distances in G, or all in Y, are equal, so they have no correlation.")
    return float(1 - np.corrcoef(wanted, drawn)[0, 1] ** 2)
