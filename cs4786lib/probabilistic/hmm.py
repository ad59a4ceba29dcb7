"""Hidden Markov models: a mixture whose hidden label has a memory.

A state zₜ, one of k, moves by a Markov chain, and each observation depends on its own state alone:

    p(x, z) = π[z₁] p(x₁ | z₁) · Πₜ A[zₜ₋₁, zₜ] p(xₜ | zₜ).

There are kᵀ paths z, yet `forward` and `forward_backward` sum over them, and `viterbi` finds the
best, in about Tk² operations. Baum-Welch is EM with `forward_backward` as its E step. The
recursions themselves are in `chain`, and the three families of observations in `emissions`.

Several independent sequences are passed end to end as one `x`, with their `lengths`.
"""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cs4786lib.numerics.frozen import frozen, set_fields
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Seed,
    as_count,
    as_counts,
    as_floats,
    as_stopping,
)
from cs4786lib.numerics.probability import as_distribution, level, log, normalize_rows
from cs4786lib.numerics.runs import last, settled, stepwise
from cs4786lib.probabilistic import chain, gmm, log_chain
from cs4786lib.probabilistic.emissions import Categorical, Emission, Gaussian, Poisson


@frozen
class HMM:
    """A model with k hidden states.

    Attributes
    ----------
    start : (k,), π, the distribution of the state that emits the first observation
    transition : (k, k), A; row i is the distribution of the state that follows i
    emission : a `Categorical`, `Poisson` or `Gaussian` with k states
    """

    start: Floats
    transition: Floats
    emission: Emission

    def __post_init__(self) -> None:
        emission = self.emission
        if not isinstance(emission, Emission):
            raise ValueError(
                f"emission is of type {type(emission).__name__}. Wrap its parameters in "
                "hmm.Categorical, hmm.Poisson or hmm.Gaussian."
            )
        start, A = (
            as_distribution(self.start, "start"),
            as_distribution(self.transition, "transition"),
        )
        k = len(emission)
        if start.shape != (k,) or A.shape != (k, k):
            raise ValueError(
                f"emission has {k} states, so start and transition must have shapes {(k,)} and "
                f"{(k, k)}, but have {start.shape} and {A.shape}."
            )
        set_fields(self, start=start, transition=A)


@frozen
class Filtering:
    """`filtered`, (T, k), is P(zₜ | x₁ … xₜ), and `log_likelihood` is log p(x)."""

    filtered: Floats
    log_likelihood: float


@frozen
class Smoothing(Filtering):
    """What the whole of x says about the states.

    Attributes
    ----------
    posteriors : (T, k), P(zₜ | x₁ … x_T)
    starts : (k,), the expected number of sequences that begin in each state
    moves : (k, k), the expected number of moves from state i to state j
    """

    posteriors: Floats
    starts: Floats
    moves: Floats


@frozen
class BestPath:
    """The most probable `path`, (T,), and its `log_joint`, log p(x, path)."""

    path: Ints
    log_joint: float


@frozen
class LearnedHMM:
    """A `model` after some `iterations` of Baum-Welch, with its own total `log_likelihood`."""

    model: HMM
    log_likelihood: float
    iterations: int
    converged: bool


def sample(model: HMM, length: int, rng: Seed = None) -> tuple[Ints, NDArray]:
    """Tell the generative story: return `length` states, and what each emitted.

    >>> sample(HMM([1, 0], [[0, 1], [1, 0]], Categorical([[0, 1], [1, 0]])), 3)
    (array([0, 1, 0]), array([1, 0, 1]))
    """
    rng = np.random.default_rng(rng)
    totals = np.vstack([model.transition, model.start]).cumsum(axis=1)
    rows, path = (totals / totals[:, -1:]).tolist(), [-1]  # row −1 is the start
    for u in rng.random(as_count(length, "length")).tolist():
        path.append(bisect(rows[path[-1]], u))
    states = np.array(path[1:])
    return states, model.emission.sample(states, rng)


def log_joint(model: HMM, x: ArrayLike, path: ArrayLike) -> float:
    """Return log p(x, z) for one (T,) `path` z.

    >>> coin = HMM([1], [[1]], Categorical([[0.5, 0.5]]))
    >>> round(float(np.exp(log_joint(coin, [0, 1], [0, 0]))), 6)
    0.25
    """
    evidence, z = model.emission.log_evidence(x), as_counts(path, "path")
    T, k = evidence.shape
    if z.shape != (T,) or z.max() >= k:
        raise ValueError(f"path must hold {T} states from 0 to {k - 1}, one for each step of x.")
    return _log_joint(model, evidence, z.astype(np.intp))


