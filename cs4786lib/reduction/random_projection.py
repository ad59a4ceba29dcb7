"""Random projection: a linear map, drawn by tossing coins, that nearly keeps every distance.

Fill a d×k matrix W with independent entries ±1/√k, and embed the points as Y = XW. For any
vector x that was chosen without seeing W, the ratio ‖Wᵀx‖² / ‖x‖² has mean 1 and variance below
2/k, whatever d is. The Johnson-Lindenstrauss lemma follows: with

    k ≥ (4 ln n + 2 ln(1/δ)) / (ε²/2 − ε³/3),

all squared distances among n points stay within a factor 1 ± ε, with probability above 1 − δ.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from cs4786lib.numerics.distances import squared_distances
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Names,
    Seed,
    as_count,
    as_features,
    as_fraction,
    as_points,
    as_vector,
    column_names,
    limit_pairs,
)


@frozen
class RandomProjection:
    """A drawn map.

    Attributes
    ----------
    directions : (d, k), the matrix W, with entries ±1/√k
    names : those of the training columns, if they had any
    """

    directions: Floats
    names: Names = None

    def transform(self, X: ArrayLike | sparse.sparray) -> Floats:
        """Embed (m, d) points, dense or sparse, as the dense (m, k) array Y = XW.

        Nothing is centered: a shift moves every embedded point alike, and changes no distance.
        """
        return as_features(X, columns=len(self.directions), names=self.names) @ self.directions


def sign_matrix(d: int, k: int, rng: Seed = None) -> Floats:
    """Draw a (d, k) matrix whose entries are +1/√k or −1/√k, each by its own fair coin.

    >>> np.unique(sign_matrix(100, 4, rng=0))
    array([-0.5,  0.5])
    """
    d, k = as_count(d, "d"), as_count(k, "k")
    eights = np.frombuffer(np.random.default_rng(rng).bytes(math.ceil(d * k / 8)), np.uint8)
    coins = np.unpackbits(eights, count=d * k).view(np.int8)  # one random byte is eight tosses
    return (2 * coins - 1).reshape(d, k) * np.float64(1 / math.sqrt(k))


def fit(X: ArrayLike | sparse.sparray, k: int, *, rng: Seed = None) -> RandomProjection:
    """Draw a map to k dimensions for the (n, d) points `X`, dense or sparse.

    The map depends on d, k and `rng` alone, so the same seed gives the same map for any points
    with d columns. k may exceed d, though nothing is saved then.

    >>> X = np.eye(3, 10_000)
    >>> fit(X, k=50, rng=0).transform(X).shape
    (3, 50)
    """
    return RandomProjection(sign_matrix(as_features(X).shape[1], k, rng), column_names(X))


def ratio_variance(x: ArrayLike, k: int) -> float:
    """Return the variance of ‖Wᵀx‖² / ‖x‖² over draws of W: (2/k)(1 − Σⱼ xⱼ⁴ / ‖x‖⁴).

    >>> round(ratio_variance([1, 2, 3], k=2), 12)
    0.5
    """
    x, k = as_vector(x, "x", letter="d"), as_count(k, "k")
    if not x.any():
        raise ValueError("x is zero, so the ratio is 0/0. Pass the difference of distinct points.")
    squares = (x / np.abs(x).max()) ** 2  # rescaled, so that fourth powers cannot overflow
    return float(2 / k * (1 - squares @ squares / squares.sum() ** 2))


def dimensions_needed(n: int, epsilon: float, delta: float = 1.0) -> int:
    """Return the k at which n points' squared distances all stay within a factor 1 ± epsilon.

    That is (4 ln n + 2 ln(1/δ)) / (ε²/2 − ε³/3), rounded up, and a draw then fails with
    probability below `delta`. The default gives the lemma's classical form, which promises
    only that a draw succeeds with probability at least 1/n.

    >>> dimensions_needed(1_000_000, 0.5), dimensions_needed(1_000_000, 0.5, delta=0.01)
    (664, 774)
    """
    n = as_count(n, "n", low=2, why="a distance takes two points")
    epsilon, delta = as_fraction(epsilon, "epsilon", below=1), as_fraction(delta, "delta")
    return math.ceil((4 * math.log(n) - 2 * math.log(delta)) / (epsilon**2 / 2 - epsilon**3 / 3))


def distance_ratios(X: ArrayLike, Y: ArrayLike) -> Floats:
    """Return ‖yᵢ − yⱼ‖² / ‖xᵢ − xⱼ‖² for the (n, d) points X and their (n, k) embedding Y.

    The pairs i < j come in the order (0, 1), (0, 2), …, (1, 2), …. Those with xᵢ = xⱼ have no
    ratio, and are left out. n is at most 12,000.

    >>> distance_ratios([[0, 0], [3, 4], [3, 4]], [[0], [10], [10]])
    array([4., 4.])
    """
    X = as_points(X, min_rows=2)
    Y = as_points(Y, "Y", rows=len(X), of="rows of X")
    limit_pairs(len(X), "distance_ratios")
    before = squared_distances(X)
    pairs = np.triu(before > 0, 1)
    before = before[pairs]
    return squared_distances(Y)[pairs] / before
