"""Fitting a Gaussian mixture by expectation-maximization (EM).

The log-likelihood L(θ) = Σᵢ log Σⱼ πⱼ N(xᵢ | μⱼ, Σⱼ) has no closed-form maximum. But any guess R
at which component made which point gives a `lower_bound` on it,

    F(R, θ) = Σᵢ Σⱼ Rᵢⱼ [log πⱼ N(xᵢ | μⱼ, Σⱼ) − log Rᵢⱼ].

`e_step` picks the R for which F touches L, and `m_step` picks the θ that maximizes F. So L never
falls. With a `Prior`, the same is true of L + log p(θ).
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from cs4786lib.clustering import kmeans
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Seed,
    as_choice,
    as_count,
    as_points,
    as_positives,
    as_stopping,
    column_names,
)
from cs4786lib.numerics.probability import as_distribution, softmax
from cs4786lib.numerics.runs import last, settled, stepwise
from cs4786lib.numerics.scaling import center
from cs4786lib.probabilistic import scatter, variance_floor
from cs4786lib.probabilistic.mixture import Mixture, Prior

SHAPES = ("full", "tied", "diag", "spherical")
"""Any ellipse for each component; one shared ellipse; ellipses along the axes; and balls."""

DIAGONAL = ("diag", "spherical")
"""The shapes that keep only (k, d) variances."""


@frozen
class GMM(Mixture):
    """A state of EM: a `Mixture`, with the scores and responsibilities of those very parameters.

    Attributes
    ----------
    responsibilities : (n, k), the chance that component j made training point i
    log_likelihood : L, summed over the training points
    objective : what EM raises; L, plus the log prior if there is one
    iterations : how many M steps have been taken
    converged : whether the gains have dwindled to less than `tol` for each point
    covariance_type : one of `SHAPES`
    ridge : (d,), the least variance that a component was allowed
    """

    responsibilities: Floats
    log_likelihood: float
    objective: float
    iterations: int
    converged: bool
    covariance_type: str
    ridge: Floats

    @property
    def collapsed(self) -> bool:
        """Whether only the ridge holds some component open. If so, distrust L and `bic`."""
        ridge = self.ridge.max() if self.covariance_type == "spherical" else self.ridge
        least = variance_floor.floors(self.covariances, np.full_like(self.ridge, ridge))
        return not variance_floor.clears(self.covariances, 1.01 * least)

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, −2L + (free parameters) log n. Lower is better."""
        (n, k), d = self.responsibilities.shape, self.means.shape[1]
        return float(
            -2 * self.log_likelihood + count_parameters(k, d, self.covariance_type) * np.log(n)
        )


def e_step(X: ArrayLike, mixture: Mixture) -> tuple[Floats, float]:
    """Return the (n, k) responsibilities Rᵢⱼ = p(z = j | xᵢ), and the log-likelihood L.

    >>> e_step([[3]], Mixture([0.2, 0.8], [[0], [6]], [[1], [1]]))[0]
    array([[0.2, 0.8]])
    """
    R, log_densities = softmax(mixture.log_joint(X))
    return R, float(log_densities.sum())


def m_step(
    X: ArrayLike,
    responsibilities: ArrayLike,
    covariance: str = "full",
    *,
    ridge: ArrayLike | None = None,
    prior: Prior | None = None,
) -> Mixture:
    """Fit each component to the (n, d) points, counting point i with the weight Rᵢⱼ.

    With nⱼ = Σᵢ Rᵢⱼ and the scatter Sⱼ around the new mean μⱼ = Σᵢ Rᵢⱼ xᵢ / nⱼ,

        πⱼ ∝ nⱼ + ν,    Σⱼ = (Sⱼ + νΣ₀) / (nⱼ + ν),

    where ν is 0 without a `prior`. The rows of R need not sum to 1: scaling a row scales that
    point's say. The options are those of `fit`.

    >>> m_step([[0], [2], [9]], [[1, 0], [1, 0], [0, 2]], ridge=0.25).covariances.ravel()
    array([1.  , 0.25])
    """
    names, X = column_names(X), as_points(X)
    R = as_positives(responsibilities, "responsibilities", or_zero=True)
    if R.ndim != 2 or len(R) != len(X) or not R.any():
        raise ValueError(
            f"responsibilities must have shape ({len(X)}, k) and not be all zero, "
            f"but has shape {R.shape}."
        )
    floor, diagonal = _as_ridge(ridge, X), as_choice(covariance, "covariance", SHAPES) in DIAGONAL
    sizes, means = R.sum(axis=0), scatter.weighted_means(X, R)
    S = scatter.diagonal_scatters(X, R, means) if diagonal else scatter.scatters(X, R, means)
    if prior is not None:
        imagined = as_points(prior.covariance, "The prior's covariance", columns=X.shape[1])
        sizes = sizes + prior.strength
        S = S + prior.strength * (imagined.diagonal() if diagonal else imagined)

    if covariance == "tied":
        C = np.broadcast_to(S.sum(axis=0) / sizes.sum(), S.shape)
    else:
        C = (S.T / np.where(sizes > 0, sizes, 1)).T  # a component with no points keeps weight 0
    if covariance == "spherical":
        C = np.broadcast_to(C.mean(axis=1, keepdims=True).clip(min=floor.max()), C.shape)
    return Mixture(sizes / sizes.sum(), means, variance_floor.top_up(C, floor), names=names)