def _log_joint(model: HMM, evidence: Floats, z: Ints) -> float:
    moves = log(model.transition)[z[:-1], z[1:]].sum()
    return float(log(model.start)[z[0]] + moves + evidence[np.arange(len(z)), z].sum())


def _firsts(lengths: ArrayLike | None, T: int) -> NDArray:
    """A (T,) mask of the steps at which a sequence begins."""
    sizes = as_counts([T] if lengths is None else lengths, "lengths")
    if sizes.ndim != 1 or not sizes.all() or sizes.sum() != T:
        raise ValueError(f"lengths must list positive numbers that add up to len(x), which is {T}.")
    firsts = np.zeros(T, bool)
    firsts[(sizes.cumsum() - sizes).astype(np.intp)] = True
    return firsts


def _evidence(model: HMM, x: ArrayLike) -> tuple[Floats, float]:
    """log eₜ(j), (k, T), less each step's largest so that eₜ cannot underflow; and their total."""
    log_evidence, largest = level(model.emission.log_evidence(x).T)
    return log_evidence, float(largest[largest > -1e308].sum())


def forward(model: HMM, x: ArrayLike, lengths: ArrayLike | None = None) -> Filtering:
    """Filter: find the belief about each state from the observations up to then.

    >>> umbrella = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], Categorical([[0.1, 0.9], [0.8, 0.2]]))
    >>> forward(umbrella, [1, 1]).filtered[:, 0].round(3)
    array([0.818, 0.883])
    """
    log_evidence, scale = _evidence(model, x)
    A, firsts = model.transition, _firsts(lengths, log_evidence.shape[1])
    predicted, filtered, c = chain.forward(model.start, A, np.exp(log_evidence), firsts)
    if chain.underflowed(predicted, c, firsts):
        safe = _in_logarithms(model, log_evidence, scale, firsts)
        return Filtering(safe.filtered, safe.log_likelihood)
    return Filtering(filtered.T, scale + float(np.log(c).sum()))


def forward_backward(model: HMM, x: ArrayLike, lengths: ArrayLike | None = None) -> Smoothing:
    """Smooth: weigh each filtered belief by how well that state explains the future.

    >>> umbrella = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], Categorical([[0.1, 0.9], [0.8, 0.2]]))
    >>> forward_backward(umbrella, [1, 1]).posteriors[:, 0].round(3)
    array([0.883, 0.883])
    """
    log_evidence, scale = _evidence(model, x)
    A, evidence = model.transition, np.exp(log_evidence)
    firsts = _firsts(lengths, evidence.shape[1])
    predicted, filtered, c = chain.forward(model.start, A, evidence, firsts)
    if chain.underflowed(predicted, c, firsts):
        return _in_logarithms(model, log_evidence, scale, firsts)
    posteriors = filtered * chain.backward(A, evidence, c, firsts)
    moves = chain.expected_moves(A, predicted, filtered, posteriors, firsts)
    starts = posteriors[:, firsts].sum(axis=1)
    return Smoothing(filtered.T, scale + float(np.log(c).sum()), posteriors.T, starts, moves)


def _in_logarithms(model: HMM, log_evidence: Floats, scale: float, firsts: NDArray) -> Smoothing:
    log_A = log(model.transition)
    predicted, filtered, log_c = log_chain.forward(log(model.start), log_A, log_evidence, firsts)
    chain.require_possible(log_c)
    posteriors, moves = log_chain.smooth(log_A, predicted, filtered, firsts)
    starts = posteriors[:, firsts].sum(axis=1)
    return Smoothing(np.exp(filtered).T, scale + float(log_c.sum()), posteriors.T, starts, moves)


def viterbi(model: HMM, x: ArrayLike) -> BestPath:
    """Find a most probable path for one sequence.

    >>> umbrella = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], Categorical([[0.1, 0.9], [0.8, 0.2]]))
    >>> viterbi(umbrella, [1, 1, 0, 1, 1]).path
    array([0, 0, 1, 0, 0])
    """
    evidence = model.emission.log_evidence(x)
    scores = chain.best_scores(model.start, model.transition, evidence.T)
    chain.require_possible(scores.max(axis=0))
    path = chain.trace_back(model.transition, scores)
    return BestPath(path, _log_joint(model, evidence, path))


