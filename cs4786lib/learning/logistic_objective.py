"""The objective of logistic regression, with its first and second derivatives.

Each point gains a last feature that is always 1, so the last row of the parameters θ is the bias
and the scores are Zθ. With k classes θ has k columns. With two it has just one, the second
class's, and the first class scores 0. If P holds the probabilities and T the one-hot labels,

    J(θ) = −Σᵢ cᵢ log P(yᵢ | xᵢ) + λ‖w‖²/2,        ∇J = Zᵀ diag(c) (P − T) + λw.
"""

from functools import cached_property, reduce
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dtrtri
from scipy.sparse.linalg import LinearOperator, cg

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Features, Floats
from cs4786lib.numerics.probability import softmax
from cs4786lib.numerics.strips import strips

DAMPING = 1e-12
"""The share by which the Hessian's diagonal is raised, so that repeated features can be solved."""


@frozen
class Problem:
    """What is to be fitted.

    Attributes
    ----------
    Z : (n, d + 1), the features and a column of ones
    T : (n, m), one-hot labels; with two classes m = 1, and it marks the second class
    weights : (n,), how many times each point counts
    penalties : (d + 1,), λ for each feature and 0 for the bias
    """

    Z: Features
    T: Floats
    weights: Floats
    penalties: Floats

    @cached_property
    def squares(self) -> Features:
        """(n, d + 1): each entry of Z, squared."""
        return self.Z**2

    def scores(self, theta: Floats) -> Floats:
        """Return Zθ, (n, m), stored column by column, where sums across classes are fastest."""
        if sparse.issparse(self.Z):
            return np.asfortranarray(self.Z @ theta)
        return (theta.T @ self.Z.T).T


def evaluate(problem: Problem, theta: Floats) -> tuple[float, Floats]:
    """Return J(θ), and the (n, m) probabilities P.

    A point's loss is log Σ exp(scores) less its own class's score, so no log of 0 is ever taken.

    >>> coin = Problem(np.ones((2, 1)), np.array([[0.0], [1.0]]), np.ones(2), np.zeros(1))
    >>> evaluate(coin, np.array([[1000.0]]))[0]
    1000.0
    """
    scores = problem.scores(theta)
    if theta.shape[1] == 1:
        log_total = np.maximum(scores[:, 0], 0) + np.log1p(np.exp(-np.abs(scores[:, 0])))
        P = np.exp(scores - log_total[:, None])
    else:
        P, log_total = softmax(scores)
    losses = log_total - np.einsum("ic,ic->i", problem.T, scores)
    return float(problem.weights @ losses + (problem.penalties @ theta**2).sum() / 2), P


def gradient(problem: Problem, theta: Floats, P: Floats) -> Floats:
    """Return ∇J, in θ's shape: each point, times how far its probabilities are from its label.

    >>> coin = Problem(np.ones((2, 1)), np.ones((2, 1)), np.ones(2), np.zeros(1))
    >>> gradient(coin, np.zeros((1, 1)), np.full((2, 1), 0.5))
    array([[-1.]])
    """
    misses = problem.weights[:, None] * (P - problem.T)
    return problem.Z.T @ misses + problem.penalties[:, None] * theta


def _gram(Z: Features, weights: Floats) -> Floats:
    """Zᵀ diag(weights) Z."""
    if isinstance(Z, np.ndarray) and Z.shape[1] <= 24:  # a narrow product is fastest in the cache
        return reduce(np.add, [(Z[rows].T * weights[rows]) @ Z[rows] for rows in strips(*Z.shape)])
    scaled = Z * np.sqrt(weights)[:, None]
    product = scaled.T @ scaled  # a matrix times its own transpose takes half the work
    return product if isinstance(product, np.ndarray) else product.toarray()


