"""Active learning: the learner chooses which points of a pool to have labeled.

Fit the labels so far, score every unlabeled point, ask about the best, and repeat. A *strategy*
does the scoring:

- `at_random` is the passive learner that the others must beat;
- `by_margin` asks where one model's two best classes are nearly tied;
- `by_committee` asks where several models, each consistent with the labels, disagree.

As in `semi_supervised`, y holds class numbers from 0 up, and −1 for "no label". An *oracle* is a
function from a row's number to its class; it is the only way to a new label.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from cs4786lib.learning import logistic
from cs4786lib.learning.self_training import Learner
from cs4786lib.learning.semi_supervised import as_partial
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    Seed,
    as_count,
    as_floats,
    as_points,
    as_vector,
    column_names,
    is_missing,
    with_names,
)
from cs4786lib.numerics.probability import as_distribution
from cs4786lib.numerics.runs import last, stepwise

Oracle: TypeAlias = Callable[[int], int]


@dataclass(frozen=True)
class Bracket:
    """What is known about a threshold: every x ≤ `low` is a 0, and every x ≥ `high` is a 1.

    Attributes
    ----------
    low, high : the largest point known to be a 0 and the smallest known to be a 1, or ∓∞
    asked : the rows whose labels were bought, in order
    """

    low: float
    high: float
    asked: tuple[int, ...]


@frozen
class Round:
    """The learner's state between two questions.

    Attributes
    ----------
    model : what the learner made of `labels`
    labels : (n,), those known so far, and −1 for the rest
    asked : the rows whose labels were bought, in order
    iterations : how many batches they were bought in
    names : those of the training columns, if they had any
    """

    model: Any
    labels: Ints
    asked: Ints
    iterations: int = 0
    names: Names = None

    def predict(self, X: ArrayLike) -> Ints:
        """Return the most probable class of each of the (m, d) points."""
        P = self.model.probabilities(as_points(X, names=self.names))
        return np.unique(self.labels[self.labels >= 0])[P.argmax(axis=1)]


Strategy: TypeAlias = Callable[[Floats, Round, np.random.Generator], Floats]
"""Given the pool and the state, scores each unlabeled row in turn. The highest is asked about."""


@stepwise
def bisect(x: ArrayLike, oracle: Oracle) -> Iterator[Bracket]:
    """Find a threshold among the n numbers `x`, in any order, with at most ⌈log₂(n + 1)⌉ labels.

    Labels must be 0 below the threshold and 1 above. Yield the bracket before the first question
    and after each. Each question is about the median of the points that are still in doubt.

    >>> x = [10, 20, 30, 40, 50, 60, 70]
    >>> list(bisect(x, lambda i: x[i] > 42))[-1]
    Bracket(low=40.0, high=50.0, asked=(3, 5, 4))
    """
    values = as_vector(x, "x", or_empty=True)

    doubtful = np.unique(values, return_index=True)[1]
    low, high = -np.inf, np.inf
    asked: tuple[int, ...] = ()
    yield Bracket(low, high, asked)
    while len(doubtful):
        middle = len(doubtful) // 2
        row = int(doubtful[middle])
        if _ask(oracle, row, high=1):
            high, doubtful = float(values[row]), doubtful[:middle]
        else:
            low, doubtful = float(values[row]), doubtful[middle + 1 :]
        asked = (*asked, row)
        yield Bracket(low, high, asked)


def margins(P: ArrayLike) -> Floats:
    """Return each row's largest probability less its second largest, (n,), for the (n, k) `P`.

    >>> margins([[0.5, 0.25, 0.25], [0.5, 0.0, 0.5]])
    array([0.25, 0.  ])
    """
    P = as_distribution(P, "P")
    if P.ndim != 2 or P.shape[1] < 2:
        raise ValueError(f"P must have shape (n, k), with k at least 2, but has shape {P.shape}.")
    ranked = np.sort(P, axis=1)
    return ranked[:, -1] - ranked[:, -2]


def vote_entropy(votes: ArrayLike) -> Floats:
    """Return −Σ_c v_c log v_c for each point, where v_c is the share of its votes for class c.

    `votes` is (members, n): the class that each member of a committee gives each point.

    >>> vote_entropy([[0, 0], [0, 2]]).round(4)
    array([0.    , 0.6931])
    """
    if is_missing(votes).any():
        raise ValueError("votes has a missing entry. Every member must vote on every point.")
    votes = np.asarray(votes)
    if votes.ndim != 2 or votes.size == 0:
        raise ValueError(f"votes must have shape (members, n), but has shape {votes.shape}.")
    counts = np.array([(votes == c).sum(axis=0) for c in np.unique(votes)])
    # Adding in sorted order gives equal splits equal entropies, to the last digit.
    return entr(np.sort(counts, axis=0) / len(votes)).sum(axis=0)


def committee(
    X: ArrayLike, y: ArrayLike, size: int, learn: Learner = logistic.fit, rng: Seed = None
) -> list[Any]:
    """Fit `size` models, each to its own resample, with replacement, of the labeled points.

    Each class is resampled by itself, so that every member knows every class.

    >>> members = committee([[0], [1], [5], [9]], [0, 0, -1, 1], size=3, rng=0)
    >>> [member.predict([[8]]).item() for member in members]
    [1, 1, 1]
    """
    names, X, rng = column_names(X), as_points(X), np.random.default_rng(rng)
    labels, size = as_partial(y, len(X)), as_count(size, "size", low=2)
    classes = [np.flatnonzero(labels == c) for c in range(labels.max() + 1)]
    samples = np.hstack([rng.choice(rows, (size, len(rows))) for rows in classes])
    return [with_names(learn(X[rows], labels[rows]), names) for rows in samples]


def at_random(X: Floats, state: Round, rng: np.random.Generator) -> Floats:
    """The `Strategy` that gives every unlabeled point the same chance."""
    return rng.random(np.count_nonzero(state.labels < 0))


def by_margin(X: Floats, state: Round, rng: np.random.Generator) -> Floats:
    """The `Strategy` that prefers the smallest of the current model's `margins`."""
    return -margins(state.model.probabilities(X))[state.labels < 0]


