"""Setting points aside, so that a model is judged on points that it was not fitted to.

A split is a pair of arrays of row numbers: those to train on, and those held out.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from cs4786lib.numerics.inputs import Features, Ints, Seed, as_count, as_labels, as_positive

Split: TypeAlias = tuple[Ints, Ints]


def train_test(n: int, test_share: float = 0.25, rng: Seed = None) -> Split:
    """Shuffle the rows 0, …, n − 1, and hold out the fraction `test_share` of them.

    >>> [len(rows) for rows in train_test(10, 0.3, rng=0)]
    [7, 3]
    """
    n = as_count(n, "n", low=2)
    held = round(n * as_positive(test_share, "test_share"))
    if not 0 < held < n:
        raise ValueError(
            f"test_share must leave points on both sides, but {test_share} of {n} is {held}."
        )
    order = np.random.default_rng(rng).permutation(n)
    return order[held:], order[:held]


def per_class(y: ArrayLike, count: int, rng: Seed = None) -> Split:
    """Pick `count` random rows of each class in `y` to train on, and hold out the rest.

    The held-out rows are in random order, so any slice of them is a fair sample.

    >>> [len(rows) for rows in per_class(list("aaabbbb"), 2, rng=0)]
    [4, 3]
    """
    classes, labels = as_labels(y)
    smallest = int(np.bincount(labels).min())
    count = as_count(count, "count", high=smallest, why="the size of the smallest class")
    rng = np.random.default_rng(rng)
    order = rng.permutation(len(labels))
    picked = np.zeros(len(order), dtype=bool)
    for c in range(len(classes)):
        picked[np.flatnonzero(labels[order] == c)[:count]] = True
    return order[picked], rng.permutation(order[~picked])


def k_fold(n: int, k: int = 5, rng: Seed = None) -> list[Split]:
    """Deal the rows at random into k folds. Return k splits, each of which holds out one fold.

    >>> [len(held) for _, held in k_fold(7, 3, rng=0)]
    [3, 2, 2]
    """
    n = as_count(n, "n", low=2)
    k = as_count(k, "k", low=2, high=n, why=f"there are {n} points")
    fold = np.random.default_rng(rng).permutation(n) % k
    return [(np.flatnonzero(fold != j), np.flatnonzero(fold == j)) for j in range(k)]


def held_out_predictions(
    fit: Callable[[Features, NDArray], Any], X: Features, y: ArrayLike, folds: Iterable[Split]
) -> NDArray:
    """Cross-validate: predict each of the n points by the model that was fitted without its fold.

    ``fit(X, y)`` returns a model with a ``predict`` method. Whatever is learned from data, scaling
    too, belongs inside `fit`. The mean loss of the (n,) result estimates the risk.

    >>> from cs4786lib.learning import regression
    >>> held_out_predictions(regression.fit, [[0], [1], [2]], [0, 1, 4], k_fold(3, 3)).round(9)
    array([-2.,  2.,  2.])
    """
    X = X.tocsr() if sparse.issparse(X) else np.asanyarray(X)  # which keeps a mask
    y, folds = np.asanyarray(y), list(folds)
    if X.shape[:1] != y.shape[:1]:
        raise ValueError(
            f"X and y need a row for each point, but have shapes {X.shape}, {y.shape}."
        )
    rows = np.array([row for _, held in folds for row in held])
    if not np.array_equal(np.sort(rows), np.arange(len(y))):
        raise ValueError("folds must hold out every row exactly once, as those of k_fold do.")
    guesses = [fit(X[train], y[train]).predict(X[held]) for train, held in folds]
    return np.concatenate(guesses)[rows.argsort()]
