"""Stochastic neighbor embedding (SNE) and t-SNE: a map on which neighbors stay neighbors.

Each point picks a neighbor at random, preferring near ones: p(j|i) ∝ exp(−‖xᵢ − xⱼ‖² / 2σᵢ²).
That gives a distribution P over pairs, which `tsne_affinities` builds. The map's points yᵢ give
another, Q, and we move them downhill on

    KL(P‖Q) = Σᵢⱼ pᵢⱼ log(pᵢⱼ / qᵢⱼ).

SNE takes qᵢⱼ ∝ exp(−‖yᵢ − yⱼ‖²). t-SNE takes qᵢⱼ ∝ 1 / (1 + ‖yᵢ − yⱼ‖²), whose heavy tail makes
room on a crowded map. `tsne_fast` computes t-SNE's gradient for thousands of points.
"""

from collections.abc import Callable, Iterator
from dataclasses import field
from functools import cached_property, partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Seed,
    as_choice,
    as_count,
    as_floats,
    as_points,
    as_positive,
)
from cs4786lib.numerics.probability import softmax
from cs4786lib.numerics.runs import last, stepwise
from cs4786lib.numerics.scaling import center
from cs4786lib.reduction import pca, tsne_fast
from cs4786lib.reduction.tsne_affinities import (  # noqa: F401 (every step is tsne.NAME)
    MAX_DENSE_POINTS,
    affinities,
    conditional,
    find_sigmas,
    joint,
    perplexities,
    sparse_affinities,
    squares_to_others,
)

Variant = Literal["t-sne", "sne", "row-normalized"]

ALL_PAIRS_UP_TO = 200  # points; with more, t-SNE goes through tsne_fast
EXAGGERATED_STEPS = 200
MOMENTUM = 0.9


@frozen
class TSNE:
    """A map, after some steps of descent.

    Attributes
    ----------
    embedding : (n, k), centered
    iterations : the steps taken so far
    converged : whether the points have stopped. Large maps keep swelling slowly, and seldom do.
    """

    embedding: Floats
    iterations: int
    converged: bool
    _cost: Callable[[Floats], float] = field(repr=False)

    @cached_property
    def kl(self) -> float:
        """KL(P‖Q) of this embedding, in nats and without exaggeration."""
        return self._cost(self.embedding)


def kl(P: ArrayLike, Q: ArrayLike) -> float:
    """Return Σ p log(p / q) in nats, where 0 log 0 is 0.

    >>> round(kl([1, 0], [0.5, 0.5]), 4)
    0.6931
    """
    P, Q = as_floats(P, "P"), as_floats(Q, "Q")
    if P.shape != Q.shape:
        raise ValueError(f"P and Q must have one shape, but have {P.shape} and {Q.shape}.")
    return float(rel_entr(P, Q).sum())


def spring_gradient(stiffness: Floats, Y: Floats) -> Floats:
    """Return Σⱼ stiffnessᵢⱼ (yᵢ − yⱼ), of shape (n, k). Every gradient below has this form."""
    Y = Y - Y[0]  # keeps the digits far from the origin
    return stiffness.sum(axis=1, keepdims=True) * Y - stiffness @ Y


def gaussian_q(Y: ArrayLike) -> Floats:
    """Return SNE's (n, n) Q: exp(−‖yᵢ − yⱼ‖²), scaled to sum to 1 over all pairs i ≠ j."""
    squares = squares_to_others(Y)
    return softmax(-squares.ravel())[0].reshape(squares.shape)


def sne_gradient(P: Floats, Y: Floats, exaggeration: float = 1.0) -> Floats:
    """Return the (n, k) gradient of KL(P‖`gaussian_q`): 4 Σⱼ (pᵢⱼ − qᵢⱼ)(yᵢ − yⱼ)."""
    return 4 * spring_gradient(exaggeration * P - gaussian_q(Y), Y)


def student_weights(Y: ArrayLike) -> Floats:
    """Return the (n, n) weights wᵢⱼ = 1 / (1 + ‖yᵢ − yⱼ‖²), with wᵢᵢ = 0."""
    return 1 / (1 + squares_to_others(Y))


def student_q(Y: ArrayLike) -> Floats:
    """Return t-SNE's (n, n) Q: the `student_weights`, scaled once to sum to 1 over all pairs.

    >>> student_q([[0], [1], [2]])[0].round(3)
    array([0.   , 0.208, 0.083])
    """
    W = student_weights(Y)
    return W / W.sum()


def gradient(P: Floats, Y: Floats, exaggeration: float = 1.0) -> Floats:
    """Return the (n, k) gradient of KL(P‖`student_q`): 4 Σⱼ (pᵢⱼ − qᵢⱼ) wᵢⱼ (yᵢ − yⱼ).

    Here and in the other gradients, `exaggeration` multiplies the attraction alone.

    >>> gradient(student_q([[0], [1], [3]]), np.array([[0.0], [1.0], [3.0]])).ravel() + 0
    array([0., 0., 0.])
    """
    W = student_weights(Y)
    return 4 * spring_gradient((exaggeration * P - W / W.sum()) * W, Y)


def row_normalized_q(Y: ArrayLike) -> Floats:
    """Return a Q that is built as P is: scale each row of weights to sum to 1, then `joint`."""
    W = student_weights(Y)
    return joint(W / W.sum(axis=1, keepdims=True))


