"""The objective of logistic regression, with its first and second derivatives.

Each point gains a last feature that is always 1, so the last row of the parameters θ is the bias
and the scores are Zθ. With k classes θ has k columns. With two it has just one, the second
class's, and the first class scores 0. If P holds the probabilities and T the one-hot labels,

    J(θ) = −Σᵢ cᵢ log P(yᵢ | xᵢ) + λ‖w‖²/2,        ∇J = Zᵀ diag(c) (P − T) + λw.
"""

from itertools import combinations

import numpy as np

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import Features, Floats
from cs4786lib.numerics.linear import solve_damped
from cs4786lib.numerics.probability import softmax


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


def evaluate(problem: Problem, theta: Floats) -> tuple[float, Floats]:
    """Return J(θ), and the (n, m) probabilities P.

    A point's loss is log Σ exp(scores) less its own class's score, so no log of 0 is ever taken.

    >>> coin = Problem(np.ones((2, 1)), np.array([[0.0], [1.0]]), np.ones(2), np.zeros(1))
    >>> evaluate(coin, np.array([[1000.0]]))[0]
    1000.0
    """
    scores = problem.Z @ theta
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


def weighted_gram(Z: Features, weights: Floats) -> Floats:
    """Return Σᵢ weightsᵢ zᵢzᵢᵀ, for the rows zᵢ of a dense or sparse Z."""
    scaled = Z * np.sqrt(weights)[:, None]
    product = scaled.T @ scaled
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
        return H + weighted_gram(Z, c * P[:, 0] * (1 - P[:, 0]))
    for a, b in combinations(range(m), 2):
        block = weighted_gram(Z, c * P[:, a] * P[:, b])
        H[a::m, b::m] = H[b::m, a::m] = -block
        H[a::m, a::m] += block
        H[b::m, b::m] += block
    return H


def newton_direction(problem: Problem, P: Floats, slope: Floats) -> Floats:
    """Return −H⁻¹∇J, the move to the bottom of the parabola that matches J here.

    >>> coin = Problem(np.ones((2, 1)), np.ones((2, 1)), np.ones(2), np.zeros(1))
    >>> newton_direction(coin, np.full((2, 1), 0.5), np.array([[-1.0]])).round(9)
    array([[2.]])
    """
    return solve_damped(hessian(problem, P), -slope.ravel()).reshape(slope.shape)
