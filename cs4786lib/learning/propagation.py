"""Label propagation: semi-supervised learning on a graph whose edges join like with like.

Give each node a row Fᵢ of class scores. Hold the labeled rows at their one-hot labels Yᵢ, and

    minimize ½ Σᵢⱼ Aᵢⱼ ‖Fᵢ − Fⱼ‖².

At the minimum, every unlabeled row is the weighted average of its neighbors' rows. Fᵢc is then
the chance that a random walk from node i first meets a label of class c. `fit` finds that F, and
`spread` is a softer variant that may overrule a label.

A is a symmetric matrix of edge weights, dense or sparse. In y, −1 means "no label".
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, diags_array

from cs4786lib.learning.semi_supervised import as_partial, one_hot
from cs4786lib.numerics import graphs, laplacian_solve
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Matrix,
    as_adjacency,
    as_count,
    as_fraction,
    as_points,
)
from cs4786lib.numerics.runs import stepwise


@frozen
class Propagation:
    """Class scores on a graph.

    Attributes
    ----------
    scores : (n, k), the matrix F; a node that no label has reached has a row of zeros
    iterations : how many steps led to it, from the labels or from a solved linear system
    converged : whether one more step would leave every row as it is, to six digits
    """

    scores: Floats
    iterations: int
    converged: bool

    @property
    def labels(self) -> Ints:
        """(n,): each node's best class, or −1 if no label has reached it."""
        return np.where(self.scores.any(axis=1), self.scores.argmax(axis=1), -1)

    @property
    def probabilities(self) -> Floats:
        """(n, k): the scores, scaled to sum to 1. They are equal where no label has reached."""
        totals = self.scores.sum(axis=1, keepdims=True)
        even = np.full_like(self.scores, 1 / self.scores.shape[1])
        return np.divide(self.scores, totals, out=even, where=totals > 0)


def energy(A: ArrayLike | Matrix, F: ArrayLike) -> float:
    """Return ½ Σᵢⱼ Aᵢⱼ ‖Fᵢ − Fⱼ‖² for the (n, k) scores `F`: how much neighbors disagree.

    >>> energy([[0, 3], [3, 0]], [[1, 0], [0, 1]])
    6.0
    """
    A = as_adjacency(A)
    F = as_points(F, "F", rows=A.shape[0], of="nodes of A")
    i, j, weights = graphs.edges(csr_array(A))
    return float(weights @ ((F[i] - F[j]) ** 2).sum(axis=1))


def average(A: Matrix, F: Floats, Y: Floats) -> Floats:
    """Replace each row of F by its neighbors' weighted average, and put back the labels in Y.

    >>> Y = np.array([[1.0, 0.0], [0.0, 0.0], [0.0, 1.0]])
    >>> average(np.array([[0, 3, 0], [3, 0, 1], [0, 1, 0]]), Y, Y)[1]
    array([0.75, 0.25])
    """
    return np.where(Y.any(axis=1, keepdims=True), Y, A @ F / _degrees(A)[:, None])


def blend(A: Matrix, F: Floats, Y: Floats, alpha: float) -> Floats:
    """Return αSF + (1 − α)Y, where S = D^(−½) A D^(−½): one step of label spreading.

    >>> Y = np.array([[1.0], [0.0]])
    >>> blend(np.array([[0, 4], [4, 0]]), Y, Y, alpha=0.75).ravel()
    array([0.25, 0.75])
    """
    roots = np.sqrt(_degrees(A))[:, None]
    return alpha * (A @ (F / roots)) / roots + (1 - alpha) * Y


@stepwise
def steps(A: ArrayLike | Matrix, y: ArrayLike, max_iter: int = 1000) -> Iterator[Propagation]:
    """Yield the labels alone, and then the scores after each `average`. They approach `fit`'s.

    >>> path = np.eye(4, k=1) + np.eye(4, k=-1)
    >>> [float(state.scores[1, 0]) for state in steps(path, [0, -1, -1, 1], max_iter=3)]
    [0.0, 0.5, 0.5, 0.625]
    """
    graph, Y = _problem(A, y)
    max_iter = as_count(max_iter, "max_iter", low=0)

    F = Y.copy()
    for iteration in range(max_iter + 1):
        following = average(graph, F, Y)
        yield Propagation(F, iteration, converged := _settled(F, following))
        if converged:
            return
        F = following


def fit(A: ArrayLike | Matrix, y: ArrayLike) -> Propagation:
    """Solve L_UU F_U = A_UK Y_K, where L = D − A, the nodes K are labeled, and U are not.

    Nodes with no path to any label get the label −1.

    >>> path = np.eye(5, k=1) + np.eye(5, k=-1)
    >>> fit(path, [0, -1, -1, -1, 1]).scores[:, 1].round(12)
    array([0.  , 0.25, 0.5 , 0.75, 1.  ])
    """
    graph, Y = _problem(A, y)
    labeled, pieces = Y.any(axis=1), graphs.components(graph)
    U = np.flatnonzero(np.isin(pieces, pieces[labeled]) & ~labeled)
    F, rows = Y.copy(), graph[U]
    if len(U):
        L = diags_array(rows.sum(axis=1), format="csr") - rows[:, U]
        F[U] = laplacian_solve.solve(L, rows @ Y).clip(min=0)
    # Every walk ends at some label, so a row that does not sum to 1 was lost to rounding.
    if not (np.abs(F[U].sum(axis=1) - 1) < 1e-4).all():
        raise ValueError(
            "Some nodes of A are joined to the labels only by edges so light that rounding loses "
            "them. Use a larger sigma or a neighbor graph, or label one of those nodes."
        )
    return Propagation(F, 0, _settled(F, average(graph, F, Y)))


def spread(A: ArrayLike | Matrix, y: ArrayLike, alpha: float = 0.9) -> Propagation:
    """Label spreading: solve (I − αS)F = (1 − α)Y, whose solution `blend` leaves unchanged.

    A small `alpha` trusts the labels, and one near 1 trusts the graph.

    >>> spread(1 - np.eye(4), [0, 0, 0, 1]).labels  # three friends overrule the last label
    array([0, 0, 0, 0])
    """
    graph, Y = _problem(A, y)
    alpha = as_fraction(alpha, "alpha", below=1, cure="It is how much the graph is trusted.")
    degrees = _degrees(graph)
    roots = np.sqrt(degrees)[:, None]
    M = diags_array(degrees, format="csr") - alpha * graph  # D^½ (I − αS) D^½
    F = roots * laplacian_solve.solve(M, (1 - alpha) * roots * Y).clip(min=0)
    # Far from every label, scores can be smaller than the solver's error. Blending only adds
    # positive numbers, so it gets their digits right.
    for iteration in range(1000):
        following = blend(graph, F, Y, alpha)
        if _settled(F, following):
            return Propagation(F, iteration, True)
        F = following
    return Propagation(F, iteration + 1, False)


def _problem(A: ArrayLike | Matrix, y: ArrayLike) -> tuple[csr_array, Floats]:
    graph = csr_array(as_adjacency(A))
    return graph, one_hot(as_partial(y, graph.shape[0]))


def _degrees(A: Matrix) -> Floats:
    """Row sums, with 1 for an isolated node, so that dividing leaves its zeros alone."""
    degrees = A.sum(axis=1)
    return np.where(degrees > 0, degrees, 1.0)


def _settled(F: Floats, following: Floats) -> bool:
    return bool((np.abs(following - F) <= 1e-6 * following.sum(axis=1, keepdims=True)).all())
