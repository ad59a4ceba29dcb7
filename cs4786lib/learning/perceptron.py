"""The perceptron: an online linear classifier that learns only from its mistakes.

It predicts the sign of wᵀx. When yₜwᵀxₜ ≤ 0, for a label yₜ of −1 or 1, it sets w ← w + yₜxₜ.
If no point is longer than R, and some unit vector u has yₜuᵀxₜ ≥ γ > 0 for all of them, then it
makes at most (R/γ)² mistakes, however many points come and in whatever order.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Floats, Ints, as_count, as_floats, as_points, as_vector


@frozen
class Perceptron:
    """A run of the perceptron.

    Attributes
    ----------
    mistakes : (M,), the rounds in which it erred, counted from 0 and on through every pass
    history : (M + 1, d), the weights at the start and after each mistake
    converged : whether the final weights put every point strictly on its own side
    """

    mistakes: Ints
    history: Floats
    converged: bool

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
        return np.where(as_points(X, columns=len(self.weights)) @ self.weights > 0, 1, -1)


def signed_points(X: ArrayLike, y: ArrayLike) -> Floats:
    """Return the (n, d) rows yᵢxᵢ. Weights w get point i right when wᵀ(yᵢxᵢ) > 0.

    >>> signed_points([[1, 2], [3, 4]], [1, -1]).tolist()
    [[1.0, 2.0], [-3.0, -4.0]]
    """
    X = as_points(X)
    y = as_vector(y, "y", len(X))
    if (other := np.abs(y) != 1).any():
        raise ValueError(
            f"y must hold only -1 and 1, but holds {y[other][0]:g}. "
            "Convert labels with np.where(y == label, 1, -1)."
        )
    return y[:, None] * X


def updates(signed: Floats, passes: int) -> Iterator[tuple[int, Floats]]:
    """Yield the round and the new weights at each mistake. Row t of `signed` is yₜxₜ.

    The weights stand still between mistakes, so one product checks a whole stretch of rounds.

    >>> list(updates(np.array([[1.0, 0.0], [2.0, 1.0], [-1.0, 2.0]]), passes=1))
    [(0, array([1., 0.])), (2, array([0., 2.]))]
    """
    n, w = len(signed), np.zeros(signed.shape[1])
    t, last_mistake = 0, 0
    shortest = 8 + 2048 // len(w)  # fewer rows would take no less time
    zero = np.array(0.0)  # made once, and not at every comparison
    while t < passes * n and t <= last_mistake + n:  # after n clean rounds nothing can change
        row, stretch = t % n, shortest + t - last_mistake
        wrong = signed[row : row + stretch].dot(w) <= zero
        first = int(wrong.argmax())
        if wrong[first]:
            w, last_mistake = w + signed[row + first], t + first
            yield last_mistake, w
            t = last_mistake + 1
        else:
            t += len(wrong)


def fit(X: ArrayLike, y: ArrayLike, passes: int = 1) -> Perceptron:
    """Start at w = 0, and add yₜxₜ whenever yₜwᵀxₜ ≤ 0, for up to `passes` times through the rows.

    `X` is (n, d), and `y` holds −1 and 1. The boundary passes through the origin: for a bias,
    center the points and append a column of ones.

    >>> run = fit([[1, 0], [2, 1], [1, -2]], [1, 1, -1], passes=10)
    >>> run.weights, run.mistakes, run.converged
    (array([1., 2.]), array([0, 2, 3]), True)
    """
    signed = signed_points(X, y)
    rounds, weights = zip(*updates(signed, as_count(passes, "passes")), strict=True)
    history = np.array([np.zeros(signed.shape[1]), *weights])
    return Perceptron(np.array(rounds), history, bool((signed @ history[-1] > 0).all()))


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
