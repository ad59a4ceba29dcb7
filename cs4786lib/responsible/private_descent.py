"""Logistic regression by differentially private gradient descent.

Each step shortens every person's gradient to a length of at most C, averages, and adds noise:

    θ ← θ − rate · (Σᵢ clip(gᵢ) / n + N(0, σ²I)).

Replacing one row moves that average by at most 2C/n. T such Gaussian steps, each depending on the
last, are exactly as private as one Gaussian release of sensitivity √T · 2C/n, which fixes σ.

The whole run, with every intermediate model, is (ε, δ)-private in the sense of `privacy`, and under
its conditions. In particular, scale the features by public constants, never by the data's own mean
or spread, and do not tune the settings on the private rows. Not for real secrets.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    Seed,
    as_bits,
    as_count,
    as_points,
    as_positive,
    column_names,
)
from cs4786lib.numerics.runs import last, stepwise
from cs4786lib.responsible.privacy import Budget, gaussian_sigma


@frozen
class PrivateModel:
    """A linear classifier. It holds no loss and no verdict on convergence: those would leak.

    Attributes
    ----------
    weights : (d,)
    bias : the intercept
    sigma : the standard deviation of the noise in each entry of each step's gradient
    iterations : how many steps led to it
    names : those of the training columns, if they had any
    """

    weights: Floats
    bias: float
    sigma: float
    iterations: int
    names: Names = None

    def probabilities(self, X: ArrayLike) -> Floats:
        """(m, 2): the probabilities of the labels 0 and 1 for each of the (m, d) points."""
        yes = self._chances(X)
        return np.column_stack([1 - yes, yes])

    def _chances(self, X: ArrayLike) -> Floats:
        X = as_points(X, columns=len(self.weights), names=self.names)
        return expit(X @ self.weights + self.bias)

    def predict(self, X: ArrayLike) -> Ints:
        """(m,): the likelier label, 0 or 1."""
        return (self._chances(X) > 0.5).astype(np.intp)


def gradients(theta: Floats, X: Floats, y: Ints) -> Floats:
    """Return (n, d): row i is gᵢ = (sigmoid(θᵀxᵢ) − yᵢ)·xᵢ, the gradient of person i's loss."""
    return (expit(X @ theta) - y)[:, None] * X


def clipped_mean(G: Floats, clip: float) -> Floats:
    """Average the rows of `G`, after shortening to length `clip` those that are longer.

    >>> clipped_mean(np.array([[30.0, 40.0], [1.0, 0.0]]), clip=5)
    array([2., 2.])
    """
    lengths = np.sqrt(np.einsum("ij,ij->i", G, G))
    return (clip / np.maximum(lengths, clip)) @ G / len(G)


@stepwise
def steps(
    X: ArrayLike,
    y: ArrayLike,
    epsilon: float,
    delta: float,
    *,
    clip: float,
    iterations: int = 30,
    rate: float = 2.0,
    budget: Budget | None = None,
    rng: Seed = None,
) -> Iterator[PrivateModel]:
    """Yield the model at zero, and then after each step. The arguments are those of `fit`.

    The `budget` pays for the whole run at the call, however many of its steps are then taken.
    """
    names, X, y = column_names(X), as_points(X), as_bits(y, "y").astype(np.intp)
    if len(y) != len(X):
        raise ValueError(f"y must have one label for each of X's {len(X)} rows, but has {len(y)}.")
    clip, rate = as_positive(clip, "clip"), as_positive(rate, "rate")
    iterations, rng = as_count(iterations, "iterations"), np.random.default_rng(rng)
    sigma = gaussian_sigma(epsilon, delta, math.sqrt(iterations) * 2 * clip / len(X))
    if budget is not None:
        budget.spend(epsilon, delta)

    X = np.column_stack([X, np.ones(len(X))])  # a constant feature for the bias
    theta = np.zeros(X.shape[1])
    yield PrivateModel(theta[:-1].copy(), 0.0, sigma, 0, names)
    for iteration in range(1, iterations + 1):
        noisy = clipped_mean(gradients(theta, X, y), clip) + rng.normal(0, sigma, len(theta))
        theta = theta - rate * noisy
        yield PrivateModel(theta[:-1].copy(), float(theta[-1]), sigma, iteration, names)


def fit(
    X: ArrayLike,
    y: ArrayLike,
    epsilon: float,
    delta: float,
    *,
    clip: float,
    iterations: int = 30,
    rate: float = 2.0,
    budget: Budget | None = None,
    rng: Seed = None,
) -> PrivateModel:
    """Learn to predict the (n,) labels `y`, each 0 or 1, from (n, d) points, with (ε, δ)-privacy.

    `clip` is C. The guarantee holds for any X, but `rate` suits features within about [−1, 1].
    Exactly `iterations` steps are taken, from zero: stopping on a test of the data would leak.

    >>> X, y = [[-1.0], [1.0]] * 500, [0, 1] * 500
    >>> fit(X, y, epsilon=1, delta=1e-6, clip=1).predict([[-1], [1]])
    array([0, 1])
    """
    run = steps(
        X, y, epsilon, delta, clip=clip, iterations=iterations, rate=rate, budget=budget, rng=rng
    )
    return last(run)
