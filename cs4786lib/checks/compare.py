"""Comparisons that say why they failed.

Each takes a `hint`, the likeliest cause of failure. Most also take `mistakes`, a dict from a
sharper hint to the value that a known mistake would produce.

A result is judged by its values, whatever holds them. Once one has come in single precision, the
rest of that test allows for single precision's error.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.checks.failure import Crash, Failure, exception_class, labeled, show

Mistakes = Mapping[str, Any] | None

SINGLE_ERROR = 1e-5
"""How far a result in single precision may miss, as a share of the largest expected entry."""

_single = ContextVar("single", default=False)


@contextlib.contextmanager
def one_test() -> Iterator[None]:
    """Start at double precision, and keep what this test's results change to this test."""
    token = _single.set(False)
    try:
        yield
    finally:
        _single.reset(token)


def _is_single(array: np.ndarray) -> bool:
    """Whether real `array` is float32, or was before `float` or `tolist` made it double."""
    if array.dtype != float:
        return array.dtype == np.float32
    values = array[np.abs(array) < 1e30]
    # Whole numbers, halves and quarters fit a float32 too, but are no sign of rounding.
    return bool((values == values.astype(np.float32)).all() and (values * 1024 % 1).any())


def _allowance(expected: np.ndarray, atol: float) -> float:
    """`atol`, widened for single precision. Zeros that must be exact remain so."""
    if not _single.get():
        return atol
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0) or float(atol > 0)
    return atol + SINGLE_ERROR * scale


def that(condition: object, hint: str, *, expected: Any = None, got: Any = None) -> None:
    """Require `condition`. Say what was `expected` and what you `got`, as values or in words."""
    if not condition:
        values = {"expected": expected, "got": got}
        texts = {
            k: v if isinstance(v, str) else show(v) for k, v in values.items() if v is not None
        }
        raise Failure(hint, labeled(**texts))


def _numbers(got: Any) -> np.ndarray:
    try:
        array = np.asarray(got)
    except ValueError:  # ragged
        array = np.asarray(None)
    that(array.dtype.kind in "biufc", "Return numbers, in the shape that the task gives.", got=got)
    that(array.dtype != np.float16, "float16 keeps only three digits. Use ordinary floats.")
    if _is_single(array.real):
        _single.set(True)
    if array.dtype.kind == "c":
        hint = "Your result is complex. For a symmetric matrix, use eigh in place of eig."
        that(np.allclose(array.imag, 0), hint, got=got)
    return array.real.astype(float)


def shape(got: Any, expected: tuple[int, ...], hint: str = "") -> np.ndarray:
    """Require numbers in the `expected` shape, and return them as a float array."""
    array = _numbers(got)
    that(
        array.shape == expected,
        f"Your result has the wrong shape. {hint}".strip(),
        expected=f"shape {expected}",
        got=f"shape {array.shape}",
    )
    return array


def parts(got: Any, *names: str) -> tuple:
    """Require a tuple, list or array with one entry for each of `names`, and return a tuple."""
    ordered = isinstance(got, tuple | list) or (isinstance(got, np.ndarray) and got.ndim > 0)
    right = ordered and len(got) == len(names)
    that(right, f"Return {len(names)} values: {', '.join(names)}.", got=got)
    return tuple(got)


def _compare(
    got: Any,
    expected: ArrayLike,
    hint: str,
    mistakes: Mistakes,
    alike: Callable[[np.ndarray, np.ndarray], Any],
    note: str = "",
) -> None:
    result, wanted = _numbers(got), np.asarray(expected, dtype=float)

    def matches(value: ArrayLike) -> bool:
        return np.shape(value) == result.shape and bool(alike(result, np.asarray(value, float)))

    if matches(wanted):
        return
    named = next((name for name, value in (mistakes or {}).items() if matches(value)), "")
    if not named:
        shape(result, wanted.shape, hint)
        if np.isfinite(wanted).all() and not np.isfinite(result).all():
            hint = f"Your result holds NaN or infinity. {hint}"
        if _single.get():
            hint += " Your result is in float32, which may be too coarse here: use ordinary floats."
    raise Failure(named or hint, labeled(expected=show(wanted) + note, got=show(result)))


