import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.sparse.csgraph import floyd_warshall

from cs4786lib.numerics.graphs import neighbor_graph
from cs4786lib.reduction import isomap


@pytest.mark.parametrize("seed", range(12))
def test_any_graph_connected_or_not(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 120)
    W = np.triu(rng.exponential(size=(n, n)) * (rng.random((n, n)) < rng.uniform(0, 8 / n)), 1)
    graph = csr_array(W + W.T)
    for end, length in enumerate(floyd_warshall(graph)[0]):
        if np.isinf(length):
            with pytest.raises(ValueError, match="No path"):
                isomap.shortest_path(graph, 0, end)
        else:
            path = isomap.shortest_path(graph, 0, end)
            assert_allclose((W + W.T)[path[:-1], path[1:]].sum(), length)


def test_edges_of_length_zero():
    places = np.repeat(np.arange(30.0), 2)
    G = isomap.geodesics(neighbor_graph(places[:, None], 5))
    assert_allclose(G, abs(places[:, None] - places))


def test_a_negative_length_is_refused():
    with pytest.raises(ValueError, match="zero or more"):
        isomap.geodesics(csr_array([[0, -1], [-1, 0]]))


@pytest.mark.parametrize(("d", "n_neighbors"), [(2, 6), (30, 12), (30, 150)])
def test_sparse_and_dense_neighbor_graphs(d, n_neighbors):
    graph = neighbor_graph(np.random.default_rng(0).normal(size=(400, d)), n_neighbors)
    assert_allclose(isomap.geodesics(graph), floyd_warshall(graph), rtol=1e-13)
