"""Solving MF = B, where M is a graph's Laplacian with more added to its diagonal.

Neighbor graphs of curves and surfaces are cheap to factor and slow to iterate on. Social networks
are the opposite. So each gets the method that suits it.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg, splu

from cs4786lib.numerics.inputs import Floats
from cs4786lib.numerics.laplacian_eigen import is_thin


def conjugate_gradients(M: csr_array, B: Floats, tol: float, max_iter: int) -> Floats | None:
    """Solve for all the columns of B at once. Return None if `max_iter` products are too few.

    The columns share M, and so converge at one pace. They are scaled to length 1 and treated as
    one long vector, whose residual must fall to `tol`.

    >>> M = csr_array([[2.0, -1.0], [-1.0, 2.0]])
    >>> conjugate_gradients(M, np.array([[3.0], [0.0]]), 1e-9, 5).ravel()
    array([2., 1.])
    """
    lengths = np.sqrt(np.einsum("ij,ij->j", B, B))
    b = (B / np.where(lengths > 0, lengths, 1)).ravel()
    each = LinearOperator((b.size, b.size), lambda f: (M @ f.reshape(B.shape)).ravel(), dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):  # a singular M fails to converge
        f, failed = cg(each, b, rtol=0, atol=tol, maxiter=max_iter)
    return None if failed else f.reshape(B.shape) * lengths


def solve(M: csr_array, B: Floats) -> Floats:
    """Return F, (n, k), for the symmetric positive definite (n, n) `M` and the (n, k) `B`.

    If M is singular to working precision, F may be NaN.

    >>> solve(csr_array([[2.0, -1.0], [-1.0, 2.0]]), np.array([[3.0], [0.0]])).ravel()
    array([2., 1.])
    """
    if len(B) > 300 and not is_thin(M, int(np.diff(M.indptr).argmax())):
        # With ones on the diagonal, hubs and loners converge at the same pace.
        scale = M.diagonal()[:, None] ** -0.5
        data = np.repeat(scale, np.diff(M.indptr)) * M.data * scale[M.indices, 0]
        even = csr_array((data, M.indices, M.indptr), shape=M.shape)
        if (F := conjugate_gradients(even, scale * B, 1e-11, 2000)) is not None:
            return scale * F
    try:
        # No pivoting is needed, and the factors are too sparse to gain from grouping columns.
        plain = {"diag_pivot_thresh": 0, "relax": 1, "panel_size": 1}
        return splu(M.tocsc(), "MMD_AT_PLUS_A", options={"SymmetricMode": True}, **plain).solve(B)
    except RuntimeError:
        return np.full_like(B, np.nan)