def by_committee(size: int = 5, learn: Learner = logistic.fit) -> Strategy:
    """Return the `Strategy` that prefers the largest `vote_entropy` of a fresh `committee`."""
    size = as_count(size, "size", low=2)

    def disagreement(X: Floats, state: Round, rng: np.random.Generator) -> Floats:
        known = state.labels >= 0
        classes = np.unique(state.labels[known], return_inverse=True)[1]
        members, pool = committee(X[known], classes, size, learn, rng), X[~known]
        return vote_entropy([member.probabilities(pool).argmax(axis=1) for member in members])

    return disagreement


def choose(scores: Floats, count: int, rng: Seed = None) -> Ints:
    """Return the positions of the `count` highest scores, best first. Chance breaks ties.

    >>> choose(np.array([0.1, 0.9, 0.5]), 2)
    array([1, 2])
    """
    rng = np.random.default_rng(rng)
    finalists = rng.permutation(np.flatnonzero(scores >= np.partition(scores, -count)[-count]))
    return finalists[np.argsort(-scores[finalists], kind="stable")[:count]]


@stepwise
def steps(
    X: ArrayLike,
    y: ArrayLike,
    oracle: Oracle,
    budget: int,
    strategy: Strategy = by_margin,
    *,
    learn: Learner = logistic.fit,
    batch: int = 1,
    rng: Seed = None,
) -> Iterator[Round]:
    """Yield the fit to the starting labels, and then to each batch more. The options are `fit`'s.

    >>> X, y = [[0], [1], [5], [7], [9]], [0, -1, -1, -1, 1]
    >>> [state.asked.tolist() for state in steps(X, y, lambda i: i > 2, budget=2)]
    [[], [2], [2, 3]]
    """
    names, X, generator = column_names(X), as_points(X), np.random.default_rng(rng)
    labels, batch = as_partial(y, len(X)), as_count(batch, "batch")
    if labels.max() < 1:
        raise ValueError("y must start with labels of two classes or more, but has only class 0.")
    spare = np.count_nonzero(labels < 0)
    budget = as_count(budget, "budget", low=0, high=int(spare), why="the points without a label")

    asked = np.empty(0, np.intp)
    for iteration in range(budget + 1):
        known, pool = labels >= 0, np.flatnonzero(labels < 0)
        model = with_names(learn(X[known], labels[known]), names)
        yield (state := Round(model, labels, asked, iteration, names))
        if len(asked) == budget:
            return
        scores = as_floats(strategy(X, state, generator), "The strategy's scores")
        if scores.shape != pool.shape:
            raise ValueError(
                f"strategy must score each of the {len(pool)} unlabeled points, "
                f"but returned shape {scores.shape}."
            )
        rows = pool[choose(scores, min(batch, budget - len(asked)), generator)]
        labels, asked = labels.copy(), np.append(asked, rows)
        labels[rows] = [_ask(oracle, int(row)) for row in rows]


def fit(
    X: ArrayLike,
    y: ArrayLike,
    oracle: Oracle,
    budget: int,
    strategy: Strategy = by_margin,
    *,
    learn: Learner = logistic.fit,
    batch: int = 1,
    rng: Seed = None,
) -> Round:
    """Buy `budget` more labels for the (n, d) pool, and return the last round.

    Parameters
    ----------
    y : (n,), the labels to start from, of two classes or more. The oracle may reveal new classes.
    oracle : called once with the number of each row that is asked about
    learn : any `self_training.Learner`
    batch : how many labels are bought between fits

    >>> fit([[0], [1], [5], [7], [9]], [0, -1, -1, -1, 1], lambda i: i > 2, budget=2).labels
    array([ 0, -1,  0,  1,  1])
    """
    run = steps(X, y, oracle, budget, strategy, learn=learn, batch=batch, rng=rng)
    return last(run)


def _ask(oracle: Oracle, row: int, high: int | None = None) -> int:
    answer = oracle(row)
    answer = int(answer) if isinstance(answer, bool | np.bool_) else answer
    return as_count(answer, f"oracle({row})", low=0, high=high, why="a class number")
