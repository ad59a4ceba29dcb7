"""SVCCA: how alike two layers are, whatever the order, sign, scale or mixture of their units.

Show n inputs to a layer of p units. Column c of the n×p activations is unit c, as a vector
with one entry for each input, and the layer is the subspace that its centered columns span. SVCCA
keeps the directions that hold most of each layer's variance (SVD), and finds the cosines of the
angles between the two subspaces that are left (CCA). Their mean is the layers' similarity.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Seed,
    as_count,
    as_fraction,
    as_points,
    column_names,
)
from cs4786lib.numerics.rank import ROUNDING
from cs4786lib.numerics.scaling import center
from cs4786lib.reduction import cca, pca, tsne


@frozen
class Subspace:
    """The r main directions of a layer, seen on n inputs.

    Attributes
    ----------
    mean : (p,), each unit's mean activation
    weights : (p, r), the mixture of units that makes each direction
    basis : (n, r), (activations − mean) @ weights: uncorrelated columns with variance 1
    """

    mean: Floats
    weights: Floats
    basis: Floats

    @property
    def rank(self) -> int:
        """r, the number of directions."""
        return self.basis.shape[1]


@frozen
class SVCCA:
    """A comparison of two layers.

    Attributes
    ----------
    pairs : the matching mixtures of each layer's units, best first
    ranks : how many directions each layer kept; there are as many pairs as the smaller number
    chance : the `chance_level` for these ranks and this many inputs
    """

    pairs: cca.CCA
    ranks: tuple[int, int]
    chance: float

    @property
    def correlations(self) -> Floats:
        """Each pair's correlation, largest first."""
        return self.pairs.correlations

    @property
    def similarity(self) -> float:
        """The mean correlation, from 0 to 1. Read it beside `chance` and `ranks`."""
        return float(self.correlations.mean())

    def transform(self, A: ArrayLike, B: ArrayLike) -> tuple[Floats, Floats]:
        """Return each pair's two mixtures on the activations A and B, which may be new ones."""
        return self.pairs.transform(A, B, names="AB")


def directions_needed(variances: Floats, share: float) -> int:
    """Return how many of the `variances`, largest first, it takes to reach `share` of their sum.

    >>> directions_needed(np.array([8.0, 4.0, 2.0, 2.0]), 0.75)
    2
    """
    totals = np.cumsum(variances)
    return int(np.argmax(totals >= (share - 1e-9) * totals[-1])) + 1  # rounding must not add one


def subspace(A: ArrayLike, share: float = 0.99, name: str = "A") -> Subspace:
    """Keep the principal directions that hold `share` of the variance of the (n, p) activations.

    A share of 1 keeps every direction that varies at all. Errors call the layer by its `name`.

    >>> subspace([[0, 0, 7], [10, 0.1, 7], [20, 0, 7], [30, 0.1, 7]]).rank
    1
    """
    share = as_fraction(share, "share", cure="For 99%, pass 0.99.")
    centered, mean = center(as_points(A, name, min_rows=2))
    n, p = centered.shape
    if (np.abs(centered).max(axis=0) <= ROUNDING * np.abs(mean)).all():
        raise ValueError(f"{name} is the same on every input, so nothing can correlate with it.")
    if share == 1:
        weights = cca.whitener(centered, mean=mean)  # it can tell faint directions from rounding
    else:
        variances, V = pca.from_covariance(centered, p) if p <= n else pca.from_svd(centered, n)
        r = directions_needed(variances, share)
        weights = V[:, :r] / np.sqrt(variances[:r])
    return Subspace(mean, weights, centered @ weights)


def correlations(first: Subspace, second: Subspace) -> Floats:
    """Return the canonical correlations of two subspaces, largest first.

    Both bases are white already, so these are the singular values of their cross-covariance.
    Unlike `fit`, this does not object when too few inputs force some of them to 1.

    >>> correlations(subspace([[1], [2], [3]]), subspace([[1], [3], [2]])).round(12)
    array([0.5])
    """
    _check_rows(first, second)
    cross = cca.cross_covariance(first.basis, second.basis)
    return np.linalg.svd(cross, compute_uv=False).clip(max=1)


def chance_level(n: int, first_rank: int, second_rank: int) -> float:
    """Return √(larger rank / (n − 1)), which bounds the mean similarity of unrelated layers.

    If one layer's n inputs are shuffled, the squared correlations average exactly the square of
    this. The similarity itself averages somewhat less.

    >>> chance_level(101, 4, 25)
    0.5
    """
    n, why = as_count(n, "n", low=2), "centered vectors have n − 1 dimensions"
    larger = max(as_count(r, "A rank", high=n - 1, why=why) for r in (first_rank, second_rank))
    return float(np.sqrt(larger / (n - 1)))


