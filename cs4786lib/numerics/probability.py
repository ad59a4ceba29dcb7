"""Working with probabilities, and with their logarithms where they would underflow."""

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.inputs import Floats, as_floats


def log(p: Floats) -> Floats:
    """The natural logarithm, with log 0 = −∞ and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(p)


def as_distribution(p: ArrayLike, name: str) -> Floats:
    """Return `p` as probabilities that sum to 1 along the last axis, or say why they do not.

    >>> as_distribution([0.5, 0.4], "start")
    Traceback (most recent call last):
    ValueError: start must sum to 1, but sums to 0.9. Divide it by its sum.
    """
    p = np.atleast_1d(as_floats(p, name))
    if p.min(initial=0) < 0:
        raise ValueError(f"{name} must hold probabilities, but holds {p.min():g}.")
    sums = p.sum(axis=-1, keepdims=True)
    if np.count_nonzero(wrong := np.abs(sums - 1) > 1e-6):
        what = name if p.ndim == 1 else f"{name}{np.argwhere(wrong)[0, :-1].tolist()}"
        raise ValueError(
            f"{what} must sum to 1, but sums to {sums[wrong][0]:.7g}. Divide it by its sum."
        )
    return p / sums


def level(scores: Floats, axis: int = 0) -> tuple[Floats, Floats]:
    """Return `scores` less their largest along `axis`, and that largest, with the axis kept.

    That keeps their exponentials from overflowing. Scores that are all −∞ stay so.

    >>> level(np.array([1000.0, 1002.0]))
    (array([-2.,  0.]), array([1002.]))
    """
    top = np.maximum.reduce(scores, axis, keepdims=True, initial=np.finfo(scores.dtype).min)
    return scores - top, top


def softmax(scores: Floats, axis: int = -1) -> tuple[Floats, Floats]:
    """Return exp(scores) scaled to sum to 1 along `axis`, and the log of the sum before scaling.

    Where every score is −∞ the probabilities are all 0, and the log of the sum is −∞.

    >>> softmax(np.array([1000.0, 1000.0]))[0]
    array([0.5, 0.5])
    """
    p, top = level(scores, axis)
    total = np.exp(p, out=p).sum(axis=axis, keepdims=True)
    p /= np.maximum(total, 1)  # the largest term alone is 1
    return p, (top + log(total)).squeeze(axis)


def normalize_rows(counts: Floats, fallback: Floats) -> Floats:
    """Divide each row of `counts` by its sum. A row with no counts is taken from `fallback`.

    >>> normalize_rows(np.array([[3.0, 1.0], [0.0, 0.0]]), np.eye(2))
    array([[0.75, 0.25],
           [0.  , 1.  ]])
    """
    totals = counts.sum(axis=1, keepdims=True)
    return np.divide(counts, totals, out=fallback.copy(), where=totals > 0)