def m_step(model: HMM, x: ArrayLike, expected: Smoothing) -> HMM:
    """Turn `expected` counts into probabilities. A state that is never left keeps its row of A.

    >>> model, x = HMM([1, 0], np.full((2, 2), 0.5), Categorical(np.eye(2))), [0, 0, 0, 1]
    >>> m_step(model, x, forward_backward(model, x)).transition.round(3)
    array([[0.667, 0.333],
           [0.5  , 0.5  ]])
    """
    return HMM(
        expected.starts / expected.starts.sum(),
        normalize_rows(expected.moves, model.transition),
        model.emission.refit(x, expected.posteriors),
    )


@stepwise
def steps(
    x: ArrayLike,
    start: HMM,
    *,
    lengths: ArrayLike | None = None,
    max_iter: int = 500,
    tol: float = 1e-7,
) -> Iterator[LearnedHMM]:
    """Run Baum-Welch. Yield the model `start`, and then the model after each iteration.

    It has converged when the gains in log-likelihood dwindle below `tol` for each observation.

    >>> [round(s.log_likelihood, 2) for s in steps([2, 4], HMM([1], [[1]], Poisson([1])))]
    [-5.87, -3.28, -3.28]
    """
    max_iter, tol = as_stopping(max_iter, tol)
    if not isinstance(start, HMM):
        raise ValueError(f"start must be an hmm.HMM, but is of type {type(start).__name__}.")

    model, history = start, []
    for iteration in range(max_iter + 1):
        expected = forward_backward(model, x, lengths)
        history.append(expected.log_likelihood)
        converged = settled(history, tol * len(expected.posteriors))
        yield LearnedHMM(model, expected.log_likelihood, iteration, converged)
        if converged or iteration == max_iter:
            return
        model = m_step(model, x, expected)


def random_start(x: ArrayLike, k: int, family: type[Emission], rng: Seed = None) -> HMM:
    """Guess a model for `x`, with random emissions and no opinion about the order of states.

    >>> random_start([3, 9, 4], 2, Poisson).start
    array([0.5, 0.5])
    """
    k = as_count(k, "k")
    if family not in (Categorical, Poisson, Gaussian):
        raise ValueError(
            f"family must be hmm.Categorical, hmm.Poisson or hmm.Gaussian, but is {family!r}."
        )
    return HMM(np.full(k, 1 / k), np.full((k, k), 1 / k), family.guess(x, k, rng))


def clustered_starts(x: ArrayLike, blank: HMM, rng: Seed = None) -> list[HMM]:
    """Return copies of the model `blank` whose states are fitted to k-means' clusters of `x`.

    Random starts seldom put a state in every group. Symbols have no clusters, and get no starts.
    """
    if isinstance(blank.emission, Categorical):
        return []
    points, k = as_floats(x, "x").reshape(np.shape(x)[0], -1), len(blank.start)
    if isinstance(blank.emission, Poisson):
        points = np.sqrt(points)  # which spread equally at every rate
    if len(np.unique(points, axis=0)) < k:
        return []
    guesses = gmm.kmeans_guesses(points, k, 4, rng)
    return [replace(blank, emission=blank.emission.refit(x, R)) for R in guesses]


def fit(
    x: ArrayLike,
    k: int,
    family: type[Emission] | None = None,
    *,
    init: HMM | None = None,
    lengths: ArrayLike | None = None,
    restarts: int = 5,
    max_iter: int = 500,
    tol: float = 1e-7,
    rng: Seed = None,
) -> LearnedHMM:
    """Learn k states that emit from `family`: the best of several runs of Baum-Welch.

    They begin at `restarts` random starts, and at the `clustered_starts`. Given a model as `init`,
    make one run from there. The family is by default that model's, or else `Categorical`.

    >>> np.sort(fit([1, 0, 2, 1, 30, 28, 32], 2, Poisson, rng=0).model.emission.rates).round(3)
    array([ 1., 30.])
    """
    if init is None:
        rng, family = np.random.default_rng(rng), Categorical if family is None else family
        starts = [random_start(x, k, family, rng) for _ in range(as_count(restarts, "restarts"))]
        starts += clustered_starts(x, starts[0], rng)
    elif isinstance(init, HMM) and len(init.start) == k:
        if family not in (None, own := type(init.emission)):
            raise ValueError(f"init emits from hmm.{own.__name__}. Pass that family, or none.")
        starts = [init]
    else:
        raise ValueError(f"init must be an hmm.HMM with k = {k} states, or None.")
    runs = (steps(x, start, lengths=lengths, max_iter=max_iter, tol=tol) for start in starts)
    return max((last(run) for run in runs), key=lambda end: end.log_likelihood)
