"""Checking arrays of numbers: points, vectors, weights and counts."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from cs4786lib.numerics.inputs.columns import Names, by_name, entry
from cs4786lib.numerics.inputs.missing import is_masked, is_missing

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Features: TypeAlias = Any
"""An (n, d) table with a row for each point: an array, or one of SciPy's sparse matrices."""

FILL_IN = "Drop or fill in missing and infinite values first."


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Return `values` as finite floats of any shape. The result may share their memory.

    >>> as_floats([1, float("nan")], "x")
    Traceback (most recent call last):
    ValueError: x[1] is nan. Drop or fill in missing and infinite values first.
    """
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("they are complex")
        if sparse.issparse(values):
            raise TypeError("it is sparse: use toarray()")
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be a dense array of real numbers, in rows of equal length ({error})."
        ) from None
    # As floats, a masked entry and a missing time would pass for ordinary numbers.
    if (hidden := is_missing(values) if array.dtype.kind in "mM" else is_masked(values)).any():
        raise ValueError(f"{entry(values, name, first(hidden))} is missing. {FILL_IN}")
    try:
        array = array.astype(float, copy=False)
    except (TypeError, ValueError):
        raise _not_numbers(values, name) from None
    flat = array.ravel(order="K")
    # One fast product finds NaN, infinity, and numbers whose squares overflow.
    with np.errstate(all="ignore"):
        if np.isfinite(flat @ flat):
            return array
    worst = first(~np.isfinite(array) | (np.abs(array) == np.abs(array).max()))
    large = "Squares of such numbers overflow: use larger units."
    cure = large if np.isfinite(array[worst]) else FILL_IN
    raise ValueError(f"{entry(values, name, worst)} is {array[worst]}. {cure}")


def first(wrong: NDArray[np.bool_]) -> tuple[int, ...]:
    """Return the index of the first true entry."""
    return tuple(map(int, np.unravel_index(wrong.argmax(), wrong.shape)))


def _not_numbers(values: ArrayLike, name: str) -> ValueError:
    """Return an error that names the first entry which is no number."""
    if (missing := is_missing(values)).any():
        return ValueError(f"{entry(values, name, first(missing))} is missing. {FILL_IN}")
    for index, value in np.ndenumerate(np.asarray(values).astype(object)):
        try:
            float(value)
        except (TypeError, ValueError):
            return ValueError(
                f"{name} must be real numbers, but {entry(values, name, index)} is "
                f"{value!r:.60}. Turn such values into numbers, or leave them out."
            )
    return ValueError(f"{name} must be real numbers.")


def as_points(
    X: ArrayLike,
    name: str = "X",
    *,
    columns: int | None = None,
    names: Names = None,
    min_rows: int = 1,
    rows: int | None = None,
    of: str = "points",
) -> Floats:
    """Return `X` as an (n, d) array of finite floats, with d = `columns` if that is given.

    A table's columns are matched to `names`, the `column_names` that a model was fitted on.
    With `rows`, n must be that number, and `of` says what it counts.

    >>> as_points([[1, 2], [3, 4]]).shape
    (2, 2)
    """
    points = as_floats(by_name(X, names, name), name)
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(
            f"{name} must have shape (n, d), one row for each point, but has shape {points.shape}. "
            "Use reshape(-1, 1) for one feature, or reshape(1, -1) for one point."
        )
    if len(points) < min_rows:
        raise ValueError(f"{name} needs at least {min_rows} rows, but has {len(points)}.")
    if columns is not None and points.shape[1] != columns:
        raise ValueError(f"{name} must have {columns} columns, but has {points.shape[1]}.")
    if rows is not None and len(points) != rows:
        raise ValueError(f"{name} needs a row for each of the {rows} {of}, but has {len(points)}.")
    return points


def as_vector(
    x: ArrayLike, name: str, n: int | None = None, *, or_empty: bool = False, letter: str = "n"
) -> Floats:
    """Return `x` as a vector of finite floats: one for each of n points, if n is given.

    Otherwise it may have any length, which an error calls `letter`, but 0 only with `or_empty`.

    >>> as_vector([1, 2, 3], "y", 2)
    Traceback (most recent call last):
    ValueError: y must have shape (2,), one number for each point, but has shape (3,).
    """
    x = as_floats(x, name)
    if x.ndim == 1 and (len(x) == n if n is not None else or_empty or len(x)):
        return x
    if n is not None:
        wanted = f"({n},), one number for each point"
    else:
        wanted = f"({letter},)" if or_empty else f"({letter},), with {letter} ≥ 1"
    cure = " Pick one column, or use ravel()." if x.ndim > 1 else ""
    raise ValueError(f"{name} must have shape {wanted}, but has shape {x.shape}.{cure}")


def as_features(
    X: Features, name: str = "X", *, columns: int | None = None, names: Names = None
) -> Features:
    """Like `as_points`, but a sparse matrix is accepted and stays sparse, in CSR form.

    >>> as_features(sparse.eye_array(2, dtype=int)).toarray()
    array([[1., 0.],
           [0., 1.]])
    """
    if not sparse.issparse(X):
        return as_points(X, name, columns=columns, names=names)
    if X.ndim != 2 or 0 in X.shape or columns not in (None, X.shape[1]):
        raise ValueError(f"{name} must have shape (n, {columns or 'd'}), but has shape {X.shape}.")
    X = X.tocsr()
    return sparse.csr_array((as_floats(X.data, f"{name}.data"), X.indices, X.indptr), X.shape)


def as_weights(weights: ArrayLike | None, n: int) -> Floats:
    """Return how many times each of n points counts: once each, if `weights` is None.

    >>> as_weights(None, 2)
    array([1., 1.])
    """
    if weights is None:
        return np.ones(n)
    weights = as_vector(weights, "weights", n)
    if weights.min() < 0:
        raise ValueError(f"weights must be zero or more, but holds {weights.min():g}.")
    if not weights.any():
        raise ValueError("weights are all zero. Give at least one point some weight.")
    return weights


def _require(holds: np.ndarray, values: Floats, name: str, rule: str) -> Floats:
    if not holds.all():
        raise ValueError(f"{name} must be {rule}, but holds {values[~holds][0]:g}.")
    return values


def as_counts(values: ArrayLike, name: str) -> Floats:
    """Return `values`, of any shape, as floats that are whole and not negative.

    >>> as_counts([2, 0.5], "counts")
    Traceback (most recent call last):
    ValueError: counts must be whole and not negative, but holds 0.5.
    """
    x = as_floats(values, name)
    return _require((x >= 0) & (x == np.floor(x)), x, name, "whole and not negative")


def as_positives(values: ArrayLike, name: str, *, or_zero: bool = False) -> Floats:
    """Return `values`, of any shape, as floats above zero, or from zero up with `or_zero`."""
    x = as_floats(values, name)
    return _require(x >= 0 if or_zero else x > 0, x, name, "zero or more" if or_zero else "above 0")


def as_fractions(values: ArrayLike, name: str) -> Floats:
    """Return `values`, of any shape, as floats from 0 to 1."""
    x = as_floats(values, name)
    return _require((x >= 0) & (x <= 1), x, name, "from 0 to 1")
