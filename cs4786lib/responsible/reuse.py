"""The reusable-holdout experiment of Dwork and others (2015): selecting features on noise.

Labels y are ±1, and a feature's *correlation* is the mean of y·x over the rows. The analyst keeps
the features whose training correlation the holdout seems to confirm, and lets the strongest k vote:

    prediction = sign(Σⱼ sⱼ xⱼ),    sⱼ the sign of feature j's training correlation.

The same holdout is then asked how accurate that vote is.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Seed,
    as_count,
    as_floats,
    as_positive,
)

Rule = Callable[[Floats, Floats], ArrayLike]
"""Maps some queries' training means and holdout means to the answers that the analyst sees."""


def plain(train_means: Floats, holdout_means: Floats) -> Floats:
    """The ordinary holdout's rule: tell the analyst its exact means."""
    return holdout_means


def select(train: ArrayLike, reported: ArrayLike, n: int) -> Ints:
    """List the features whose two (d,) correlations have one sign and a size of at least 1/√n.

    The largest training correlation, in size, comes first; ties keep their order.

    >>> select([0.2, -0.5, 0.4, 0.3], [0.2, -0.1, -0.4, 0.05], n=100)
    array([1, 0])
    """
    train, reported = as_floats(train, "train"), as_floats(reported, "reported")
    if train.ndim != 1 or train.shape != reported.shape:
        raise ValueError(
            f"train and reported must both have shape (d,), but have {train.shape} "
            f"and {reported.shape}."
        )
    weaker = np.minimum(np.abs(train), np.sign(train) * reported)
    kept = np.flatnonzero(weaker >= 1 / np.sqrt(as_count(n, "n")))
    return kept[np.argsort(-np.abs(train[kept]), kind="stable")]


@frozen
class Accuracies:
    """The vote's accuracy for each k: on the three sets of rows, and as `reported` by the rule."""

    train: Floats
    holdout: Floats
    fresh: Floats
    reported: Floats


def _accuracy_given_means(
    signed_means: Floats, counts: Ints, n: int, rng: np.random.Generator
) -> Floats:
    """Draw the accuracy of the first `counts` features' vote, given their means of s·y·x.

    A Gaussian column's deviations from its mean are independent of that mean, so selection has not
    touched them. A block of b columns adds up to one centered Gaussian column of variance b.
    """
    blocks = np.sqrt(np.diff(counts, prepend=0))[:, None] * rng.standard_normal((len(counts), n))
    deviations = np.cumsum(blocks - blocks.mean(axis=1, keepdims=True), axis=0)
    margins = np.r_[0, np.cumsum(signed_means)][counts, None] + deviations
    return np.where(counts > 0, (margins > 0).mean(axis=1), 0.5)


def experiment(
    rule: Rule,
    ks: ArrayLike,
    *,
    n: int = 10_000,
    d: int = 10_000,
    n_real: int = 0,
    shift: float = 0.06,
    rng: Seed = None,
) -> Accuracies:
    """Run the experiment once, with `rule` guarding the holdout, for each k in the rising `ks`.

    Each set has n rows. Of the d features, `n_real` are N(`shift`·y, 1), and the rest are N(0, 1).
    If fewer than k are confirmed, all of those vote; if none is, the accuracy is ½. The results
    have exactly the distribution that n×d tables would give, but no such table is built.

    >>> result = experiment(plain, [500], rng=0)
    >>> bool(result.reported[0] > 0.61 and result.fresh[0] < 0.52)
    True
    """
    n, d = as_count(n, "n", low=2), as_count(d, "d")
    n_real = as_count(n_real, "n_real", low=0, high=d, why="the number of features")
    sizes = np.array([as_count(k, "each k") for k in np.ravel(ks)], dtype=np.intp)
    if len(sizes) == 0 or (np.diff(sizes) <= 0).any():
        raise ValueError(f"ks must be a rising list of numbers of features, but is {sizes}.")
    rng = np.random.default_rng(rng)

    truth = as_positive(shift, "shift", or_zero=True) * (np.arange(d) < n_real)
    train, held = truth + rng.standard_normal((2, d)) / np.sqrt(n)
    chosen = select(train, rule(train, held), n)
    signs, counts = np.sign(train[chosen]), np.minimum(sizes, len(chosen))

    on_train = _accuracy_given_means(signs * train[chosen], counts, n, rng)
    on_holdout = _accuracy_given_means(signs * held[chosen], counts, n, rng)
    fresh_means = signs * truth[chosen] + rng.standard_normal(len(chosen)) / np.sqrt(n)
    on_fresh = _accuracy_given_means(fresh_means, counts, n, rng)
    return Accuracies(on_train, on_holdout, on_fresh, np.asarray(rule(on_train, on_holdout)))
