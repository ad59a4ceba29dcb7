"""Checking single values: counts, rates, fractions and names of options."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import TypeAlias

import numpy as np

Seed: TypeAlias = int | np.random.Generator | None


def as_count(value: object, name: str, low: int = 1, high: int | None = None, why: str = "") -> int:
    """Return `value` as a whole number from `low` to `high`; `why` explains the bounds.

    >>> as_count(5, "k", high=3, why="X has 3 rows")
    Traceback (most recent call last):
    ValueError: k must be a whole number from 1 to 3 (X has 3 rows), but is 5.
    """
    if isinstance(value, Integral) and not isinstance(value, bool):
        count = int(value)
        if low <= count and (high is None or count <= high):
            return count
    bounds = f"of at least {low}" if high is None else f"from {low} to {high}"
    reason = f" ({why})" if why else ""
    shown = value if isinstance(value, Real) else repr(value)
    raise ValueError(f"{name} must be a whole number {bounds}{reason}, but is {shown}.")


def as_positive(value: object, name: str, *, or_zero: bool = False) -> float:
    """Return `value` as a finite number above zero, or from zero up with `or_zero`.

    >>> as_positive(0, "ridge", or_zero=True)
    0.0
    """
    if isinstance(value, Real) and (0 < float(value) < np.inf or (or_zero and value == 0)):
        return float(value)
    bound = "zero or more" if or_zero else "above zero"
    shown = value if isinstance(value, Real) else repr(value)
    raise ValueError(f"{name} must be a finite number, {bound}, but is {shown}.")


def as_fraction(
    value: object,
    name: str,
    *,
    or_zero: bool = False,
    below: float | None = None,
    cure: str = "For 5%, pass 0.05.",
) -> float:
    """Return `value` as a number above 0, or from 0 with `or_zero`, up to 1 or strictly `below`.

    >>> as_fraction(5, "beta", below=1)
    Traceback (most recent call last):
    ValueError: beta must be above 0 and below 1, but is 5. For 5%, pass 0.05.
    """
    if isinstance(value, Real):
        x = float(value)
        if (x >= 0 if or_zero else x > 0) and (x <= 1 if below is None else x < below):
            return x
    low, high = (
        "at least" if or_zero else "above",
        "at most 1" if below is None else f"below {below}",
    )
    bounds = "from 0 to 1" if or_zero and below is None else f"{low} 0 and {high}"
    shown = value if isinstance(value, Real) else repr(value)
    raise ValueError(f"{name} must be {bounds}, but is {shown}. {cure}")


def as_choice(value: object, name: str, choices: Collection[str]) -> str:
    """Return `value`, which must be one of the names in `choices`.

    >>> as_choice("Ward", "method", ["single", "ward"])
    Traceback (most recent call last):
    ValueError: method must be one of 'single', 'ward', but is 'Ward'.
    """
    if isinstance(value, str) and value in choices:
        return value
    shown = f"an array of shape {value.shape}" if isinstance(value, np.ndarray) else repr(value)
    raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, but is {shown}.")


def as_stopping(max_iter: object, tol: object, fewest: int = 0) -> tuple[int, float]:
    """Return an iterative method's limits: `max_iter` of `fewest` or more, and `tol` from 0 up."""
    return as_count(max_iter, "max_iter", low=fewest), as_positive(tol, "tol", or_zero=True)