def lower_bound(X: ArrayLike, guess: ArrayLike, mixture: Mixture) -> float:
    """Return F(R, θ) for any (n, k) `guess` R whose rows sum to 1. It never exceeds L(θ).

    >>> mixture = Mixture([0.5, 0.5], [[0], [6]], [[1], [1]])
    >>> round(e_step([[3]], mixture)[1] - lower_bound([[3]], [[1, 0]], mixture), 4)  # log 2
    0.6931
    """
    log_joint, R = mixture.log_joint(X), as_distribution(guess, "guess")
    if R.shape != log_joint.shape:
        raise ValueError(f"guess must have shape {log_joint.shape}, but has shape {R.shape}.")
    return float(R[R > 0] @ log_joint[R > 0] + entr(R).sum())


def count_parameters(k: int, d: int, covariance: str = "full") -> int:
    """Count the free numbers in k weights that sum to 1, k means, and the covariances.

    >>> count_parameters(k=2, d=2)
    11
    """
    k, d = as_count(k, "k"), as_count(d, "d")
    symmetric = d * (d + 1) // 2
    spreads = {"full": k * symmetric, "tied": symmetric, "diag": k * d, "spherical": k}
    return k - 1 + k * d + spreads[as_choice(covariance, "covariance", SHAPES)]


@stepwise
def steps(
    X: ArrayLike,
    start: Mixture,
    covariance: str = "full",
    *,
    max_iter: int = 500,
    tol: float = 1e-7,
    ridge: ArrayLike | None = None,
    prior: Prior | None = None,
) -> Iterator[GMM]:
    """Yield the state at `start`, and then after each M step. The options are those of `fit`.

    The objective never falls, provided that `start` too has the right shape.

    >>> start = Mixture([0.3, 0.7], means=[[0], [5]], covariances=[[1], [4]])
    >>> [round(s.log_likelihood, 2) for s in steps([[0], [1], [2], [6], [9]], start, max_iter=1)]
    [-13.32, -11.61]
    """
    if not isinstance(start, Mixture):
        raise ValueError(f"start must be a Mixture, but is of type {type(start).__name__}.")
    names = start.names or column_names(X)
    X = np.ascontiguousarray(as_points(X, columns=start.means.shape[1], names=names))
    shape, (max_iter, tol) = as_choice(covariance, "covariance", SHAPES), as_stopping(max_iter, tol)
    if prior is not None:
        as_points(prior.covariance, "The prior's covariance", columns=X.shape[1])
    floor = variance_floor.steady_ridge(X, start.covariances, _as_ridge(ridge, X))
    C = variance_floor.top_up(start.covariances, floor)

    mixture, history = Mixture(start.weights, start.means, C), []
    for iteration in range(max_iter + 1):
        if not floor.any():
            _refuse_collapse(mixture, X)
        R, L = e_step(X, mixture)
        objective = L if prior is None else L + prior.log_density(mixture)
        history.append(objective)
        converged = settled(history, tol * len(X))
        theta = mixture.weights, mixture.means, mixture.covariances
        yield GMM(*theta, R, L, objective, iteration, converged, shape, floor.copy(), names=names)
        if converged or iteration == max_iter:
            return
        mixture = m_step(X, R, shape, ridge=floor, prior=prior)


