"""Solving Newton's Hδ = −∇J roughly, for a logistic regression whose H is too large to build.

Conjugate gradients needs only H times a vector, which costs as much as one gradient. A rough δ
serves as a step. It does not show that J has stopped falling, since it may have overlooked a long,
shallow valley. So a δ that promises little is improved until what it overlooked is small too.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from cs4786lib.learning.logistic_objective import Problem, newton_direction, weighted_gram
from cs4786lib.numerics.inputs import Features, Floats
from cs4786lib.numerics.linear import inverse_root

FEWEST_PARAMETERS = 120
"""With fewer, building H is quicker."""

MOST_FOR_HESSIAN = 2000
"""With more parameters, H is never built."""


def _round_coordinates(problem: Problem, curvature: Floats, means: Floats) -> Features:
    """Return a square S such that, with θ = Su, J is nearly a round bowl in u.

    S whitens the classes' average block of H. If even that block is large, S only takes out each
    feature's mean and its unit.
    """
    Z, penalties = problem.Z, problem.penalties
    if not sparse.issparse(Z) and len(penalties) <= 200:
        return inverse_root(weighted_gram(Z, curvature) + np.diag(penalties))
    d, total = len(means), curvature.sum() or 1.0
    squares = (
        (Z**2).T @ curvature if sparse.issparse(Z) else np.einsum("i,ij,ij->j", curvature, Z, Z)
    )
    spreads = (squares[:d] - total * means**2).clip(min=0) + penalties[:d]
    # Evening out fully would inflate rare words and blank pixels, so those go only halfway.
    scales = np.append((spreads * np.maximum(spreads, 100 * penalties[:d])) ** -0.25, total**-0.5)
    shifts = -means * scales[:d]  # what the bias must give back
    columns, starts = np.r_[:d, : d + 1], np.r_[: d + 1, 2 * d + 1]
    return sparse.csr_array((np.r_[scales[:d], shifts, scales[d]], columns, starts))


def rough_direction(
    problem: Problem, P: Floats, slope: Floats, little: float
) -> tuple[Floats, bool]:
    """Return nearly −H⁻¹∇J, and whether to believe it if its promise, −∇J·δ, is below `little`.

    The penalty must be above zero.
    """
    ZT, penalties, weighted = problem.Z.T, problem.penalties[:, None], problem.weights[:, None] * P
    curvature = (weighted * (1 - P)).mean(axis=1)
    total = curvature.sum() or 1.0
    means = (ZT @ curvature)[:-1] / total
    S = _round_coordinates(problem, curvature, means)
    ST = S.T

    def times_hessian(v: Floats) -> Floats:
        change = problem.Z @ v
        change -= np.einsum("ic,ic->i", P, change)[:, None]
        change *= weighted
        return ZT @ change + penalties * v

    def in_round_coordinates(u: Floats) -> Floats:
        return (ST @ times_hessian(S @ u.reshape(slope.shape))).ravel()

    H = LinearOperator((slope.size, slope.size), in_round_coordinates, dtype=float)
    u = None
    for rtol in 0.1, 1e-2, 1e-4, 1e-10:
        u, unfinished = cg(H, -(ST @ slope).ravel(), u, rtol=rtol, maxiter=250)
        delta = S @ u.reshape(slope.shape)
        if -np.vdot(slope, delta) > little:
            return delta, True
        # The residual r hides a further promise of rᵀH⁻¹r, and the penalty keeps H above λI.
        r = slope + times_hessian(delta)
        on_weights, on_bias = r[:-1] - means[:, None] * r[-1], r[-1]
        if (on_weights**2 / penalties[:-1]).sum() + on_bias @ on_bias / total <= little:
            return delta, True
        if unfinished:
            break
    if slope.size <= MOST_FOR_HESSIAN:
        return newton_direction(problem, P, slope), True
    return delta, not unfinished