def close(
    got: Any,
    expected: ArrayLike,
    hint: str,
    *,
    mistakes: Mistakes = None,
    rtol: float = 1e-6,
    atol: float = 1e-8,
) -> None:
    """Require the same shape and, entry by entry, |got − expected| ≤ atol + rtol·|expected|."""

    def alike(a: np.ndarray, b: np.ndarray) -> Any:
        return np.allclose(a, b, rtol, _allowance(b, atol), equal_nan=True)

    _compare(got, expected, hint, mistakes, alike)


def close_up_to_sign(
    got: Any,
    expected: ArrayLike,
    hint: str,
    *,
    mistakes: Mistakes = None,
    rtol: float = 1e-6,
    atol: float = 1e-8,
) -> None:
    """Like `close`, but a vector, or any column of a matrix, may be negated."""

    def alike(a: np.ndarray, b: np.ndarray) -> Any:
        return np.allclose(np.where((a * b).sum(axis=0) < 0, -a, a), b, rtol, _allowance(b, atol))

    _compare(got, expected, hint, mistakes, alike, "\n(signs may be flipped)")


def same_partition(got: Any, expected: ArrayLike, hint: str, *, mistakes: Mistakes = None) -> None:
    """Require labels that group the points as `expected` does, whatever the groups are called."""

    def alike(a: np.ndarray, b: np.ndarray) -> bool:
        return len(set(a.flat)) == len(set(b.flat)) == len(set(zip(a.flat, b.flat, strict=True)))

    _compare(got, expected, hint, mistakes, alike, "\n(the groups may have other numbers)")


def frequencies(draws: Any, expected: ArrayLike, hint: str, *, mistakes: Mistakes = None) -> None:
    """Require independent `draws` from 0, 1, … to occur with the `expected` probabilities.

    Each frequency may miss by five standard errors; an impossible outcome may not occur at all.
    The miss is measured by the likelihood ratio, which stays fair to rare outcomes.
    """
    values = _numbers(draws).ravel()
    outcomes = np.arange(np.size(expected))
    possible = len(values) and np.isin(values, outcomes).all()
    that(possible, f"One of your draws is not a possible outcome. {hint}", got=values)

    def alike(seen: np.ndarray, p: np.ndarray) -> Any:
        shares, chances = np.array([seen, 1 - seen]), np.array([p, 1 - p]).clip(0)
        with np.errstate(divide="ignore", invalid="ignore"):
            divergence = np.where(shares > 0, shares * np.log(shares / chances), 0).sum(axis=0)
        return (2 * len(values) * divergence <= 5**2).all()

    seen = (values[:, None] == outcomes).mean(axis=0)
    _compare(seen, expected, hint, mistakes, alike, "\n(how often each outcome should occur)")


def coins(toss: Callable[[np.random.Generator], Any], chances: ArrayLike, hint: str) -> None:
    """Require `toss(rng)` to give a few independent coins that show 1 with these `chances`.

    It is called many times, and every joint outcome is counted: one long draw cannot tell
    independent coins from a fixed number of heads in a random order. All chance must come from
    `rng`.
    """
    p = np.asarray(chances, dtype=float)

    def tosses(count: int) -> np.ndarray:
        rng = np.random.default_rng(0)
        return np.array([shape(toss(rng), p.shape).ravel() for _ in range(count)])

    seen, advice = tosses(240), "Take all your randomness from the rng that you are given."
    that(np.array_equal(tosses(20), seen[:20]), advice)
    that((seen != seen[0]).any(), f"{hint} {advice}")
    places = 2 ** np.arange(p.size)
    outcomes = np.arange(2**p.size)[:, None] & places > 0
    frequencies(seen @ places, np.where(outcomes, p.ravel(), 1 - p.ravel()).prod(axis=1), hint)


def raises(kind: type[Exception], call: Callable[[], Any], hint: str) -> None:
    """Require `call`, which calls the student's function, to raise the standard error `kind`."""
    try:
        got = show(call())
    except Crash as crash:
        if issubclass(exception_class(crash.kind), kind):
            return
        got = crash.kind
    raise Failure(hint, labeled(expected=kind.__name__, got=got))