def kmeans_guesses(
    X: ArrayLike, k: int, count: int, rng: Seed = None, *, rescale: bool = True
) -> Iterator[Floats]:
    """Cluster by k-means `count` times. Yield each different result as (n, k) zeros and ones.

    EM does not care about units, but k-means does, so with `rescale` the features are standardized.
    That can shrink the very feature that holds the clusters. So the third and fourth clusterings
    measure in each feature's local spread, and in the units given, and are each the best of five.

    >>> len(list(kmeans_guesses([[0], [1], [10], [11]], k=2, count=5, rng=0)))
    1
    """
    X, rng, seen = as_points(X), np.random.default_rng(rng), set()
    given = np.ones(X.shape[1])
    usual = center(X)[0].std(axis=0) if rescale else given
    others = {2: variance_floor.local_spreads(X, 0.5), 3: given} if rescale else {}
    for turn in range(as_count(count, "restarts")):
        units, tries = (others[turn], 5) if turn in others else (usual, 1)
        scaled = X / np.where(units > 0, units, 1)
        labels = kmeans.fit(scaled, k, restarts=tries, max_iter=20, rng=rng).labels
        R = labels[:, None] == np.arange(k)
        partition = R.argmax(axis=0)[labels].tobytes()  # names each cluster by its first point
        if partition not in seen:
            seen.add(partition)
            yield R.astype(float)


def fit(
    X: ArrayLike,
    k: int,
    covariance: str = "full",
    *,
    init: Mixture | None = None,
    restarts: int = 5,
    max_iter: int = 500,
    tol: float = 1e-7,
    ridge: ArrayLike | None = None,
    prior: Prior | None = None,
    rng: Seed = None,
) -> GMM:
    """Fit k Gaussians to the (n, d) points. Keep the best run; one that collapsed ranks last.

    Parameters
    ----------
    covariance : one of `SHAPES`. "diag" and "spherical" give (k, d) variances, not matrices.
    init : the start of a single run. Without it, `kmeans_guesses` gives up to `restarts`.
    tol : a run ends when its gains dwindle below this for each point, or after `max_iter` steps.
    ridge : the least variance allowed in any direction, as one number or one for each feature.
        The default is 10⁻⁸ of each feature's variance, or less where outliers or distant groups
        inflate that. With 0, a collapse raises an error. `variance_floor` has the details.
    prior : makes this MAP-EM.

    >>> model = fit([[0], [0], [0], [5], [6], [7]], k=2, ridge=1e-6, rng=0)
    >>> np.sort(model.means.ravel()).round(6) + 0, round(model.log_likelihood, 5), model.collapsed
    (array([0., 6.]), 10.15895, True)
    """
    k = as_count(k, "k")
    if init is None:
        ridge = _as_ridge(ridge, as_points(X))
        guesses = kmeans_guesses(X, k, restarts, rng, rescale=covariance != "spherical")
        starts = [m_step(X, R, covariance, ridge=ridge, prior=prior) for R in guesses]
    elif isinstance(init, Mixture) and len(init.weights) == k:
        starts = [init]
    else:
        raise ValueError(f"init must be None or a Mixture of k = {k} components.")
    ends = [
        last(steps(X, start, covariance, max_iter=max_iter, tol=tol, ridge=ridge, prior=prior))
        for start in starts
    ]
    ends = [end for end in ends if not end.collapsed] or ends
    highest = max(end.objective for end in ends)
    # Runs that reach one peak differ by a hair. The first of them is the same in any units.
    return next(end for end in ends if end.objective >= highest - 1e-3)


def _refuse_collapse(mixture: Mixture, X: Floats) -> None:
    """Without a ridge, a lost variance ends as zero or as rounding error. Catch both."""
    C = mixture.covariances
    rounding = variance_floor.floors(C, (1e-14 * mixture.means) ** 2 + 1e-30 * X.var(axis=0))
    if not variance_floor.clears(C, rounding):
        raise ValueError(
            "A component has collapsed: it has no variance in some direction, so the likelihood "
            "has no maximum. Use a ridge, a prior, or a smaller k."
        )


def _as_ridge(ridge: ArrayLike | None, X: Floats) -> Floats:
    if ridge is None:
        return variance_floor.default_ridge(X)
    floor = as_positives(ridge, "ridge", or_zero=True)
    if floor.shape not in ((), X.shape[1:]) or floor.any() != floor.all():
        raise ValueError(f"ridge must be one number, or {X.shape[1]} above zero, but is {floor}.")
    return np.full(X.shape[1], floor)
