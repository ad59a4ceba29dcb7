"""A mixture of Gaussians as a story, and a prior over such stories. `gmm` fits one to data.

Draw a component z with the chances π, and then draw x from N(μ_z, Σ_z). Only x is seen, so

    p(x) = Σⱼ πⱼ N(x | μⱼ, Σⱼ).
"""

from dataclasses import field

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.frozen import frozen, set_fields
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    Seed,
    as_count,
    as_floats,
    as_points,
    as_positive,
)
from cs4786lib.numerics.probability import as_distribution, log, softmax
from cs4786lib.probabilistic import densities


@frozen
class Mixture:
    """The parameters of k Gaussians in d dimensions.

    Attributes
    ----------
    weights : (k,), the chances π
    means : (k, d)
    covariances : (k, d, d); or (k, d), the variances, when a component's features are independent
    names : the names of the features, if the mixture was fitted to a table

    >>> Mixture([0.5, 0.5], means=[[0], [6]], covariances=[[1], [1]]).predict([[2], [4]])
    array([0, 1])
    """

    weights: Floats
    means: Floats
    covariances: Floats
    names: Names = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        weights, means = as_distribution(self.weights, "weights"), as_points(self.means, "means")
        covariances, (k, d) = as_floats(self.covariances, "covariances"), means.shape
        if weights.shape != (k,) or covariances.shape not in ((k, d, d), (k, d)):
            raise ValueError(
                f"means has shape {(k, d)}, so weights must have shape {(k,)} and covariances "
                f"{(k, d, d)} or {(k, d)}, but they have {weights.shape} and {covariances.shape}."
            )
        set_fields(self, weights=weights, means=means, covariances=covariances)

    @property
    def matrices(self) -> Floats:
        """(k, d, d): the covariances as matrices, however they are stored."""
        C = self.covariances
        return C if C.ndim == 3 else C[:, None] * np.eye(C.shape[1])

    def sample(self, n: int, rng: Seed = None) -> tuple[Floats, Ints]:
        """Act out the story n times. Return the (n, d) points and their (n,) components."""
        rng, (k, d) = np.random.default_rng(rng), self.means.shape
        z = np.asarray(rng.choice(k, as_count(n, "n", low=0), p=self.weights), np.intp)
        X = rng.standard_normal((n, d))
        for j, L in enumerate(densities.cholesky(self.matrices, "covariances")):
            X[z == j] = self.means[j] + X[z == j] @ L.T
        return X, z

    def log_joint(self, X: ArrayLike) -> Floats:
        """Return log p(xᵢ, z = j) = log πⱼ + log N(xᵢ | μⱼ, Σⱼ), (n, k), for (n, d) points."""
        X = as_points(X, columns=self.means.shape[1], names=self.names)
        return log(self.weights) + densities.log_gaussians(X, self.means, self.covariances)

    def log_density(self, X: ArrayLike) -> Floats:
        """Return log p(xᵢ), (n,)."""
        return softmax(self.log_joint(X))[1]

    def predict(self, X: ArrayLike) -> Ints:
        """Return each point's most probable component, (n,)."""
        return self.log_joint(X).argmax(axis=1)


@frozen
class Prior:
    """Imaginary data for MAP-EM: each component owns `strength` extra points, spread around its
    mean with the (d, d) `covariance`. With ν for the strength and Σ₀ for that covariance,

        log p(θ) = ν Σⱼ [log πⱼ − ½ log det Σⱼ − ½ trace(Σⱼ⁻¹Σ₀)] + constant.

    >>> Prior(2, [[3]]).log_density(Mixture([1], [[0]], [[[1]]]))
    -3.0
    """

    strength: float
    covariance: Floats

    def __post_init__(self) -> None:
        as_positive(self.strength, "strength")
        covariance = as_floats(self.covariance, "covariance")
        if covariance.ndim != 2 or len(covariance) != covariance.shape[1]:
            raise ValueError(f"covariance must have shape (d, d), but has {covariance.shape}.")
        densities.cholesky(covariance)
        set_fields(self, covariance=covariance)

    def log_density(self, mixture: Mixture) -> float:
        """Return log p(θ), without the constant."""
        C = mixture.matrices
        traces = np.linalg.solve(C, self.covariance).trace(0, 1, 2)
        terms = log(mixture.weights) - (np.linalg.slogdet(C)[1] + traces) / 2
        return float(self.strength * terms.sum())
