"""Semi-supervised learning: a few points have labels, and the rest show where points lie.

Throughout, y holds class numbers 0, …, k − 1, and −1 for "no label". The unlabeled points U tell
only of p(x), so each method assumes some tie between p(x) and p(y | x).

- `fit` assumes that each class is one Gaussian, and raises by EM the objective

      L(θ) = Σ_{i labeled} log p(xᵢ, yᵢ) + α Σ_{i in U} log p(xᵢ).

- The module `self_training` assumes that a classifier's confident guesses are right.
- The module `propagation` assumes that neighbors in a graph share a class.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from cs4786lib.learning import bases
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Ints,
    Seed,
    as_count,
    as_labels,
    as_points,
    as_positive,
    as_stopping,
    column_names,
)
from cs4786lib.numerics.runs import last, settled, stepwise
from cs4786lib.probabilistic import gmm, variance_floor
from cs4786lib.probabilistic.mixture import Mixture


@frozen
class LabeledMixture(Mixture):
    """A state of EM: a `Mixture` whose component c is class c, with that mixture's scores.

    Attributes
    ----------
    responsibilities : (n, k), p(y = c | xᵢ); a labeled point's row is its one-hot label
    objective : L
    iterations : how many M steps have used the unlabeled points
    converged : whether the gains have dwindled to below `tol` for each point's worth of weight
    """

    responsibilities: Floats
    objective: float
    iterations: int
    converged: bool


def as_partial(y: ArrayLike, n: int | None = None) -> Ints:
    """Return a copy of `y` as class numbers and −1s, in which no class from 0 up is skipped.

    >>> as_partial([0, -1, 2])
    Traceback (most recent call last):
    ValueError: y has no label of class 1. Number the classes from 0, and label one of each.
    """
    values, index = as_labels(y, "y", n)
    if values.dtype.kind not in "biuf" or values[0] < -1 or (values != values.round()).any():
        raise ValueError(
            f"y must hold class numbers from 0 up, and -1 for no label, but holds {values[:5]}. "
            "np.unique(names, return_inverse=True) turns names into numbers."
        )
    classes = values[values >= 0]
    if len(classes) == 0 or classes[-1] != len(classes) - 1:
        skipped = np.setdiff1d(np.arange(len(classes) + 1), classes)[0]
        raise ValueError(
            f"y has no label of class {skipped}. Number the classes from 0, and label one of each."
        )
    return values.astype(np.intp)[index]


def one_hot(y: Ints) -> Floats:
    """Return the (n, k) matrix Y with a 1 at each point's class. An unlabeled row is all zeros.

    >>> one_hot(np.array([1, -1, 0]))
    array([[0., 1.],
           [0., 0.],
           [1., 0.]])
    """
    return bases.one_hot(y, np.arange(y.max() + 1))


def hide(y: ArrayLike, per_class: int, rng: Seed = None) -> Ints:
    """Keep `per_class` labels of each class, chosen at random, and replace the rest by −1.

    >>> np.sort(hide([0, 0, 0, 1, 1], per_class=1, rng=0))
    array([-1, -1, -1,  0,  1])
    """
    labels, rng = as_partial(y), np.random.default_rng(rng)
    sizes = np.bincount(labels[labels >= 0])
    count = as_count(per_class, "per_class", high=int(sizes.min()), why="the smallest class's size")
    kept = np.full(len(labels), -1)
    for c in range(len(sizes)):
        kept[rng.choice(np.flatnonzero(labels == c), count, replace=False)] = c
    return kept


def e_step(X: Floats, y: Ints, mixture: Mixture, weight: float = 1.0) -> tuple[Floats, float]:
    """Return the (n, k) responsibilities, and L with α = `weight`. Labels are not guessed at.

    >>> mixture = Mixture([0.2, 0.8], [[0], [6]], [[1], [1]])
    >>> e_step(np.array([[3.0], [3.0]]), np.array([0, -1]), mixture)[0]
    array([[1. , 0. ],
           [0.2, 0.8]])
    """
    labeled = np.flatnonzero(y >= 0)
    R, marginal = gmm.e_step(X, mixture)
    log_joint = mixture.log_joint(X[labeled])
    R[labeled] = np.eye(R.shape[1])[y[labeled]]
    # `marginal` counts log p(x) for every point, so take the labeled ones out again.
    unlabeled = marginal - np.logaddexp.reduce(log_joint, axis=1).sum()
    return R, float(log_joint[np.arange(len(labeled)), y[labeled]].sum() + weight * unlabeled)


@stepwise
def steps(
    X: ArrayLike,
    y: ArrayLike,
    covariance: str = "tied",
    *,
    weight: float = 1.0,
    max_iter: int = 500,
    tol: float = 1e-7,
    ridge: ArrayLike | None = None,
) -> Iterator[LabeledMixture]:
    """Yield the fit to the labeled points alone, and then the state after each M step.

    The options are those of `fit`. The objective never falls.

    >>> X, y = [[0], [1], [3], [7], [8]], [0, 0, -1, 1, 1]
    >>> [state.means[0].round(2).item() for state in steps(X, y, max_iter=1)]
    [0.5, 1.33]
    """
    names, X = column_names(X), np.ascontiguousarray(as_points(X))
    labels, weight = as_partial(y, len(X)), as_positive(weight, "weight", or_zero=True)
    max_iter, tol = as_stopping(max_iter, tol)
    floor = variance_floor.default_ridge(X) if ridge is None else ridge
    say = np.where(labels >= 0, 1.0, weight)[:, None]
    mixture, history = gmm.m_step(X, one_hot(labels), covariance, ridge=floor), []
    for iteration in range(max_iter + 1):
        R, objective = e_step(X, labels, mixture, weight)
        history.append(objective)
        converged = weight == 0 or settled(history, tol * float(say.sum()))
        theta = mixture.weights, mixture.means, mixture.covariances
        yield LabeledMixture(*theta, R, objective, iteration, converged, names=names)
        if converged or iteration == max_iter:
            return
        mixture = gmm.m_step(X, say * R, covariance, ridge=floor)


def fit(
    X: ArrayLike,
    y: ArrayLike,
    covariance: str = "tied",
    *,
    weight: float = 1.0,
    max_iter: int = 500,
    tol: float = 1e-7,
    ridge: ArrayLike | None = None,
) -> LabeledMixture:
    """Fit one Gaussian to each class of the partly labeled (n, d) points.

    Parameters
    ----------
    covariance : one of `gmm.SHAPES`. A few labels can seldom pay for more than a shared ellipse.
    weight : α, how much an unlabeled point counts beside a labeled one. 0 is supervised learning.
    max_iter, tol, ridge : as in `gmm.fit`.

    >>> X, y = [[0], [1], [2], [3], [8], [9], [10]], [0, -1, -1, -1, 1, -1, -1]
    >>> fit(X, y, weight=0).predict([[4.5]]), fit(X, y).predict([[4.5]])
    (array([1]), array([0]))
    """
    run = steps(X, y, covariance, weight=weight, max_iter=max_iter, tol=tol, ridge=ridge)
    return last(run)
