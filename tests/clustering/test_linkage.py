import itertools

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist, squareform

from cs4786lib import datasets
from cs4786lib.clustering import kmeans, linkage, spanning_tree
from cs4786lib.display.dendrograms import dendrogram, places
from cs4786lib.numerics.scores import adjusted_rand
from tests.tracing import entered

every_method = pytest.mark.parametrize("method", linkage.METHODS)


def by_definition(A, B, method):
    if method == "ward":
        both, a, b = (len(C) * C.var(axis=0).sum() for C in (np.vstack([A, B]), A, B))
        return np.sqrt(2 * max(both - a - b, 0))
    return {"single": np.min, "complete": np.max, "average": np.mean}[method](cdist(A, B))


@pytest.mark.parametrize(
    ("method", "heights"),
    [("single", [1, 2, 4, 5]), ("complete", [1, 3, 5, 12]), ("average", [1, 2.5, 5, 49 / 6])],
)
def test_five_points_on_a_line(method, heights):
    assert_allclose(linkage.fit([[0], [1], [3], [7], [12]], method).heights, heights)


@every_method
@pytest.mark.parametrize(("n", "d"), [(2, 1), (3, 2), (60, 1), (700, 3), (400, 90), (2600, 2)])
def test_agrees_with_scipy(method, n, d):
    X = np.random.default_rng(n).normal(5, np.linspace(1, 3, d), (n, d))
    tree, expected = linkage.fit(X, method), hierarchy.linkage(X, method)
    assert_allclose(tree.merges, expected)
    k = min(n - 1, 7)
    assert adjusted_rand(tree.cut(k), hierarchy.fcluster(expected, k, "maxclust")) == 1


@every_method
def test_a_table_of_road_distances(method):
    D, _ = datasets.eurodist()
    before = D.copy()
    heights = hierarchy.linkage(squareform(D), method)[:, 2]
    assert_allclose(linkage.from_distances(D, method).heights, heights)
    assert_allclose([s.height for s in linkage.steps_from_distances(D, method)][1:], heights)
    assert_array_equal(D, before)


@every_method
def test_steps_hold_the_defined_distances_and_agree_with_fit(method):
    X = np.random.default_rng(1).normal(size=(14, 3))
    tree, states = linkage.fit(X, method), list(linkage.steps_from_distances(cdist(X, X), method))
    assert_allclose([state.height for state in states], [0, *tree.heights])
    for k, state in zip(range(14, 0, -1), states, strict=True):
        assert adjusted_rand(state.labels, tree.cut(k)) == 1
        for a, b in itertools.permutations(range(k), 2):
            expected = by_definition(X[state.labels == a], X[state.labels == b], method)
            assert state.proximity[a, b] == pytest.approx(expected)


@every_method
@pytest.mark.parametrize("seed", range(8))
def test_under_ties_every_merge_is_of_a_closest_pair(method, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (18, 2)) * 0.1 if seed else np.eye(30)
    clusters = {i: X[[i]] for i in range(len(X))}
    gaps = {}
    for new, (a, b, height, size) in enumerate(linkage.fit(X, method).merges, start=len(X)):
        pairs = list(itertools.combinations(clusters, 2))
        for i, j in set(pairs) - set(gaps):
            gaps[i, j] = by_definition(clusters[i], clusters[j], method)
        assert_allclose([gaps[a, b], min(gaps[pair] for pair in pairs)], height, atol=1e-7)
        clusters[new] = np.vstack([clusters.pop(a), clusters.pop(b)])
        assert len(clusters[new]) == size


@every_method
def test_ties_still_give_exactly_k_contiguous_clusters(method):
    for n in 4, 41:
        tree = linkage.fit(np.arange(n)[:, None], method)
        for k in range(1, n + 1):
            assert set(tree.cut(k)) == set(range(k))
            assert np.count_nonzero(np.diff(tree.cut(k))) == k - 1


@every_method
def test_inputs_with_few_mutual_neighbors_stay_right(method):
    widening = np.arange(1500.0)[:, None] ** 1.5
    assert not linkage.fit(np.ones((1500, 2)), method).heights.any()
    heights = linkage.fit(widening, method).heights
    assert_allclose(heights, hierarchy.linkage(widening, method)[:, 2])


@every_method
@pytest.mark.parametrize("d", [2, 30])
def test_far_from_the_origin_and_far_apart(method, d):
    X = np.random.default_rng(2).integers(0, 2**20, (50, d)) / 2**16
    near = linkage.fit(X, method)
    assert_allclose(linkage.fit(X + 1e9, method).merges, near.merges)
    both = linkage.fit(np.vstack([X, X + 1e9]), method)
    assert_allclose(both.heights[:-1], near.heights.repeat(2))


@pytest.mark.parametrize(("n", "d"), [(250, 3), (900, 1), (600, 50)])
@pytest.mark.parametrize(("shift", "apart"), [(0, 0), (1e4, 1e3), (1e8, 0), (0, 1e9)])
def test_ward_with_duplicates_far_from_the_origin(n, d, shift, apart):
    X = np.random.default_rng(d).normal(shift, 1, (n, d))
    X[::3] += apart
    X[:40] = X[40:80]
    assert_allclose(linkage.fit(X).heights, hierarchy.linkage(X, "ward")[:, 2], rtol=1e-9)


