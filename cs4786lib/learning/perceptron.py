"""The perceptron: an online linear classifier that learns only from its mistakes.

It predicts the sign of wᵀx. When yₜwᵀxₜ ≤ 0, for a label yₜ of −1 or 1, it sets w ← w + yₜxₜ.
If no point is longer than R, and some unit vector u has yₜuᵀxₜ ≥ γ > 0 for all of them, then it
makes at most (R/γ)² mistakes, however many points come and in whatever order.
"""

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.compiled import Matrix, Vector, compiled
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    as_count,
    as_floats,
    as_points,
    as_vector,
    column_names,
)


@frozen
class Perceptron:
    """A run of the perceptron.

    Attributes
    ----------
    mistakes : (M,), the rounds in which it erred, counted from 0 and on through every pass
    history : (M + 1, d), the weights at the start and after each mistake
    converged : whether the final weights put every point strictly on its own side
    names : those of the training columns, if they had any
    """

    mistakes: Ints
    history: Floats
    converged: bool
    names: Names = None

    @property
    def iterations(self) -> int:
        """M, the number of updates: one for each mistake."""
        return len(self.mistakes)

    @property
    def weights(self) -> Floats:
        """(d,): the final weights."""
        return self.history[-1]

    def predict(self, X: ArrayLike) -> Ints:
        """Return +1 where wᵀx > 0 and −1 elsewhere, (m,), for (m, d) points."""
        X = as_points(X, columns=len(self.weights), names=self.names)
        return np.where(X @ self.weights > 0, 1, -1)


def _examples(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    X = as_points(X)
    y = as_vector(y, "y", len(X))
    if (other := np.abs(y) != 1).any():
        raise ValueError(
            f"y must hold only -1 and 1, but holds {y[other][0]:g}. "
            "Convert labels with np.where(y == label, 1, -1)."
        )
    return X, y


def signed_points(X: ArrayLike, y: ArrayLike) -> Floats:
    """Return the (n, d) rows yᵢxᵢ. Weights w get point i right when wᵀ(yᵢxᵢ) > 0.

    >>> signed_points([[1, 2], [3, 4]], [1, -1]).tolist()
    [[1.0, 2.0], [-3.0, -4.0]]
    """
    X, y = _examples(X, y)
    return y[:, None] * X


@compiled
def _learn(X: Matrix, y: Vector, passes: int) -> tuple[Ints, Floats]:
    """Return the rounds that were mistakes, and the weights at the start and after each of them."""
    n, d = X.shape
    w = np.zeros(d)
    mistakes: list[int] = []
    for start in range(0, passes * n, n):
        before = len(mistakes)
        for t in range(n):
            score = 0.0
            for j in range(d):
                score += w[j] * X[t, j]
            if y[t] * score <= 0:
                mistakes.append(start + t)
                for j in range(d):
                    w[j] += y[t] * X[t, j]
        if len(mistakes) == before:  # after a clean pass nothing can change
            break

    history = np.zeros((len(mistakes) + 1, d))  # only now is its length known
    for m, t in enumerate(mistakes):
        for j in range(d):
            history[m + 1, j] = history[m, j] + y[t % n] * X[t % n, j]
    return np.array(mistakes), history


def fit(X: ArrayLike, y: ArrayLike, passes: int = 1) -> Perceptron:
    """Start at w = 0, and add yₜxₜ whenever yₜwᵀxₜ ≤ 0, for up to `passes` times through the rows.

    `X` is (n, d), and `y` holds −1 and 1. The boundary passes through the origin: for a bias,
    center the points and append a column of ones.

    >>> run = fit([[1, 0], [2, 1], [1, -2]], [1, 1, -1], passes=10)
    >>> run.weights, run.mistakes, run.converged
    (array([1., 2.]), array([0, 2, 3]), True)
    """
    names, (X, y) = column_names(X), _examples(X, y)
    mistakes, history = _learn(X, y, min(as_count(passes, "passes"), 2**62 // len(X)))
    return Perceptron(mistakes, history, bool((y * (X @ history[-1]) > 0).all()), names)


def bound(X: ArrayLike, y: ArrayLike, direction: ArrayLike) -> float:
    """Return (R/γ)², where R is the longest point and γ the margin by which `direction` separates.

    If it does not separate the points it promises nothing, and the result is infinite.

    >>> bound([[3, 4], [-1, 0]], [1, -1], direction=[2, 0])
    25.0
    """
    signed, u = signed_points(X, y), as_floats(direction, "direction")
    if u.shape != signed.shape[1:]:
        raise ValueError(f"direction must have shape {signed.shape[1:]}, but has shape {u.shape}.")
    least = (signed @ u).min()
    if least <= 0:
        return np.inf
    margin = least / np.linalg.norm(u)
    return float((np.linalg.norm(signed, axis=1).max() / margin) ** 2)
