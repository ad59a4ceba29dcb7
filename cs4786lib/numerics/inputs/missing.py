"""Missing values, in all their guises: NaN, None, NaT, pandas' NA, and masked entries."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

BLANKS = ("", "nan", "NaT", "<NA>")
"""What a missing value becomes when its column is turned into text."""


def _is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return value in BLANKS
    # NaN and NaT differ from themselves. NA and a masked entry do not even answer yes or no.
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def is_missing(values: Any) -> NDArray[np.bool_]:
    """Return which entries of `values`, an array, list or table of any type, are missing.

    >>> is_missing(["a", float("nan"), None])
    array([False,  True,  True])
    """
    array = np.asarray(values)
    if array.dtype.kind == "O":
        missing = np.vectorize(_is_missing, otypes=[bool])(array)
    elif array.dtype.kind == "U":
        missing = np.isin(array, BLANKS)
    else:
        missing = array != array
    return np.asarray(missing | is_masked(values))


def is_masked(values: Any) -> Any:
    """Return the mask of a masked array, or of a list of masked rows; False if there is none."""
    if isinstance(values, list | tuple) and values and isinstance(values[0], np.ma.MaskedArray):
        values = np.ma.array(values)
    return values.mask if isinstance(values, np.ma.MaskedArray) else np.False_


def with_nan(values: Any) -> NDArray[np.float64]:
    """Return `values` as floats with NaN for each missing one, where that is not yet an error.

    >>> with_nan(np.ma.masked_equal([1, 9], 9))
    array([ 1., nan])
    """
    array = np.asarray(values)
    if array.dtype.kind == "O" or is_masked(values).any():
        array = np.where(is_missing(values), np.nan, array)
    return array.astype(float, copy=False)
