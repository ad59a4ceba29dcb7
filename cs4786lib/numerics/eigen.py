"""The largest eigenvalues of a symmetric matrix, and their eigenvectors."""

import numpy as np
import scipy.linalg
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import ArpackError

from cs4786lib.numerics.inputs import Floats
from cs4786lib.numerics.lanczos import lanczos
from cs4786lib.numerics.threads import threads_for

NOTHING = np.empty(0), np.empty(0)


def fix_signs(vectors: Floats) -> Floats:
    """Flip each column so that its largest entry is positive.

    v and −v are equally good eigenvectors, and solvers differ on which they return. Choosing
    one keeps pictures from mirroring between machines. The first of tied entries decides.

    >>> fix_signs(np.array([[0.6], [-0.8]])).ravel()
    array([-0.6,  0.8])
    """
    sizes = np.abs(vectors)
    rows = (sizes >= (1 - 1e-9) * sizes.max(axis=0)).argmax(axis=0)
    return vectors * np.where(vectors[rows, np.arange(len(rows))] < 0, -1.0, 1.0)


def _by_products(A: Floats, k: int) -> tuple[Floats, Floats]:
    """Find the top k eigenpairs, rising, in time n² and not n³.

    The result is empty if they settle slowly, or are not all positive.
    """
    n = len(A)
    columns = A if A.flags.f_contiguous else np.ascontiguousarray(A).T  # as BLAS wants it
    scale = max(np.abs(A.diagonal()).max(), np.abs(A[0]).max()) or 1.0  # so that squares fit
    try:
        values, vectors = lanczos(lambda v: dsymv(1 / scale, columns, v), A[:, :0], k, 1e-13, n)
    except ArpackError:
        return NOTHING
    return (scale * values, vectors) if values[0] > 0 else NOTHING


def top_eigenpairs(A: Floats, k: int) -> tuple[Floats, Floats]:
    """Return the k largest eigenvalues of the symmetric (n, n) `A`, and their eigenvectors.

    Returns
    -------
    values : (k,), largest first
    vectors : (n, k), orthonormal columns with ``A @ vectors == vectors * values``

    >>> top_eigenpairs(np.array([[2.0, 1.0], [1.0, 2.0]]), 1)[0]
    array([3.])
    """
    n = len(A)
    with threads_for(n):
        values, vectors = _by_products(A, k) if n > 200 and k < n // 15 else NOTHING
        if len(values) < k and n > 50 and k < n // 5:
            top = n - k, n - 1
            values, vectors = scipy.linalg.eigh(A, subset_by_index=top, check_finite=False)
    # Asking for a subset pays only for a small one, and can come up short when eigenvalues tie.
    if len(values) < k:
        values, vectors = np.linalg.eigh(A)
    return values[::-1][:k], fix_signs(vectors[:, ::-1][:, :k])