def test_under_ties_ward_merges_closest_pairs():
    X = np.random.default_rng(6).integers(0, 18, (400, 2)) * 0.1
    means, sizes = dict(enumerate(X)), dict.fromkeys(range(400), 1)
    for new, (a, b, height, size) in enumerate(linkage.fit(X).merges, start=400):
        M, inverses = np.array([*means.values()]), 1 / np.array([*sizes.values()])
        table = cdist(M, M) * np.sqrt(2 / (inverses[:, None] + inverses))
        np.fill_diagonal(table, np.inf)
        i, j = map([*means].index, (a, b))
        assert_allclose([table[i, j], table.min()], height, atol=1e-12)
        means[new] = (sizes.pop(a) * means.pop(a) + sizes.pop(b) * means.pop(b)) / size
        sizes[new] = size


@pytest.mark.parametrize("n", [300, 2600])
def test_single_link_is_the_spanning_tree_even_under_ties(n):
    X = np.random.default_rng(n).integers(0, 40, (n, 2))
    tree = spanning_tree.tree_of_points(X)
    assert_array_equal(linkage.fit(X, "single").merges, linkage.from_edges(tree).merges)
    assert_allclose(np.sort(tree.lengths), hierarchy.linkage(X, "single")[:, 2])
    assert_allclose(tree.lengths, np.linalg.norm(X[tree.ends[:, 0]] - X[tree.ends[:, 1]], axis=1))


def test_a_table_may_hold_negative_zero_or_lie_in_column_order():
    D = np.array([[0, 3, -0.0], [3, 0, 4], [-0.0, 4, 0]])
    assert linkage.from_distances(D, "single").merges.tolist() == [[0, 2, 0, 2], [1, 3, 3, 3]]
    X = np.random.default_rng(7).normal(size=(300, 2))
    for method in linkage.METHODS:
        tree = linkage.from_distances(np.asfortranarray(cdist(X, X)), method)
        assert_allclose(tree.merges, hierarchy.linkage(X, method))


def test_wards_heights_add_up_to_the_k_means_cost():
    X = datasets.faithful().X
    tree = linkage.fit(X, "ward")
    for k in 1, 2, 9:
        cost = kmeans.cost(X, tree.cut(k), kmeans.update(X, tree.cut(k), k))
        assert (tree.heights[: len(X) - k] ** 2).sum() / 2 == pytest.approx(cost)


def test_single_link_leaves_the_widest_gap_of_any_split():
    X = np.random.default_rng(3).normal(size=(9, 2))
    splits = [np.array(z) for z in itertools.product([False, True], repeat=9)][1:-1]
    tree = linkage.fit(X, "single")
    assert max(cdist(X[z], X[~z]).min() for z in splits) == pytest.approx(tree.heights[-1])


@pytest.mark.parametrize("n", [80, 2600])
def test_the_spanning_tree_is_minimal(n):
    X = np.random.default_rng(4).normal(size=(n, 3))
    ends, lengths = spanning_tree.tree_of_points(X)
    assert_allclose(lengths, np.linalg.norm(X[ends[:, 0]] - X[ends[:, 1]], axis=1))
    assert len(np.unique(ends)) == n
    if n < 100:
        expected = minimum_spanning_tree(cdist(X, X)).nonzero()
        assert set(map(frozenset, ends)) == set(map(frozenset, zip(*expected, strict=True)))
    assert spanning_tree.tree_of_points([[0], [0], [1]]).lengths.tolist() == [0, 1]


def test_cuts_are_nested_and_keep_their_labels():
    tree = linkage.fit(datasets.penguins().X)
    for k in range(1, 12):
        coarse, fine = tree.cut(k), tree.cut(k + 1)
        assert set(fine[coarse != fine]) == {k} and len(set(coarse[fine == k])) == 1
        assert_array_equal(tree.cut_at(tree.heights[-k]), coarse)


def test_accepts_lists_integers_and_data_frames():
    X = np.array([[0, 200], [1, 255], [250, 4], [255, 1], [90, 90]])
    expected = hierarchy.linkage(X.astype(float), "ward")
    for same in X, X.tolist(), X.astype(np.uint8), pytest.importorskip("pandas").DataFrame(X):
        assert_allclose(linkage.fit(same).merges, expected)


def test_the_dendrogram_has_scipys_order_and_a_bracket_for_each_merge():
    tree, ax = linkage.fit(np.random.default_rng(5).normal(size=(30, 2))), Figure().subplots()
    assert_array_equal(places(tree.merges)[:30].argsort(), hierarchy.leaves_list(tree.merges))
    dendrogram(ax, tree.merges, tree.cut(2))
    tops = [line.get_ydata()[1::5] for line in ax.lines]
    assert_allclose(tops[0], tree.heights[-1:])
    assert_allclose(np.sort(np.concatenate(tops)), tree.heights)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: linkage.fit([[0], [1]], "centroid"), "'single', 'complete', 'average', 'ward'"),
        (lambda: linkage.steps_from_distances([[0, 1], [1, 0]], "centroid"), "but is 'centroid'"),
        (lambda: linkage.fit([[0], [np.nan]]), r"X\[1, 0\] is nan"),
        (lambda: linkage.fit([[0, 1]]), "at least 2 rows"),
        (lambda: linkage.fit(np.zeros((12_001, 1))), "at most 12,000"),
        (lambda: linkage.from_distances([[0, 1], [2, 0]]), "symmetric"),
        (lambda: linkage.fit([[0], [1]]).cut(3), "from 1 to 2"),
        (lambda: linkage.fit([[0], [1]]).cut_at(-1), "height must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_fit_runs_the_taught_steps():
    X = datasets.faithful().X
    assert "spanning_tree.tree_of_points" in entered(linkage.fit, X, "single")
    assert "linkage.nearest_neighbor_chain" in entered(linkage.fit, X, "ward")
    # A trace cannot see into compiled code, so run the same loop as Python.
    chain = linkage.nearest_neighbor_chain.__wrapped__
    assert "linkage.merged_row" in entered(chain, cdist(X[:9], X[:9]), "average")
