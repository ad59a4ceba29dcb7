"""Checking tables with a number for each pair of points: distances, and graphs."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse

from cs4786lib.numerics.inputs.arrays import Floats, as_floats

Matrix: TypeAlias = Floats | csr_array

MAX_PAIRWISE_POINTS = 12_000
"""The most points for which an n×n matrix is built; at this size one takes 1.2 GB."""

ROUNDING = 1e-6
"""A flaw below this share of a table's large entries is rounding, perhaps in single precision."""


def limit_pairs(n: int, method: str, limit: int = MAX_PAIRWISE_POINTS) -> None:
    """Refuse, before any memory is spent, a problem whose n×n matrices would be too large."""
    if n > limit:
        raise ValueError(
            f"{method} keeps a number for every pair of points, so it takes at most {limit:,} "
            f"points, but got {n:,}. Run it on a random subset."
        )


def _mirrors(A: Floats) -> bool:
    """Whether A equals its transpose, which is slow to read whole, and quick in bands."""
    return all((A[a : a + 64, a:] == A[a:, a : a + 64].T).all() for a in range(0, len(A), 64))


def as_symmetric(A: Matrix, name: str, rounding: float) -> Matrix:
    """Return `A` exactly symmetric, unless some Aᵢⱼ and Aⱼᵢ differ by more than `rounding`.

    >>> as_symmetric(np.array([[0, 1], [2, 0]]), "A", 0.5)
    Traceback (most recent call last):
    ValueError: A must be symmetric, but A[0, 1] is 1 and A[1, 0] is 2. Use (A + A.T) / 2.
    """
    if isinstance(A, np.ndarray) and _mirrors(A):
        return A
    gaps = abs(A - A.T)
    if (widest := gaps.max()) > rounding:
        i, j = np.unravel_index(gaps.argmax(), gaps.shape)
        raise ValueError(
            f"{name} must be symmetric, but {name}[{i}, {j}] is {A[i, j]:.12g} and "
            f"{name}[{j}, {i}] is {A[j, i]:.12g}. Use ({name} + {name}.T) / 2."
        )
    return (A + A.T) / 2 if widest else A


def as_distances(D: ArrayLike, name: str = "D") -> Floats:
    """Return `D` as an (n, n) table: symmetric, never negative, and zero on the diagonal.

    Rounding errors are mended, and the triangle inequality need not hold. The result may
    share D's memory.

    >>> as_distances([[0, 1], [2, 0]])
    Traceback (most recent call last):
    ValueError: D must be symmetric, but D[0, 1] is 1 and D[1, 0] is 2. Use (D + D.T) / 2.
    """
    if isinstance(D, np.ndarray) and D.ndim == 2 and D.shape[0] == D.shape[1]:
        limit_pairs(len(D), "A method that works on distances")
    D = as_floats(D, name)
    if D.ndim != 2 or D.shape[0] != D.shape[1] or len(D) < 2:
        raise ValueError(
            f"{name} must be an (n, n) table of distances with n ≥ 2, but has shape {D.shape}. "
            "If its rows are points, pass numerics.distances.distances of them."
        )
    rounding = ROUNDING * max(D[0].max(), 0)
    if (least := D.min()) < -rounding:
        i, j = np.unravel_index(D.argmin(), D.shape)
        raise ValueError(f"{name}[{i}, {j}] is {D[i, j]:g}, but a distance cannot be negative.")
    if D[(a := D.diagonal().argmax()), a] > rounding:
        raise ValueError(
            f"{name}[{a}, {a}] is {D[a, a]:g}, but a point is at distance 0 from itself. "
            "If these are similarities, turn them into distances first."
        )
    if least < 0 or D.diagonal().any():
        D = np.maximum(D, 0)
        np.fill_diagonal(D, 0)
    return as_symmetric(D, name, rounding)


def as_adjacency(A: Any, name: str = "A") -> Matrix:
    """Return `A` as a symmetric (n, n) matrix of weights of zero or more, where 0 is "no edge".

    A sparse matrix stays sparse, and loses any stored zeros. A dense result may share A's memory.

    >>> as_adjacency([[0, 1], [0, 0]])
    Traceback (most recent call last):
    ValueError: A must be symmetric, but A[0, 1] is 1 and A[1, 0] is 0. Use (A + A.T) / 2.
    """
    if issparse(A):
        A = csr_array(A, copy=True)
        A.sum_duplicates()
        A.eliminate_zeros()
        weights = A.data = as_floats(A.data, f"{name}.data")
    else:
        weights = A = as_floats(A, name)
    if A.ndim != 2 or A.shape[0] != A.shape[1] or A.shape[0] == 0:
        raise ValueError(
            f"{name} must be a graph's (n, n) adjacency matrix, but has shape {A.shape}. "
            "If its rows are points, build a graph from them first."
        )
    if weights.min(initial=0) < 0:
        raise ValueError(f"{name} must hold weights of zero or more, but holds {weights.min():g}.")
    return as_symmetric(A, name, ROUNDING * weights.max(initial=0))
