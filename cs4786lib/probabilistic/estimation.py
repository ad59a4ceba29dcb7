"""Choosing a member P_θ of a family of distributions, from independent observations.

There are three answers, and each uses more of Bayes' rule, p(θ | data) ∝ p(θ) Πᵢ P_θ(xᵢ):

- maximum likelihood picks the θ with the largest Σᵢ log P_θ(xᵢ) (the functions ending in `_mle`);
- MAP adds log p(θ) first, and so picks the posterior's `mode`;
- the whole posterior keeps every θ, and predicts by averaging over them.

`Beta`, `Dirichlet` and `NormalInverseGamma` are beliefs about θ. Each is *conjugate* to its family:
`update` turns the prior into a posterior of the same kind.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, gammaln

from cs4786lib.numerics.frozen import frozen, set_fields
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Names,
    Seed,
    as_count,
    as_counts,
    as_floats,
    as_fraction,
    as_points,
    as_positive,
    as_positives,
    as_vector,
    by_name,
    column_names,
)
from cs4786lib.numerics.scaling import center
from cs4786lib.probabilistic import densities


def tally(x: ArrayLike, k: int, name: str = "x") -> Ints:
    """Count how often each category 0, …, k − 1 occurs in the (n,) `x`. Nothing else matters.

    >>> tally([2, 0, 2], k=4)
    array([1, 0, 2, 0])
    """
    k, z = as_count(k, "k"), as_vector(x, name, or_empty=True)
    if len(z) and not 0 <= z.min() <= z.max() < k:
        raise ValueError(
            f"{name} must run from 0 to {k - 1}, but runs from {z.min():g} to {z.max():g}."
        )
    return np.bincount(as_counts(z, name).astype(np.intp), minlength=k)


def category_mle(x: ArrayLike, k: int, name: str = "x") -> Floats:
    """Return the (k,) chances nⱼ / n. A category that has not occurred is declared impossible.

    >>> category_mle([2, 0, 2, 2], k=3)
    array([0.25, 0.  , 0.75])
    """
    counts = tally(x, k, name)
    if not counts.any():
        raise ValueError(f"{name} is empty, so every θ is equally likely. Use a prior.")
    return counts / counts.sum()


def poisson_mle(counts: ArrayLike) -> float:
    """Return the rate λ that makes the (n,) counts most probable, which is their mean.

    >>> poisson_mle([3, 0, 6])
    3.0
    """
    counts = as_counts(as_vector(counts, "counts", or_empty=True), "counts")
    if not len(counts):
        raise ValueError("counts is empty, so every θ is equally likely. Use a prior.")
    return float(counts.mean())


@frozen
class Gaussian:
    """N(μ, Σ), with a (d,) `mean` and a (d, d) `covariance`, and its table's column `names`."""

    mean: Floats
    covariance: Floats
    names: Names = None

    def log_density(self, X: ArrayLike) -> Floats:
        """Return the (m,) log densities of (m, d) points."""
        return densities.log_gaussian(by_name(X, self.names), self.mean, self.covariance)

    def sample(self, n: int, rng: Seed = None) -> Floats:
        """Draw (n, d) points as μ + Lz, where z is standard normal and LLᵀ = Σ."""
        L = densities.cholesky(as_points(self.covariance, "covariance", columns=len(self.mean)))
        z = np.random.default_rng(rng).standard_normal((as_count(n, "n", low=0), len(L)))
        return self.mean + z @ L.T


def gaussian_mle(X: ArrayLike) -> Gaussian:
    """Return the mean of the (n, d) points, and their covariance with divisor n, not n − 1.

    If the points lie in a flat subspace, as d or fewer always do, the likelihood has no maximum.
    The covariance is then singular, and asking for a density raises an error.

    >>> gaussian_mle([[1], [3], [8], [8]]).covariance
    array([[9.5]])
    """
    centered, mean = center(as_points(X))
    return Gaussian(mean, centered.T @ centered / len(centered), column_names(X))


@frozen
class Dirichlet:
    """A belief about the chances θ of k categories: p(θ) ∝ Πⱼ θⱼ^(αⱼ − 1), with (k,) `alpha`.

    >>> belief = Dirichlet(np.ones(3)).update([2, 0, 2, 2, 0])
    >>> belief.mode, belief.mean
    (array([0.4, 0. , 0.6]), array([0.375, 0.125, 0.5  ]))
    """

    alpha: Floats

    def __post_init__(self) -> None:
        alpha = as_positives(self.alpha, "alpha")
        if alpha.ndim != 1 or len(alpha) < 2:
            raise ValueError(f"alpha must have shape (k,) with k ≥ 2, but has shape {alpha.shape}.")
        set_fields(self, alpha=alpha)

    def update(self, x: ArrayLike) -> "Dirichlet":
        """Return the posterior after the (n,) observed categories: αⱼ + nⱼ."""
        return Dirichlet(self.alpha + tally(x, len(self.alpha)))

    @property
    def mode(self) -> Floats:
        """(k,): the most probable θ, in proportion to αⱼ − 1. For a posterior, this is MAP."""
        extra = self.alpha - 1
        if extra.min() < 0 or not extra.any():
            raise ValueError(
                "A single peak of finite height needs parameters of at least 1, and one above 1, "
                f"but they run from {self.alpha.min():g} to {self.alpha.max():g}. Use the mean."
            )
        return extra / extra.sum()

    @property
    def mean(self) -> Floats:
        """(k,): the average θ, in proportion to αⱼ. It is also the forecast of the next draw."""
        return self.alpha / self.alpha.sum()

    def log_density(self, theta: ArrayLike) -> Floats:
        """Return log p(θ) for (..., k) chances."""
        return densities.log_dirichlet(theta, self.alpha)

    def sample(self, n: int, rng: Seed = None) -> Floats:
        """Draw (n, k) values of θ."""
        return np.random.default_rng(rng).dirichlet(self.alpha, as_count(n, "n", low=0))