def hessian(problem: Problem, P: Floats) -> Floats:
    """Return J's second derivatives, a square matrix with a row for each entry of ``θ.ravel()``.

    The block for classes a and b is Σᵢ cᵢ Pᵢₐ(1[a = b] − Pᵢ_b) zᵢzᵢᵀ, plus λI where a = b.
    Since 1 − Pᵢₐ is the sum of the other Pᵢ_b, the blocks with a ≠ b add up to those with a = b.

    >>> coin = Problem(np.ones((2, 1)), np.ones((2, 1)), np.ones(2), np.zeros(1))
    >>> hessian(coin, np.full((2, 1), 0.5))
    array([[0.5]])
    """
    Z, c, m = problem.Z, problem.weights, P.shape[1]
    H = np.diag(problem.penalties.repeat(m).astype(float))
    if m == 1:
        return H + _gram(Z, c * P[:, 0] * (1 - P[:, 0]))
    for a, b in combinations(range(m), 2):
        block = _gram(Z, c * P[:, a] * P[:, b])
        H[a::m, b::m] = H[b::m, a::m] = -block
        H[a::m, a::m] += block
        H[b::m, b::m] += block
    return H


def _damped(H: Floats) -> tuple[Floats, Floats]:
    """H in units that make its diagonal 1, made safely invertible; and those units."""
    units = np.sqrt(np.where(H.diagonal() > 0, H.diagonal(), 1))
    H = H / units / units[:, None]
    H.flat[:: len(H) + 1] += DAMPING
    return H, units


def newton_direction(problem: Problem, P: Floats, slope: Floats) -> Floats:
    """Return −H⁻¹∇J, the move to the bottom of the parabola that matches J here.

    >>> coin = Problem(np.ones((2, 1)), np.ones((2, 1)), np.ones(2), np.zeros(1))
    >>> newton_direction(coin, np.full((2, 1), 0.5), np.array([[-1.0]])).round(9)
    array([[2.]])
    """
    H, units = _damped(hessian(problem, P))
    return (np.linalg.solve(H, -slope.ravel() / units) / units).reshape(slope.shape)


def _round_coordinates(problem: Problem, curvature: Floats) -> Features:
    """Return a square S such that, with θ = Su, J is nearly a round bowl in u.

    S whitens the classes' average block of H. If even that block is large, S only takes out each
    feature's mean and its unit.
    """
    Z, penalties = problem.Z, problem.penalties
    if not sparse.issparse(Z) and len(penalties) <= 200:
        block, units = _damped(_gram(Z, curvature) + np.diag(penalties))
        return dtrtri(np.linalg.cholesky(block).T)[0] / units[:, None]
    d, sums = len(penalties) - 1, Z.T @ curvature
    total = sums[-1] or 1.0
    spreads = (problem.squares.T @ curvature - sums**2 / total)[:d].clip(min=0) + penalties[:d]
    # Evening out fully would inflate rare words and blank pixels, so those go only halfway.
    scales = np.append((spreads * np.maximum(spreads, 100 * penalties[:d])) ** -0.25, total**-0.5)
    shifts = -sums[:d] / total * scales[:d]  # what the bias must give back
    columns, starts = np.r_[:d, : d + 1], np.r_[: d + 1, 2 * d + 1]
    return sparse.csr_array((np.r_[scales[:d], shifts, scales[d]], columns, starts))


def approximate_direction(problem: Problem, P: Floats, slope: Floats) -> Floats:
    """Return nearly the same move without building H, which is large when θ is.

    Conjugate gradients needs only H times a vector, which costs as much as one gradient. It runs in
    coordinates that make the bowl nearly round, so that it needs few of those, and so that it does
    not overlook a feature that is measured in small units.

    >>> coin = Problem(np.ones((2, 1)), np.ones((2, 1)), np.ones(2), np.zeros(1))
    >>> approximate_direction(coin, np.full((2, 1), 0.5), np.array([[-1.0]])).round(9)
    array([[2.]])
    """
    weighted = problem.weights[:, None] * P
    S = _round_coordinates(problem, (weighted * (1 - P)).mean(axis=1))
    ST, ZT, penalties = S.T, problem.Z.T, problem.penalties[:, None]

    def times_hessian(u: Floats) -> Floats:
        v = S @ u.reshape(slope.shape)
        change = problem.scores(v)
        change -= (P * change).sum(axis=1, keepdims=True)
        change *= weighted
        return (ST @ (ZT @ change + penalties * v)).ravel()

    H = LinearOperator((slope.size, slope.size), times_hessian, dtype=float)
    return S @ cg(H, -(ST @ slope).ravel(), rtol=0.1, maxiter=250)[0].reshape(slope.shape)
