"""Bases: fixed functions φ₁, …, φₘ of the input, on which a linear model can draw a curve.

None of them includes the constant function, because the model's bias already plays that part.
"""

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.inputs import (
    Floats,
    as_count,
    as_positive,
    as_vector,
    is_missing,
)


def polynomial(x: ArrayLike, degree: int) -> Floats:
    """Return the (n, degree) powers x, x², … of n numbers. Bring x to about ±1 first.

    >>> polynomial([2, -1], 3)
    array([[ 2.,  4.,  8.],
           [-1.,  1., -1.]])
    """
    return np.vander(
        as_vector(x, "x", or_empty=True), as_count(degree, "degree") + 1, increasing=True
    )[:, 1:]


def bumps(x: ArrayLike, centers: ArrayLike, width: float) -> Floats:
    """Return the (n, m) values exp(−(x − c)² / 2·width²), for each of the m `centers` c.

    >>> bumps([0], [0, 2], width=2).round(4)
    array([[1.    , 0.6065]])
    """
    offsets = as_vector(x, "x", or_empty=True)[:, None] - as_vector(
        centers, "centers", or_empty=True
    )
    return np.exp(-0.5 * (offsets / as_positive(width, "width")) ** 2)


def one_hot(values: ArrayLike, categories: ArrayLike) -> Floats:
    """Return an (n, m) table with a 1 where a value is that column's category, and 0 elsewhere.

    A value that is none of the m `categories` gets a row of zeros. Empty text can be a category.

    >>> one_hot(["wood", "straw"], ["brick", "wood"])
    array([[0., 1.],
           [0., 0.]])
    """
    missing = is_missing(values) & (np.asarray(values).astype(str) != "")
    values, categories = np.asarray(values), np.asarray(categories)
    if values.ndim != 1 or categories.ndim != 1:
        raise ValueError(
            f"values and categories must be lists, but have shapes {values.shape} and "
            f"{categories.shape}."
        )
    if missing.any():
        raise ValueError(f"values[{missing.argmax()}] is missing. Call it 'unknown', or drop it.")
    return (values[:, None] == categories).astype(float)