@dataclass(frozen=True)
class Beta:
    """A belief about a coin's chance θ of heads: p(θ) ∝ θᵃ⁻¹ (1 − θ)ᵇ⁻¹.

    >>> belief = Beta(1, 1).update([1, 1, 1])
    >>> belief.mode, belief.mean
    (1.0, 0.8)
    """

    a: float
    b: float

    def __post_init__(self) -> None:
        as_positive(self.a, "a")
        as_positive(self.b, "b")

    def update(self, tosses: ArrayLike) -> "Beta":
        """Return the posterior after the (n,) tosses: add the heads to a, and the tails to b."""
        tails, heads = tally(tosses, 2, "tosses").tolist()
        return Beta(self.a + heads, self.b + tails)

    @property
    def mode(self) -> float:
        """The most probable θ, (a − 1) / (a + b − 2). For a posterior, this is MAP."""
        return float(Dirichlet(np.array([self.a, self.b])).mode[0])

    @property
    def mean(self) -> float:
        """The average θ, a / (a + b). It is also the chance that the next toss is heads."""
        return self.a / (self.a + self.b)

    def log_density(self, theta: ArrayLike) -> Floats:
        """Return log p(θ), in the shape of `theta`."""
        return densities.log_beta(theta, self.a, self.b)

    def interval(self, mass: float = 0.95) -> tuple[float, float]:
        """Return the ends of the range that holds `mass` of the belief, with equal tails."""
        mass = as_fraction(mass, "mass", cure="Write 95% as 0.95.")
        low, high = betaincinv(self.a, self.b, [(1 - mass) / 2, (1 + mass) / 2])
        return float(low), float(high)


@dataclass(frozen=True)
class NormalInverseGamma:
    """A belief about the mean μ and the variance σ² of a Gaussian on a line:

        p(μ, σ²) ∝ σ^−(ν + 3) exp(−[ψ + κ(μ − m)²] / 2σ²).

    It is as if we had seen κ values with the mean m, and ν values whose squared deviations add up
    to ψ.

    >>> NormalInverseGamma(m=0, kappa=2, nu=1, psi=1).update([3, 5])
    NormalInverseGamma(m=2.0, kappa=4, nu=3, psi=19.0)
    """

    m: float
    kappa: float
    nu: float
    psi: float

    def __post_init__(self) -> None:
        if as_floats(self.m, "m").ndim:
            raise ValueError(f"m must be one number, but has shape {np.shape(self.m)}.")
        for name in "kappa", "nu", "psi":
            as_positive(getattr(self, name), name)

    def update(self, x: ArrayLike) -> "NormalInverseGamma":
        """Return the posterior after the (n,) values `x`."""
        x = as_vector(x, "x", or_empty=True)
        if not (n := len(x)):
            return self
        fitted = gaussian_mle(x[:, None])
        gap, scatter = fitted.mean.item() - self.m, n * fitted.covariance.item()
        trust = n / (self.kappa + n)
        psi = self.psi + scatter + self.kappa * trust * gap**2
        return NormalInverseGamma(self.m + trust * gap, self.kappa + n, self.nu + n, psi)

    @property
    def mode(self) -> tuple[float, float]:
        """The most probable (μ, σ²), which is (m, ψ / (ν + 3)). For a posterior, this is MAP."""
        return self.m, self.psi / (self.nu + 3)

    def log_density(self, mean: ArrayLike, variance: ArrayLike) -> Floats:
        """Return log p(μ, σ²): a Gaussian for μ given σ², times an inverse gamma for σ²."""
        variance, shape, scale = as_positives(variance, "variance"), self.nu / 2, self.psi / 2
        ratio = scale / variance
        of_variance = shape * np.log(ratio) - ratio - np.log(variance) - gammaln(shape)
        return densities.log_normal(mean, self.m, variance / self.kappa) + of_variance

    def sample(self, n: int, rng: Seed = None) -> tuple[Floats, Floats]:
        """Draw (n,) means and the (n,) variances that go with them."""
        rng = np.random.default_rng(rng)
        variances = self.psi / rng.chisquare(self.nu, as_count(n, "n", low=0))
        return rng.normal(self.m, np.sqrt(variances / self.kappa)), variances

    def log_predictive(self, x: ArrayLike) -> Floats:
        """Return the log density of a next value, averaged over the belief: a Student's t."""
        scale = np.sqrt(self.psi / self.nu * (1 + 1 / self.kappa))
        return densities.log_student(x, self.m, scale, self.nu)
