"""Sampling: averages over a distribution that we can evaluate but cannot integrate.

The target is p(z) = p̃(z) / Z, where we can compute p̃ and do not know Z. We draw from a proposal q
instead, and correct for the difference with the ratio p̃/q. Rejection sampling uses the ratio as a
chance of keeping each draw. Importance sampling keeps them all, and uses it as a weight:

    E[g(z)] ≈ Σᵢ wᵢ g(zᵢ),    wᵢ ∝ p̃(zᵢ) / q(zᵢ),    Σᵢ wᵢ = 1.

Resampling turns weighted draws back into equally weighted ones.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Seed,
    as_count,
    as_floats,
    as_positives,
    with_nan,
)
from cs4786lib.numerics.probability import softmax
from cs4786lib.probabilistic.densities import log_normal

LogDensity = Callable[[NDArray], ArrayLike]
"""Maps n points, (n,) or (n, d), to their n log densities. −∞ means impossible."""


@frozen
class Proposal:
    """A distribution q: ``draw(n, rng)`` gives n points, and `log_density` their log q."""

    draw: Callable[[int, np.random.Generator], NDArray]
    log_density: LogDensity


@frozen
class Darts:
    """The trials of rejection sampling.

    Attributes
    ----------
    points : (n,) or (n, d), every draw from the proposal
    heights : (n,), uniform numbers: how far up the envelope M·q each dart landed, as a fraction
    accepted : (n,), whether it landed under the target
    """

    points: NDArray
    heights: Floats
    accepted: NDArray

    @property
    def samples(self) -> NDArray:
        """The accepted points: independent draws from the target. There may be none."""
        return self.points[self.accepted]


@frozen
class Weighted:
    """Draws that stand for a target.

    Attributes
    ----------
    points : (n,) or (n, d)
    weights : (n,), which sum to 1
    log_normalizer : the logarithm of the mean of p̃/q. That mean is an unbiased estimate of Z
    """

    points: NDArray
    weights: Floats
    log_normalizer: float

    @property
    def ess(self) -> float:
        """The effective sample size."""
        return effective_sample_size(self.weights)

    def mean(self, g: Callable[[NDArray], ArrayLike] = np.asarray) -> Floats:
        """Estimate E[g(z)], by default E[z]. `g` maps all the points to (n,) or (n, m) values."""
        possible = self.weights > 0  # g need not be defined anywhere else
        return self.weights[possible] @ np.asarray(g(self.points[possible]))


def gaussian(mean: ArrayLike, spread: ArrayLike) -> Proposal:
    """A Gaussian proposal with the standard deviation `spread`.

    Numbers give points of shape (n,). A (d,) vector gives (n, d), with independent features.

    >>> gaussian([0, 0], 1).log_density(np.zeros((1, 2))).round(4)
    array([-1.8379])
    """
    center, scale = as_floats(mean, "mean"), as_positives(spread, "spread")
    if center.ndim > 1 or scale.shape not in ((), center.shape):
        raise ValueError(
            "mean must be a number or a vector, and spread a number or a vector as long, "
            f"but their shapes are {center.shape} and {scale.shape}."
        )

    def log_density(z: NDArray) -> Floats:
        each = log_normal(z, center, scale**2)
        return each.sum(axis=-1) if center.ndim else each

    return Proposal(
        lambda n, rng: center + scale * rng.standard_normal((n, *center.shape)), log_density
    )


def as_logs(values: ArrayLike, n: int, name: str) -> Floats:
    """Return what the function `name` gave as (n,) logarithms, each finite or −∞.

    >>> as_logs([0, float("nan")], 2, "log_target")
    Traceback (most recent call last):
    ValueError: log_target gave nan for point 1. Give a finite number, or −inf for "impossible".
    """
    logs = with_nan(values)
    if logs.shape != (n,):
        raise ValueError(f"{name} must give shape ({n},), one for each point, not {logs.shape}.")
    if not logs[worst := logs.argmax()] < np.inf:
        raise ValueError(
            f"{name} gave {logs[worst]} for point {worst}. "
            'Give a finite number, or −inf for "impossible".'
        )
    return logs


def _propose(
    log_target: LogDensity, proposal: Proposal, n: int, rng: np.random.Generator
) -> tuple[NDArray, Floats]:
    """n draws from q, and log(p̃/q) at each."""
    points = np.asarray(proposal.draw(as_count(n, "n"), rng))
    log_q = as_logs(proposal.log_density(points), n, "proposal.log_density")
    if log_q.min() == -np.inf:
        raise ValueError("proposal drew a point that its own log_density calls impossible.")
    return points, as_logs(log_target(points), n, "log_target") - log_q


def rejection(
    log_target: LogDensity, proposal: Proposal, log_bound: float, n: int, rng: Seed = None
) -> Darts:
    """Make n draws from q, and accept each with the chance p̃ / (M·q). `log_bound` is log M.

    p̃ ≤ M·q must hold everywhere. A draw that disproves it raises an error.

    >>> q = gaussian(0, 1)
    >>> positive = lambda z: np.where(z > 0, q.log_density(z), -np.inf)
    >>> bool(rejection(positive, q, 0, n=100, rng=0).samples.min() > 0)
    True
    """
    rng, log_bound = np.random.default_rng(rng), float(as_floats(log_bound, "log_bound"))
    points, log_ratios = _propose(log_target, proposal, n, rng)
    if (needed := log_ratios.max()) > log_bound + 1e-9:
        raise ValueError(
            f"log_bound is {log_bound:.6g}, but the target rises above that envelope. "
            f"Raise it to at least {needed:.6g}, or widen the proposal."
        )
    heights = rng.random(n)
    return Darts(points, heights, heights < np.exp(log_ratios - log_bound))


def importance(log_target: LogDensity, proposal: Proposal, n: int, rng: Seed = None) -> Weighted:
    """Make n draws from q, and weigh each by p̃/q. q must be above zero wherever p̃ is.

    The weights are divided by their sum, which biases means by an amount of order 1/n.

    >>> result = importance(lambda z: -((z - 1) ** 2) / 2, gaussian(0, 2), 100_000, rng=0)
    >>> print(result.mean().round(1), np.exp(result.log_normalizer).round(1))  # 1 and √(2π)
    1.0 2.5
    """
    points, log_ratios = _propose(log_target, proposal, n, np.random.default_rng(rng))
    weights, log_total = softmax(log_ratios)
    if log_total == -np.inf:
        raise ValueError(
            f"The target calls all {n} draws impossible. Move or widen the proposal, or raise n."
        )
    return Weighted(points, weights, float(log_total - np.log(n)))


def _as_weights(weights: ArrayLike) -> Floats:
    """Checked (n,) weights, scaled so that the largest is 1."""
    w = with_nan(weights)
    if w.ndim != 1 or len(w) == 0:
        raise ValueError(f"weights must have shape (n,), with n at least 1, but has {w.shape}.")
    low, high = w.min(), w.max()
    if not (low >= 0 and 0 < high < np.inf):
        raise ValueError(
            f"weights must be finite, not negative and not all zero, but run from {low:g} to "
            f"{high:g}. If they are logarithms, subtract the largest and exponentiate."
        )
    return w / high


def effective_sample_size(weights: ArrayLike) -> float:
    """Return (Σw)² / Σw², roughly how many equally weighted draws these are worth.

    The (n,) weights need not sum to 1.

    >>> effective_sample_size([1, 1, 1, 1]), effective_sample_size([0.5, 0.5, 0, 0])
    (4.0, 2.0)
    """
    w = _as_weights(weights)
    return float(w.sum() ** 2 / (w @ w))


def pick(weights: ArrayLike, positions: ArrayLike) -> Ints:
    """Lay the weights end to end to fill [0, 1), and return the index found at each position.

    An index of weight zero is never returned, even for a position that was rounded up to 1.

    >>> pick([0.5, 0, 0.25, 0.25], [0.1, 0.5, 0.9])
    array([0, 2, 3])
    """
    ends = _as_weights(weights).cumsum()
    ends /= ends[-1]
    return ends.searchsorted(
        np.minimum(as_floats(positions, "positions"), 1 - 2**-53), side="right"
    )


def multinomial(weights: ArrayLike, rng: Seed = None) -> Ints:
    """Resample: n independent draws of an index, with the chances `weights`, in sorted order.

    >>> multinomial([0, 1, 0])
    array([1, 1, 1])
    """
    return pick(weights, np.sort(np.random.default_rng(rng).random(np.size(weights))))


def systematic(weights: ArrayLike, rng: Seed = None) -> Ints:
    """Resample with a comb of n evenly spaced positions, shifted by one random number.

    Index i is still drawn n·wᵢ times on average, and now always that number rounded up or down.

    >>> systematic([0.5, 0, 0.25, 0.25], rng=0)
    array([0, 0, 2, 3])
    """
    n = np.size(weights)
    return pick(weights, (np.random.default_rng(rng).random() + np.arange(n)) / n)
