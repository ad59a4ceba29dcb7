"""What the hidden states emit: symbols, counts or real vectors.

Each family holds one distribution for each of k states, and offers the same four things:

- ``log_evidence(x)``: the (T, k) table of log p(xₜ | zₜ = j);
- ``sample(states, rng)``: one observation from each state in a list;
- ``refit(x, weights)``: the maximum-likelihood fit when state j counts xₜ ``weights[t, j]`` times.
  A state with no weight at all keeps what it had;
- ``guess(x, k, rng)``: a random start for learning.
"""

from dataclasses import field
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cs4786lib.numerics.frozen import frozen, set_fields
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    Seed,
    as_floats,
    as_points,
    as_positives,
    by_name,
    column_names,
)
from cs4786lib.numerics.probability import as_distribution, log, normalize_rows
from cs4786lib.numerics.scaling import center
from cs4786lib.probabilistic import densities, scatter, variance_floor

MAX_SYMBOLS = 1_000_000
"""The most symbols for which `Categorical.guess` builds a table."""


def _whole_numbers(x: ArrayLike) -> Ints:
    counts = as_floats(x, "x")
    if (wrong := (counts < 0) | (counts != np.floor(counts))).any():
        raise ValueError(
            f"Symbols and counts are whole and not negative, but x holds {counts[wrong][0]:g}. "
            "For measurements, use the family hmm.Gaussian."
        )
    if counts.ndim != 1 or len(counts) == 0:
        raise ValueError(f"x must have shape (T,), with T at least 1, but has {counts.shape}.")
    if counts.max() > 2**53:
        raise ValueError(f"x holds {counts.max():g}, which is too large to count exactly.")
    return counts.astype(np.intp)


def _vectors(x: ArrayLike, columns: int | None = None, names: Names = None) -> Floats:
    X = as_floats(by_name(x, names, "x"), "x")
    return as_points(X[:, None] if X.ndim == 1 else X, "x", columns=columns)


@frozen
class Categorical:
    """Symbols 0, …, m − 1. State j emits symbol s with the chance ``probabilities[j, s]``, (k, m).

    >>> np.exp(Categorical([[0.1, 0.9], [0.8, 0.2]]).log_evidence([1]))
    array([[0.9, 0.2]])
    """

    probabilities: Floats

    def __post_init__(self) -> None:
        B = as_distribution(self.probabilities, "probabilities")
        if B.ndim != 2:
            raise ValueError(f"probabilities must have shape (k, m), but has shape {B.shape}.")
        set_fields(self, probabilities=B)

    def __len__(self) -> int:
        return len(self.probabilities)

    def _symbols(self, x: ArrayLike) -> Ints:
        symbols, m = _whole_numbers(x), self.probabilities.shape[1]
        if symbols[t := symbols.argmax()] >= m:
            raise ValueError(f"x[{t}] is {symbols[t]}, but the symbols run from 0 to {m - 1}.")
        return symbols

    def log_evidence(self, x: ArrayLike) -> Floats:
        return log(self.probabilities).take(self._symbols(x), axis=1).T

    def sample(self, states: Ints, rng: Seed = None) -> NDArray:
        rng, x = np.random.default_rng(rng), np.zeros(len(states), np.intp)
        for j, p in enumerate(self.probabilities):
            x[states == j] = rng.choice(len(p), np.count_nonzero(states == j), p=p)
        return x

    def refit(self, x: ArrayLike, weights: Floats) -> "Categorical":
        """Each state's weighted frequencies of the symbols."""
        symbols, m = self._symbols(x), self.probabilities.shape[1]
        counts = np.array([np.bincount(symbols, w, minlength=m) for w in weights.T], float)
        return Categorical(normalize_rows(counts, self.probabilities))

    @staticmethod
    def guess(x: ArrayLike, k: int, rng: Seed = None) -> "Categorical":
        """The overall frequencies, each multiplied by a random factor."""
        if (symbols := _whole_numbers(x)).max() >= MAX_SYMBOLS:
            raise ValueError(
                f"x holds {symbols.max():,}, but symbols are numbered from 0 to at most "
                f"{MAX_SYMBOLS - 1:,}. Renumber them with np.unique(x, return_inverse=True)[1]."
            )
        counts = np.bincount(symbols)
        B = counts * np.random.default_rng(rng).uniform(0.2, 1, (k, len(counts)))
        return Categorical(B / B.sum(axis=1, keepdims=True))


