"""The smallest eigenvalues of a graph's Laplacian, and their eigenvectors.

Lanczos iteration finds the *largest* eigenvalues of whatever it can multiply by. So it is given
either the Laplacian's inverse, or the Laplacian turned upside down, as suits the graph.
"""

from contextlib import suppress

import numpy as np
from scipy.linalg import cho_factor
from scipy.linalg.blas import dtrsv
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import ArpackError, splu

from cs4786lib.numerics.eigen import top_eigenpairs
from cs4786lib.numerics.inputs import Floats, Matrix, limit_pairs
from cs4786lib.numerics.lanczos import Product, lanczos
from cs4786lib.numerics.threads import threads_for

SHIFT = 1e-8
"""Added to the diagonal, so that the Laplacian has an inverse. The eigenvectors stay the same."""


def is_thin(L: csr_array, start: int) -> bool:
    """Whether a breadth-first search from `start` never has many nodes waiting at once.

    Those nodes cut the graph in two, and factoring fills in a matrix of their number squared.
    Neighbor graphs of curves and surfaces are thin. Social networks are not.
    """
    order, parents = breadth_first_order(L, start)
    discovered = np.bincount(parents[order[1:]], minlength=L.shape[0])[order]
    waiting = float(np.cumsum(discovered - 1).max())
    return waiting**2 < 50 * len(order)


def _turned_over(L: Matrix, null: Floats, scale: float) -> Product:
    """Return the product with a matrix that has L's eigenvectors, in the opposite order.

    The inverse spreads tiny eigenvalues far apart, so that a few dozen products are enough.
    Where it would not fit in memory, 2I − L does, and such graphs seldom have tiny eigenvalues.
    """
    n = L.shape[0]
    if isinstance(L, np.ndarray):
        shifted = L.copy()
        shifted.flat[:: n + 1] += SHIFT * scale
        U, _ = cho_factor(shifted.T, overwrite_a=True, check_finite=False)  # shifted = UᵀU
        return lambda v: dtrsv(U, dtrsv(U, scale * v, trans=1))
    if all(is_thin(L, start) for start in np.abs(null).argmax(axis=0)):
        # A positive definite matrix needs no pivoting, which would spoil the sparse ordering.
        shifted = (L + SHIFT * scale * eye_array(n)).tocsc()
        options = {"SymmetricMode": True}
        factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=options)
        return lambda v: factors.solve(scale * v)
    return lambda v: 2 * v - L @ v / scale


def _top_vectors(product: Product, known: Floats, k: int) -> Floats:
    """Return the top k eigenvectors of `product` among those perpendicular to `known`."""
    values, vectors = lanczos(product, known, k, 1e-10, 100 * len(known))
    # A graph that is almost in pieces gives its inverse huge eigenvalues, whose rounding errors
    # blur the other eigenvectors. Those are found again, with the huge ones left out.
    blurred = int((1e5 * np.abs(values) < values[-1]).sum())
    if blurred:
        sharp = np.hstack([known, vectors[:, blurred:]])
        vectors[:, :blurred] = _top_vectors(product, sharp, blurred)
    return vectors


def bottom_eigenpairs(L: Matrix, null: Floats, k: int) -> tuple[Floats, Floats]:
    """Return the k smallest eigenvalues of `L` beyond its known zeros, and their eigenvectors.

    `L` is an (n, n) Laplacian, plain or normalized, dense or sparse. The orthonormal columns of
    `null` are its eigenvectors for 0: one for each connected component, and zero outside it.

    Returns
    -------
    values : (k,), smallest first
    vectors : (n, k), orthonormal columns, perpendicular to those of `null`

    >>> L = np.array([[1.0, -1.0], [-1.0, 1.0]])
    >>> bottom_eigenpairs(L, np.full((2, 1), 0.5**0.5), 1)[0].round(12)
    array([2.])
    """
    n = len(null)
    if k == 0:
        return np.empty(0), np.empty((n, 0))
    scale = L.diagonal().max()  # in this unit, every eigenvalue lies between 0 and 2
    vectors = None
    if n > 200 and k + null.shape[1] <= n // 8:
        # Very unequal degrees can crowd the eigenvalues together, and then Lanczos fails.
        with suppress(ArpackError), threads_for(n):
            vectors = _top_vectors(_turned_over(L, null, scale), null, k)
    if vectors is None:
        limit_pairs(n, "Finding so many eigenvectors, or such crowded ones,")
        dense = L if isinstance(L, np.ndarray) else L.toarray()
        _, vectors = top_eigenpairs(-dense / scale - 3 * null @ null.T, k)
    values = (vectors * (L @ vectors)).sum(axis=0).clip(min=0)
    order = values.argsort(kind="stable")
    return values[order], vectors[:, order]
