"""Self-training: a classifier adopts its own confident guesses as labels, and learns again.

As in `semi_supervised`, y holds class numbers 0, …, k − 1, and −1 for "no label". The method
assumes that confident guesses are right. One that is wrong is never taken back.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.learning import logistic
from cs4786lib.learning.semi_supervised import as_partial
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    as_count,
    as_fraction,
    as_points,
    column_names,
    with_names,
)
from cs4786lib.numerics.runs import last, stepwise

Learner: TypeAlias = Callable[[Floats, Ints], Any]
"""Fits labeled points, as `logistic.fit` does. Its result has ``probabilities(X)``, (n, k)."""


@frozen
class SelfTrained:
    """A round of self-training.

    Attributes
    ----------
    model : what the learner made of `labels`
    labels : (n,), the given labels and the guesses adopted so far; −1 for the rest
    iterations : how many times guesses have been adopted
    converged : whether `model` has no confident guess left to add
    names : those of the training columns, if they had any
    """

    model: Any
    labels: Ints
    iterations: int
    converged: bool
    names: Names = None

    def predict(self, X: ArrayLike) -> Ints:
        """Return the most probable class of each of the (m, d) points."""
        return self.model.probabilities(as_points(X, names=self.names)).argmax(axis=1)


def confident(P: Floats, threshold: float, per_class: int | None = None) -> Ints:
    """Return each row's most probable class if its chance is above `threshold`, and otherwise −1.

    With `per_class`, each class keeps only that many rows: its surest, and of equals the first.

    >>> confident(np.array([[0.8, 0.2], [0.4, 0.6], [0.9, 0.1]]), threshold=0.7, per_class=1)
    array([-1, -1,  0])
    """
    best = P.max(axis=1)
    guesses = np.where(best > threshold, P.argmax(axis=1), -1)
    if per_class is not None:
        order = np.argsort(-best, kind="stable")
        for c in range(P.shape[1]):
            guesses[order[guesses[order] == c][per_class:]] = -1
    return guesses


@stepwise
def steps(
    X: ArrayLike,
    y: ArrayLike,
    learn: Learner = logistic.fit,
    *,
    threshold: float = 0.0,
    per_class: int | None = 10,
    max_iter: int = 100,
) -> Iterator[SelfTrained]:
    """Yield the fit to the given labels, and then each round. The options are `fit`'s.

    >>> run = steps([[0], [1], [2], [8], [9]], [0, -1, -1, -1, 1], per_class=1)
    >>> [state.labels.tolist() for state in run]
    [[0, -1, -1, -1, 1], [0, 0, -1, 1, 1], [0, 0, 0, 1, 1]]
    """
    names, X = column_names(X), as_points(X)
    labels, max_iter = as_partial(y, len(X)), as_count(max_iter, "max_iter", low=0)
    threshold = as_fraction(threshold, "threshold", or_zero=True)
    if per_class is not None:
        per_class = as_count(per_class, "per_class")

    for iteration in range(max_iter + 1):
        known = labels >= 0
        model, following = learn(X[known], labels[known]), labels.copy()
        if not known.all():
            following[~known] = confident(model.probabilities(X[~known]), threshold, per_class)
        converged = np.array_equal(following, labels)
        yield SelfTrained(with_names(model, names), labels, iteration, converged, names)
        if converged:
            return
        labels = following


def fit(
    X: ArrayLike,
    y: ArrayLike,
    learn: Learner = logistic.fit,
    *,
    threshold: float = 0.0,
    per_class: int | None = 10,
    max_iter: int = 100,
) -> SelfTrained:
    """Fit the labeled points, adopt the `confident` guesses as labels for good, and repeat.

    Parameters
    ----------
    learn : any `Learner`
    threshold : a guess is adopted only if its chance is above this.
    per_class : the most guesses that a class gains in a round, or None for no limit. A limit keeps
        the class that is first to be sure of itself from swallowing the others.

    >>> fit([[0], [1], [2], [8], [9]], [0, -1, -1, -1, 1]).labels
    array([0, 0, 0, 1, 1])
    """
    run = steps(X, y, learn, threshold=threshold, per_class=per_class, max_iter=max_iter)
    return last(run)