@frozen
class Poisson:
    """Counts. In state j they are Poisson with the mean ``rates[j]``, (k,).

    >>> Poisson([1, 5]).refit([2, 4, 9], np.array([[1, 0], [1, 0], [0, 1]])).rates
    array([3., 9.])
    """

    rates: Floats

    def __post_init__(self) -> None:
        rates = as_positives(self.rates, "rates", or_zero=True)
        if rates.ndim != 1:
            raise ValueError(f"rates must have shape (k,), but has shape {rates.shape}.")
        set_fields(self, rates=rates)

    def __len__(self) -> int:
        return len(self.rates)

    def log_evidence(self, x: ArrayLike) -> Floats:
        return densities.log_poisson(_whole_numbers(x), self.rates[:, None]).T

    def sample(self, states: Ints, rng: Seed = None) -> NDArray:
        return np.random.default_rng(rng).poisson(self.rates[states])

    def refit(self, x: ArrayLike, weights: Floats) -> "Poisson":
        """Each state's weighted mean count."""
        sums, totals = _whole_numbers(x) @ weights, weights.sum(axis=0)
        return Poisson(np.divide(sums, totals, out=self.rates.copy(), where=totals > 0))

    @staticmethod
    def guess(x: ArrayLike, k: int, rng: Seed = None) -> "Poisson":
        """Rates near k of the counts, moved a little so that no two are equal and none is 0."""
        rng = np.random.default_rng(rng)
        return Poisson(rng.choice(_whole_numbers(x), k) + rng.uniform(0.1, 1, k))


@frozen
class Gaussian:
    """Real vectors, (T, d), from Gaussians with `means` (k, d) and `covariances` (k, d, d).

    For single numbers, x may be (T,), and the means and variances (k,). A model that was fitted to
    a table keeps the `names` of its columns.

    >>> Gaussian([0, 10], [1, 4]).covariances.shape
    (2, 1, 1)
    """

    means: Floats
    covariances: Floats
    names: Names = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        means, C = as_floats(self.means, "means"), as_floats(self.covariances, "covariances")
        if means.ndim == C.ndim == 1:
            means, C = means[:, None], C[:, None, None]
        if means.ndim != 2 or C.shape != (*means.shape, means.shape[1]):
            raise ValueError(
                "means and covariances must have shapes (k, d) and (k, d, d), or both (k,), "
                f"but have {means.shape} and {C.shape}."
            )
        densities.cholesky(C, "covariances")
        set_fields(self, means=means, covariances=C)

    def __len__(self) -> int:
        return len(self.means)

    def log_evidence(self, x: ArrayLike) -> Floats:
        X = _vectors(x, self.means.shape[1], self.names)
        return densities.log_gaussians(X, self.means, self.covariances)

    def sample(self, states: Ints, rng: Seed = None) -> NDArray:
        X = np.random.default_rng(rng).normal(size=(len(states), self.means.shape[1]))
        for j, L in enumerate(densities.cholesky(self.covariances)):
            X[states == j] = self.means[j] + X[states == j] @ L.T
        return X

    def refit(self, x: ArrayLike, weights: Floats) -> "Gaussian":
        """Each state's weighted mean and covariance, which may not shrink below the floor."""
        X, totals = _varying(_vectors(x, self.means.shape[1], self.names)), weights.sum(axis=0)
        unused = totals == 0
        w = weights / np.where(unused, 1, totals)
        means = scatter.weighted_means(X, w)
        C = scatter.scatters(X, w, means)
        means[unused], C[unused] = self.means[unused], self.covariances[unused]
        C = variance_floor.top_up(C, variance_floor.default_ridge(X))
        return Gaussian(means, C, names=self.names or column_names(x))

    @staticmethod
    def guess(x: ArrayLike, k: int, rng: Seed = None) -> "Gaussian":
        """Means near k of the points, and the covariance of all the points for every state."""
        X, rng = _varying(_vectors(x)), np.random.default_rng(rng)
        centered = center(X)[0]
        C = centered.T @ centered / len(X)
        means = rng.choice(X, k) + rng.normal(0, 0.01 * np.sqrt(C.diagonal()), (k, len(C)))
        C = variance_floor.top_up(np.stack([C] * k), variance_floor.default_ridge(X))
        return Gaussian(means, C, names=column_names(x))


def _varying(X: Floats) -> Floats:
    if (constant := (X[0] == X).all(axis=0)).any():
        raise ValueError(
            f"Feature {constant.argmax()} of x is constant, so no Gaussian fits it best. Drop it."
        )
    return X


Emission: TypeAlias = Categorical | Poisson | Gaussian