def row_normalized_gradient(P: Floats, Y: Floats, exaggeration: float = 1.0) -> Floats:
    """Return the (n, k) gradient of KL(P‖`row_normalized_q`): 2 Σⱼ (bᵢⱼ + bⱼᵢ)(yᵢ − yⱼ).

    Here bᵢⱼ = (rᵢⱼ − cᵢ) q(j|i) wᵢⱼ / n, with rᵢⱼ = pᵢⱼ / qᵢⱼ and cᵢ = Σⱼ rᵢⱼ q(j|i).
    """
    W = student_weights(Y)
    rows = W / W.sum(axis=1, keepdims=True)
    R = P / (joint(rows) + np.eye(len(Y)))  # the identity turns the diagonal's 0/0 into 0
    c = (R * rows).sum(axis=1, keepdims=True)
    B = (exaggeration * R - c) * rows * W / len(Y)
    return 2 * spring_gradient(B + B.T, Y)


def _objective(X: Floats, perplexity: float, variant: Variant) -> tuple[Callable, Callable]:
    """Return the variant's cost, a function of Y, and its gradient, of Y and the exaggeration."""
    variants = {
        "t-sne": (student_q, gradient),
        "sne": (gaussian_q, sne_gradient),
        "row-normalized": (row_normalized_q, row_normalized_gradient),
    }
    as_choice(variant, "variant", variants)
    if variant == "t-sne" and len(X) > ALL_PAIRS_UP_TO:
        near = sparse_affinities(X, perplexity)
        pairs = tsne_fast.each_pair_once(near)
        return partial(tsne_fast.kl, near), partial(tsne_fast.gradient, pairs)
    P, (q, slope) = affinities(X, perplexity), variants[variant]
    return partial(_dense_cost, P, q), partial(slope, P)


def _dense_cost(P: Floats, q: Callable[[Floats], Floats], Y: Floats) -> float:
    return kl(P, q(Y).clip(min=1e-300))  # a Gaussian q can round to 0, but never is 0


def start(X: ArrayLike, k: int, init: str | ArrayLike = "pca", rng: Seed = None) -> Floats:
    """Return a tiny (n, k) map: noise, or PCA's map with a little noise to part equal points.

    `init` is "random" or "pca". Or it is an (n, k) map of your own, which is centered. One
    far wider than any that t-SNE draws is made tiny too, or its points could never meet.
    """
    X, k = as_points(X, min_rows=2), as_count(k, "k")
    if not isinstance(init, str):
        Y, _ = center(as_points(init, "init", columns=k, rows=len(X), of="rows of X"))
        return Y if Y.std() < 1000 else 1e-4 * Y / Y.std()
    Y = np.random.default_rng(rng).standard_normal((len(X), k))
    if as_choice(init, "init", ("pca", "random")) == "pca":
        scores = pca.fit(X, min(k, *X.shape)).transform(X)
        Y /= 100
        Y[:, : scores.shape[1]] += scores / (scores[:, 0].std() or 1)
    return 1e-4 * (Y - Y.mean(axis=0))


@stepwise
def steps(
    X: ArrayLike,
    k: int = 2,
    *,
    perplexity: float = 30,
    variant: Variant = "t-sne",
    init: str | ArrayLike = "pca",
    exaggeration: float = 12,
    max_iter: int = 600,
    rng: Seed = None,
) -> Iterator[TSNE]:
    """Yield the starting map, and then the map after each step. `fit` explains the arguments."""
    X, max_iter = as_points(X, min_rows=2), as_count(max_iter, "max_iter", low=0)
    exaggeration = as_positive(exaggeration, "exaggeration")
    Y = start(X, k, init, rng)
    cost, slope = _objective(X, perplexity, variant)

    # A point's springs add up to a stiffness of about 4/n, so the rate can grow with n. SNE's do
    # not weaken when they are stretched, and need a gentler one.
    rate = len(X) / (20 if variant == "sne" else 4)
    early = min(EXAGGERATED_STEPS, max_iter // 3)

    yield TSNE(Y.copy(), 0, False, cost)
    for step in range(1, max_iter + 1):
        if step in (1, early + 1):  # each phase has forces of its own, and starts from rest
            velocity, gains = np.zeros_like(Y), np.ones_like(Y)
        pull = exaggeration if step <= early else 1.0
        G = slope(Y, pull)
        # A coordinate speeds up while it keeps going downhill, and slows when it overshoots.
        gains = np.where(G * velocity < 0, gains + 0.2, 0.8 * gains).clip(min=0.01)
        # Two safeguards: the rate shrinks while the pull is exaggerated, and since the weights
        # change greatly over a distance of 1, no coordinate moves farther than that.
        velocity = (MOMENTUM * velocity - rate / pull * gains * G).clip(-1, 1)
        Y = Y + velocity
        Y -= Y.mean(axis=0)
        converged = step > early + 50 and np.abs(velocity).max() <= 1e-6 * np.abs(Y).max()
        yield TSNE(Y.copy(), step, bool(converged), cost)
        if converged:
            return


def fit(
    X: ArrayLike,
    k: int = 2,
    *,
    perplexity: float = 30,
    variant: Variant = "t-sne",
    init: str | ArrayLike = "pca",
    exaggeration: float = 12,
    max_iter: int = 600,
    rng: Seed = None,
) -> TSNE:
    """Map the (n, d) points `X` to k dimensions, keeping about `perplexity` neighbors of each.

    The first third of the `max_iter` steps, 200 at most, multiplies the attraction by
    `exaggeration`, which gathers the clusters. Above 200 points, t-SNE uses `sparse_affinities`
    and memory linear in n. The other variants keep every pair, and take at most 5,000 points.
    `init` is as in `start`.

    >>> y = fit([[0], [1], [2], [50], [51], [52]], k=1, perplexity=2, rng=0).embedding.ravel()
    >>> bool(y[:3].max() < y[3:].min())
    True
    """
    run = steps(
        X,
        k,
        perplexity=perplexity,
        variant=variant,
        init=init,
        exaggeration=exaggeration,
        max_iter=max_iter,
        rng=rng,
    )
    return last(run)
