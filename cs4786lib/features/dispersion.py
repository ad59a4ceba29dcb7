"""The friend who stands out: Backstrom and Kleinberg's dispersion, against embeddedness.

Look at one person u, the ego, and at the ties among u's friends. A friend v's embeddedness is the
number of friends that u and v share. Its dispersion is the number of unordered pairs {s, t} of
those mutual friends who are strangers: s and t have no tie, and among u's friends nobody but v
knows them both. High dispersion marks someone who, like u, belongs to several separate circles.

Every function takes the (n, n) adjacency matrix of an undirected graph, dense or sparse, and
returns a score for each node. Weights and self-loops are ignored. The ego scores 0, and so does
anyone who is not the ego's friend. With m friends, dispersion takes two m×m matrix products, and
so time m³.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, issparse

from cs4786lib.numerics.inputs import Floats, Ints, Matrix, as_adjacency, as_count, limit_pairs


def neighborhood(A: ArrayLike | Matrix, ego: int) -> tuple[NDArray[np.bool_], Floats]:
    """Return which of the n nodes are the ego's m friends, and the (m, m) 0/1 ties among them.

    >>> neighborhood([[0, 1, 1], [1, 0, 0], [1, 0, 0]], ego=0)[0]
    array([False,  True,  True])
    """
    A = as_adjacency(A)
    n = A.shape[0]
    ego = as_count(ego, "ego", low=0, high=n - 1, why=f"A has {n} nodes")
    is_friend = csr_array(A[[ego]]).toarray()[0] > 0
    is_friend[ego] = False
    limit_pairs(int(is_friend.sum()), "An ego's neighborhood", limit=5000)
    among = A[is_friend][:, is_friend]
    ties = ((csr_array(among).toarray() if issparse(among) else among) > 0).astype(float)
    np.fill_diagonal(ties, 0)
    return is_friend, ties


def _for_every_node(is_friend: NDArray[np.bool_], values: ArrayLike) -> Ints:
    scores = np.zeros(len(is_friend), np.intp)
    scores[is_friend] = values
    return scores


def embeddedness(A: ArrayLike | Matrix, ego: int) -> Ints:
    """(n,): how many friends each of the ego's friends shares with the ego.

    >>> embeddedness([[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0]], ego=0)
    array([0, 2, 1, 1])
    """
    is_friend, ties = neighborhood(A, ego)
    return _for_every_node(is_friend, ties.sum(axis=1))


def lone_bridges(ties: Floats) -> Floats:
    """(m, m): 1 for each two friends who have no tie, and exactly one common friend in `ties`.

    Two mutual friends of u and v always have v in common, so this marks the strangers for every v.

    >>> lone_bridges(np.array([[0.0, 1, 1], [1, 0, 0], [1, 0, 0]]))[1]
    array([0., 0., 1.])
    """
    apart = (ties @ ties.T == 1) & (ties == 0)
    np.fill_diagonal(apart, False)
    return apart.astype(float)


def strangers(A: ArrayLike | Matrix, ego: int, friend: int) -> Ints:
    """Return the pairs of nodes, one in each row, that count toward `friend`'s dispersion.

    >>> strangers([[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0]], ego=0, friend=1)
    array([[2, 3]])
    """
    is_friend, ties = neighborhood(A, ego)
    if not is_friend[as_count(friend, "friend", low=0, high=len(is_friend) - 1)]:
        raise ValueError(f"friend must be joined to the ego, node {ego}, but {friend} is not.")
    nodes = np.flatnonzero(is_friend)
    mutual = ties[np.searchsorted(nodes, friend)]
    return nodes[np.argwhere(np.triu(lone_bridges(ties) * np.outer(mutual, mutual)))]


def _dispersion(ties: Floats) -> Floats:
    reached = ties @ lone_bridges(ties)
    return np.einsum("vs,vs->v", reached, ties) / 2  # each pair comes twice


def absolute(A: ArrayLike | Matrix, ego: int) -> Ints:
    """(n,): each friend's dispersion.

    >>> absolute([[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0]], ego=0)
    array([0, 1, 0, 0])
    """
    is_friend, ties = neighborhood(A, ego)
    return _for_every_node(is_friend, _dispersion(ties))


def normalized(A: ArrayLike | Matrix, ego: int) -> Floats:
    """(n,): each friend's dispersion divided by their embeddedness; 0 with no mutual friends.

    >>> normalized([[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0]], ego=0)
    array([0. , 0.5, 0. , 0. ])
    """
    is_friend, ties = neighborhood(A, ego)
    scores = np.zeros(len(is_friend))
    scores[is_friend] = _dispersion(ties) / ties.sum(axis=1).clip(min=1)
    return scores
