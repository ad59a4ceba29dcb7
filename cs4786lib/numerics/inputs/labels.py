"""Checking labels: classes of any type, and yes or no."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cs4786lib.numerics.inputs.arrays import Ints, first
from cs4786lib.numerics.inputs.columns import entry
from cs4786lib.numerics.inputs.missing import is_masked, is_missing


def as_labels(y: ArrayLike, name: str = "y", n: int | None = None) -> tuple[NDArray, Ints]:
    """Return the sorted distinct labels in `y` (numbers or strings), and each entry's index there.

    >>> as_labels(["cat", "ant", "cat"])[1]
    array([1, 0, 1])
    """
    labels = np.asarray(y)
    if labels.ndim != 1 or len(labels) == 0 or n not in (None, len(labels)):
        raise ValueError(
            f"{name} must have shape ({n or 'n'},), one label for each point, "
            f"but has shape {labels.shape}."
        )
    if (missing := is_missing(y)).any():
        raise ValueError(f"{name}[{missing.argmax()}] is missing. Drop or label that point first.")
    if labels.dtype.kind == "i" and int(labels.max()) - (lowest := int(labels.min())) < len(labels):
        # Class numbers can be counted, which is faster than sorting them.
        above = labels.astype(np.intp) - lowest
        seen = np.bincount(above) > 0
        return (seen.nonzero()[0] + lowest).astype(labels.dtype), (seen.cumsum() - 1)[above]
    if labels.dtype.kind == "O":
        labels = np.array(labels.tolist())
    return np.unique(labels, return_inverse=True)


def as_bits(
    values: ArrayLike, name: str, shape: tuple[int, ...] | None = None
) -> NDArray[np.bool_]:
    """Return zeros and ones as booleans. They must have this `shape`, or else any (n,) with n ≥ 1.

    >>> as_bits([1, 0.0, True], "y")
    array([ True, False,  True])
    """
    array = np.asarray(values)
    if array.shape != (shape or (array.size or 1,)):
        wanted = shape or "(n,), with n ≥ 1"
        raise ValueError(f"{name} must have shape {wanted}, but has shape {array.shape}.")
    missing = is_missing(values)
    known = np.where(missing, 0, array) if array.dtype.kind == "O" else array
    ones = known == 1
    if (wrong := missing | (~ones & (known != 0))).any():
        where = first(wrong)
        shown = "masked" if is_masked(values).any() and missing[where] else repr(array.item(where))
        raise ValueError(
            f"{name} must hold only 0 and 1, but {entry(values, name, where)} is {shown}. "
            f"Drop missing values, and say which value counts as 1, as in {name} == 'yes'."
        )
    return ones
