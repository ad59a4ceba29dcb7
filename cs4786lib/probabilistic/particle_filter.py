"""The particle filter: the forward algorithm, with a belief made of weighted guesses.

A hidden state zₜ, of any kind, moves by a Markov chain and emits xₜ. The belief p(zₜ | x₁ … xₜ) is
held as n particles with weights. At each step the particles move as the state would, and each
weight is multiplied by the evidence p(xₜ | zₜ). When too few particles carry the weight, they are
resampled. The error in an average over the belief shrinks like 1/√n.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Seed,
    as_count,
    as_floats,
    as_fraction,
    as_positive,
    as_vector,
    column_names,
)
from cs4786lib.numerics.probability import softmax
from cs4786lib.numerics.runs import stepwise
from cs4786lib.probabilistic import sampling
from cs4786lib.probabilistic.densities import log_normal

Resampler = Callable[[Floats, np.random.Generator], Ints]


@frozen
class StateSpace:
    """A model, as three functions that each treat all the particles, (n,) or (n, d), at once.

    Attributes
    ----------
    start : ``start(n, rng)`` draws n states for step 0
    move : ``move(particles, t, rng)`` draws each one's state at step t from that at step t − 1
    log_evidence : ``log_evidence(particles, observation)`` is the (n,) log p(xₜ | zₜ)
    """

    start: Callable[[int, np.random.Generator], NDArray]
    move: Callable[[NDArray, int, np.random.Generator], NDArray]
    log_evidence: Callable[[NDArray, Any], ArrayLike]


@frozen
class Cloud:
    """The belief at one step, after its observation has been weighed.

    Attributes
    ----------
    particles : (n,) or (n, d)
    weights : (n,), which sum to 1
    parents : (n,), the particle of the step before from which each one moved
    ess : the effective sample size
    resampled : whether `ess` is low enough that the next step resamples these particles
    """

    particles: NDArray
    weights: Floats
    parents: Ints
    ess: float
    resampled: bool

    @property
    def mean(self) -> Floats:
        """The weighted mean of the particles."""
        return self.weights @ self.particles

    @property
    def variance(self) -> Floats:
        """The weighted variance of each feature."""
        return self.weights @ (self.particles - self.mean) ** 2


@frozen
class Track:
    """The `means` and `variances` of the filtered beliefs, each (T,) or (T, d)."""

    means: Floats
    variances: Floats


@frozen
class ParticleTrack(Track):
    """A `Track`, with each step's `ess` and whether its particles were `resampled`, (T,)."""

    ess: Floats
    resampled: NDArray


def reweigh(log_weights: Floats, log_evidence: Floats) -> tuple[Floats, Floats]:
    """Bayes' rule: multiply the weights by the evidence. Return them normalized, and their logs.

    The logarithms remember a particle whose weight has underflowed, in case it recovers.

    >>> reweigh(np.log([0.5, 0.5]), np.log([0.3, 0.1]))[0]
    array([0.75, 0.25])
    """
    scores = log_weights + log_evidence
    weights, log_total = softmax(scores)
    if log_total == -np.inf:
        raise ValueError(
            "no particle can explain the observation. Use more particles, or a model that "
            "allows for larger moves or more noise."
        )
    return weights, scores - log_total


@stepwise
def steps(
    model: StateSpace,
    x: Iterable[Any],
    n: int,
    *,
    threshold: float = 0.5,
    resample: Resampler = sampling.systematic,
    rng: Seed = None,
) -> Iterator[Cloud]:
    """Yield a cloud of n particles for each observation in `x`, which may be an endless stream.

    A table's observations are its rows. It resamples when the effective sample size is below
    ``threshold * n``: never at 0, and at 1 whenever the weights are unequal.

    >>> [len(cloud.particles) for cloud in steps(random_walk(0, 1, 1, 1), [0.5, 2.0], n=10)]
    [10, 10]
    """
    n, rng = as_count(n, "n"), np.random.default_rng(rng)
    threshold = as_fraction(threshold, "threshold", or_zero=True, cure="It is a fraction of n.")
    if column_names(x) is not None:
        x = np.asarray(x)  # or the loop would run over the names of the columns

    cloud, log_weights = None, np.zeros(n)
    for t, observation in enumerate(x):
        parents = np.arange(n)
        if cloud is None:
            particles = model.start(n, rng)
        else:
            if cloud.resampled:
                parents, log_weights = resample(cloud.weights, rng), np.zeros(n)
            particles = model.move(cloud.particles.take(parents, axis=0), t, rng)
        try:
            evidence = model.log_evidence(particles, observation)
            weights, log_weights = reweigh(
                log_weights, sampling.as_logs(evidence, n, "log_evidence")
            )
        except ValueError as error:
            raise ValueError(f"At step {t}, {error}") from error
        ess = sampling.effective_sample_size(weights)
        cloud = Cloud(particles, weights, parents, ess, ess < threshold * n)
        yield cloud


def run(
    model: StateSpace,
    x: Iterable[Any],
    n: int,
    *,
    threshold: float = 0.5,
    resample: Resampler = sampling.systematic,
    rng: Seed = None,
) -> ParticleTrack:
    """Filter all of `x` as `steps` does, and keep only a summary of each cloud.

    >>> run(random_walk(0, 1, 1, 1), [2, 6], n=100_000, rng=0).means.round(1)
    array([1., 4.])
    """
    clouds = steps(model, x, n, threshold=threshold, resample=resample, rng=rng)
    rows = [(cloud.mean, cloud.variance, cloud.ess, cloud.resampled) for cloud in clouds]
    if not rows:
        raise ValueError("x is empty. Give at least one observation.")
    return ParticleTrack(*map(np.array, zip(*rows, strict=True)))


def _walk(mean: float, variance: float, drift: float, noise: float) -> tuple[float, ...]:
    return (
        float(as_floats(mean, "mean")),
        as_positive(variance, "variance", or_zero=True),
        as_positive(drift, "drift", or_zero=True),
        as_positive(noise, "noise"),
    )


def random_walk(mean: float, variance: float, drift: float, noise: float) -> StateSpace:
    """A level that starts as N(mean, variance), moves by N(0, drift), and is seen in N(0, noise).

    The last three are all variances.

    >>> random_walk(5, 0, 1, 1).start(2, np.random.default_rng())
    array([5., 5.])
    """
    mean, variance, drift, noise = _walk(mean, variance, drift, noise)
    return StateSpace(
        lambda n, rng: mean + variance**0.5 * rng.standard_normal(n),
        lambda levels, t, rng: levels + drift**0.5 * rng.standard_normal(len(levels)),
        lambda levels, observation: log_normal(observation, levels, noise),
    )


def kalman(x: ArrayLike, mean: float, variance: float, drift: float, noise: float) -> Track:
    """Filter the (T,) `x` exactly under `random_walk`, whose beliefs are all Gaussian.

    >>> kalman([2, 6], 0, 1, 1, 1).means
    array([1., 4.])
    """
    mean, variance, drift, noise = _walk(mean, variance, drift, noise)
    observations, beliefs = as_vector(x, "x", letter="T"), []
    for observation in observations.tolist():
        gain = variance / (variance + noise)
        mean, variance = mean + gain * (observation - mean), gain * noise
        beliefs.append((mean, variance))
        variance += drift
    return Track(*np.array(beliefs).T)