def shuffled(first: Subspace, second: Subspace, repeats: int = 20, rng: Seed = None) -> Floats:
    """Return `repeats` similarities, each with the second layer's inputs in a new random order.

    Shuffling keeps each layer's own structure and destroys their relation, so this is chance.

    >>> layer = subspace(np.arange(1000).reshape(-1, 1))
    >>> bool(shuffled(layer, layer, rng=0).max() < 0.2)
    True
    """
    rng = np.random.default_rng(rng)
    copies = (
        Subspace(second.mean, second.weights, rng.permutation(second.basis))
        for _ in range(as_count(repeats, "repeats"))
    )
    return np.array([correlations(first, copy).mean() for copy in copies])


def _check_rows(first: Subspace, second: Subspace) -> None:
    if len(first.basis) != len(second.basis):
        raise ValueError(
            f"One layer has {len(first.basis)} rows and the other has {len(second.basis)}. "
            "Show both the same inputs, in the same order."
        )


def _check_room(first: Subspace, second: Subspace) -> None:
    _check_rows(first, second)
    n = len(first.basis)
    if (forced := first.rank + second.rank - (n - 1)) > 0:
        raise ValueError(
            f"{n} inputs are too few for layers that keep {first.rank} and {second.rank} "
            f"directions: {forced} of the correlations would be 1 whatever the layers. "
            "Use more inputs, or a smaller share."
        )


def fit(A: ArrayLike, B: ArrayLike, share: float = 0.99) -> SVCCA:
    """Compare two layers by their activations, (n, p) and (n, q), on the same n inputs.

    Dead and repeated units are allowed. Use many more inputs than units.

    >>> A = np.random.default_rng(0).normal(size=(50, 2))
    >>> round(fit(A, A @ [[1, 1], [1, -1]] + 5).similarity, 9)
    1.0
    """
    first, second = subspace(A, share, "A"), subspace(B, share, "B")
    _check_room(first, second)
    cross = cca.cross_covariance(first.basis, second.basis)
    P, Q, rho = cca.strongest_pairs(cross, min(cross.shape))
    directions, names = (first.weights @ P, second.weights @ Q), (column_names(A), column_names(B))
    pairs = cca.CCA(first.mean, second.mean, *directions, rho.clip(max=1), *names)
    ranks = first.rank, second.rank
    return SVCCA(pairs, ranks, chance_level(len(first.basis), *ranks))


def compare(first: Sequence[ArrayLike], second: Sequence[ArrayLike], share: float = 0.99) -> Floats:
    """Return the similarity of each layer in `first` (rows) to each layer in `second` (columns).

    >>> up, zigzag = [[1], [2], [3], [4]], [[1], [-1], [-1], [1]]
    >>> compare([up], [up, zigzag]).round(12)
    array([[1., 0.]])
    """
    rows = [subspace(A, share, f"first[{i}]") for i, A in enumerate(first)]
    columns = [subspace(B, share, f"second[{j}]") for j, B in enumerate(second)]
    table = np.empty((len(rows), len(columns)))
    for i, j in np.ndindex(table.shape):
        _check_room(rows[i], columns[j])
        table[i, j] = correlations(rows[i], columns[j]).mean()
    return table


def layer_maps(
    layers: Sequence[ArrayLike], *, perplexity: float = 30, max_iter: int = 400, rng: Seed = None
) -> list[Floats]:
    """Return an (n, 2) t-SNE map of the same n inputs as each of the `layers` sees them.

    A map's size and orientation mean nothing. So that the eye can follow the points, each map is
    scaled to a root mean square of 1, and turned or mirrored to lie closest to the one before.

    >>> A = np.random.default_rng(0).normal(size=(12, 3))
    >>> [Y.shape for Y in layer_maps([A, np.tanh(A)], perplexity=3, max_iter=30, rng=0)]
    [(12, 2), (12, 2)]
    """
    points = [as_points(A, f"layers[{i}]") for i, A in enumerate(layers)]
    if len(counts := {len(A) for A in points}) > 1:
        raise ValueError(f"Show every layer the same inputs: they have {sorted(counts)} rows.")
    rng = np.random.default_rng(rng)
    maps: list[Floats] = []
    for A in points:
        Y = tsne.fit(A, 2, perplexity=perplexity, max_iter=max_iter, rng=rng).embedding
        if maps:
            P, Q, _ = cca.strongest_pairs(Y.T @ maps[-1], 2)
            Y = Y @ P @ Q.T  # carries each of this map's paired directions onto its partner
        maps.append(Y / (np.sqrt(np.mean(Y**2)) or 1))
    return maps
