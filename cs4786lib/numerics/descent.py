"""Gradient descent: lowering a function J by repeating x ← x − η∇J(x)."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Floats, as_positive, as_stopping
from cs4786lib.numerics.runs import stepwise

Objective: TypeAlias = Callable[[Floats], tuple[float, Floats]]
"""Given x, of any shape, returns J(x) and the gradient there, in the same shape as x."""

PATIENCE = 5
"""Progress is judged over this many steps, since a short step often comes before a long one."""


@frozen
class Point:
    """A place `x`, with the function's `value` and `gradient` there."""

    x: Floats
    value: float
    gradient: Floats


def step(objective: Objective, here: Point, rate: float) -> Point:
    """Move to x − η∇J(x), where η is `rate`.

    >>> step(lambda x: (x @ x, 2 * x), Point(np.array([3.0]), 9, np.array([6.0])), 0.25).x
    array([1.5])
    """
    with np.errstate(over="ignore", invalid="ignore"):  # the caller sees that the value is bad
        x = here.x - rate * here.gradient
        return Point(x, *objective(x))


def careful_step(objective: Objective, here: Point, rate: float) -> tuple[Point, float]:
    """Shrink `rate` until a step lowers J. Return where it leads, and the next size to try.

    The change in the gradient along the step measures how sharply J curves. The next size is the
    one that would reach the bottom of a parabola with that curvature (Barzilai and Borwein's rule).
    If no step lowers J, stay `here`.

    >>> start = Point(np.array([3.0]), 9, np.array([6.0]))
    >>> careful_step(lambda x: (x @ x, 2 * x), start, 1.0)[1]
    0.5
    """
    for _ in range(25):
        there = step(objective, here, rate)
        if there.value < here.value:
            move, change = there.x - here.x, there.gradient - here.gradient
            bend = float(np.vdot(move, change))
            return there, bend / float(np.vdot(change, change)) if bend > 0 else 2 * rate
        rate /= 4
    return here, rate


@stepwise
def descend(
    objective: Objective, x: Floats, rate: float | None, max_iter: int, tol: float
) -> Iterator[tuple[Point, bool]]:
    """Yield the start `x` and then each step's result, each with whether descent has converged.

    It has when the last few steps changed J by at most the fraction `tol` apiece, or when there is
    no way down. With a `rate` of None, sizes are chosen by `careful_step`, and J never rises.
    Steps of a fixed rate may be too short to tell, so then a careful step must gain little too.

    >>> path = descend(lambda x: (x @ x, 2 * x), np.array([4.0]), 0.25, max_iter=2, tol=0)
    >>> [float(point.value) for point, _ in path]
    [16.0, 4.0, 1.0]
    """
    max_iter, tol = as_stopping(max_iter, tol)
    fixed = None if rate is None else as_positive(rate, "rate")
    here = Point(x, *objective(x))
    if not np.isfinite(here.value + np.vdot(here.gradient, here.gradient)):
        raise ValueError("The loss or its gradient is not finite at the start. Check the loss.")
    size, recent = _bold_rate(here), deque([here.value], maxlen=PATIENCE + 1)
    converged = not here.gradient.any()
    yield here, converged
    for count in range(1, max_iter + 1):
        if converged:
            return
        if fixed is None:
            there, size = careful_step(objective, here, size)
        else:
            there = step(objective, here, fixed)
        if not np.isfinite(there.value):
            raise ValueError(
                f"Descent blew up at step {count} with rate={fixed:g}. Use a smaller "
                "one, or None to have it chosen."
            )
        recent.append(there.value)
        little = PATIENCE * tol * abs(there.value)
        level = count >= PATIENCE and np.ptp(recent) <= little
        if level and fixed is not None:
            best, _ = careful_step(objective, there, _bold_rate(there))
            level = there.value - best.value <= little
        here, converged = there, bool(level or there is here)
        yield here, converged


def _bold_rate(here: Point) -> float:
    """The rate that would reach J = 0 in one step if the slope held."""
    return abs(here.value) / (float(np.vdot(here.gradient, here.gradient)) or 1) or 1
