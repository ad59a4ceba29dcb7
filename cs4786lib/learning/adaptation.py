"""Domain adaptation: learning from a *source* of labeled points for use on a different *target*.

Under covariate shift, P(y | x) is the same in both, and only the density of x moves, from p_S to
p_T. If p_S is above zero wherever p_T is, the risk on the target is a weighted risk on the source:

    E_T[ℓ] = E_S[r(x) ℓ],    r(x) = p_T(x) / p_S(x).

The ratio r needs no labels and no densities. A classifier that tells n source points from m target
points has the odds m·p_T(x) / (n·p_S(x)), which are r up to a constant. `fit` does all of this.

If P(y | x) changes, or the target lies where the source does not, no weights can help, and a few
target labels are needed. `pool` and `share_and_specialize` combine those with the source.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cs4786lib.learning import logistic, regression
from cs4786lib.numerics.frozen import frozen
from cs4786lib.numerics.inputs import (
    Floats,
    Names,
    as_fraction,
    as_points,
    as_positive,
    as_vector,
    as_weights,
    column_names,
    is_missing,
    with_names,
)
from cs4786lib.numerics.probability import softmax
from cs4786lib.numerics.scaling import (
    standardize_robustly,
)
from cs4786lib.probabilistic.sampling import effective_sample_size

Learner: TypeAlias = Callable[..., Any]
"""Like `regression.fit` or `logistic.fit`: takes X, y and ``weights=``, and returns a model."""


@frozen
class Shift:
    """What a domain classifier makes of n source points and m target points.

    Attributes
    ----------
    source_log_ratios, target_log_ratios : (n,) and (m,), the estimated log p_T(x)/p_S(x) at each
    converged : whether the classifier's fit has settled
    """

    source_log_ratios: Floats
    target_log_ratios: Floats
    converged: bool

    @property
    def weights(self) -> Floats:
        """(n,): the source points' importance weights, scaled to average 1."""
        return normalize(self.source_log_ratios)

    @property
    def separation(self) -> float:
        """How often a point is placed in its own domain, averaged over the two domains.

        Near ½ the classifier sees no shift, and near 1 no overlap. It is measured on the points
        that were fitted, so with few points and many features it is too high.
        """
        return float((self.source_log_ratios <= 0).mean() + (self.target_log_ratios > 0).mean()) / 2


@frozen
class Reweighted:
    """A `model` fitted with the (n,) `weights`, which are `shift`'s, perhaps clipped."""

    model: Any
    weights: Floats
    shift: Shift
    names: Names = None

    @property
    def ess(self) -> float:
        """About how many equally weighted source points the weighted ones are worth."""
        return effective_sample_size(self.weights)

    def predict(self, X: ArrayLike) -> NDArray:
        """Return the model's (m,) predictions for (m, d) points."""
        return self.model.predict(as_points(X, names=self.names))


@frozen
class Specialized:
    """A `model` fitted to augmented points, which had `d` features before."""

    model: Any
    d: int
    names: Names = None

    def predict(self, X: ArrayLike) -> NDArray:
        """Return the (m,) predictions for (m, d) points of the *target*."""
        X = as_points(X, columns=self.d, names=self.names)
        return self.model.predict(augment(X, in_target=True))


def weighted_risk(losses: ArrayLike, weights: ArrayLike) -> float:
    """Estimate the risk on the target as Σᵢ rᵢℓᵢ / Σᵢ rᵢ, from (n,) source losses and weights.

    >>> weighted_risk([0, 4], [3, 1])
    1.0
    """
    losses = as_vector(losses, "losses")
    r = as_weights(weights, len(losses))
    return float(r @ losses / r.sum())


def normalize(log_weights: ArrayLike) -> Floats:
    """Return weights that average 1, given their (n,) logarithms up to a constant.

    An average of 1 keeps a penalty as strong, beside the summed loss, as it is without weights.

    >>> normalize([1000, 1000 + np.log(3)])
    array([0.5, 1.5])
    """
    logs = as_vector(log_weights, "log_weights")
    return len(logs) * softmax(logs)[0]


def clip(weights: ArrayLike, cap: float) -> Floats:
    """Cut the (n,) weights down to `cap` times their mean, and then scale them to average 1.

    >>> clip([1, 1, 1, 13], cap=1.25)
    array([0.5, 0.5, 0.5, 2.5])
    """
    r = as_weights(weights, np.size(weights) or 1)
    clipped = np.minimum(r / r.mean(), as_positive(cap, "cap"))
    return clipped / clipped.mean()


def _domains(X: ArrayLike, target: ArrayLike, name: str, target_name: str) -> tuple[Floats, Floats]:
    """Both sets of points, with the target's columns matched to the source's."""
    source = as_points(X, name)
    return source, as_points(target, target_name, columns=source.shape[1], names=column_names(X))


def compare(source: ArrayLike, target: ArrayLike, penalty: float = 1) -> Shift:
    """Estimate p_T/p_S by logistic regression of (n, d) source against (m, d) target points.

    The log ratio is linear in the columns, so append squares to catch a change of spread. Columns
    are standardized, so the `penalty` does not depend on their units.

    >>> source, target = [[0], [0], [0], [1]], [[0], [1]]
    >>> np.exp(compare(source, target, penalty=0).source_log_ratios).round(4)
    array([0.6667, 0.6667, 0.6667, 2.    ])
    """
    source, target = _domains(source, target, "source", "target")
    n, m = len(source), len(target)
    both = standardize_robustly(np.vstack([source, target]))
    classifier = logistic.fit(both, np.repeat([0, 1], [n, m]), penalty)
    log_ratios = classifier.scores(both) + np.log(n / m)
    return Shift(log_ratios[:n], log_ratios[n:], classifier.converged)


def fit(
    X: ArrayLike,
    y: ArrayLike,
    target: ArrayLike,
    learn: Learner = regression.fit,
    *,
    features: Callable[[Floats], ArrayLike] = np.asarray,
    cap: float | None = None,
) -> Reweighted:
    """Fit (n, d) source points and their labels, weighted toward (m, d) unlabeled `target` points.

    The domain classifier sees ``features(X)``, and `learn` sees X itself. With a `cap`, the weights
    go through `clip`. Check the result's `ess` and ``shift.separation``.

    >>> x = np.linspace(-2, 2, 41)[:, None]
    >>> adapted = fit(x, x[:, 0] ** 2, target=x[25:])
    >>> bool(adapted.model.weights[0] > 1)  # without weights, the slope is 0
    True
    """
    names, (X, target) = column_names(X), _domains(X, target, "X", "target")
    shift = compare(features(X), features(target))
    weights = shift.weights if cap is None else clip(shift.weights, cap)
    return Reweighted(with_names(learn(X, y, weights=weights), names), weights, shift, names)


def _labeled(
    X: ArrayLike, y: ArrayLike, X_target: ArrayLike, y_target: ArrayLike
) -> tuple[Floats, Floats, NDArray]:
    """The source points, the target points, and all their labels in that order."""
    X, X_target = _domains(X, X_target, "X", "X_target")
    for name, labels, points in ("y", y, X), ("y_target", y_target, X_target):
        if np.shape(labels) != (len(points),):
            raise ValueError(
                f"{name} must have shape ({len(points)},), one label for each point, "
                f"but has shape {np.shape(labels)}."
            )
        if (missing := is_missing(labels)).any():
            raise ValueError(f"{name}[{missing.argmax()}] is missing. Drop that point first.")
    return X, X_target, np.concatenate([np.asarray(y), np.asarray(y_target)])


def pool(
    X: ArrayLike,
    y: ArrayLike,
    X_target: ArrayLike,
    y_target: ArrayLike,
    share: float = 0.5,
    learn: Learner = regression.fit,
) -> Any:
    """Fit one model to both labeled sets, giving the target the fraction `share` of all the weight.

    A share of 0 uses the source alone, and 1 the target alone. The weights average 1.

    >>> pool([[0], [0], [0]], [0, 0, 0], [[0]], [8], share=0.75).bias
    6.0
    """
    names, (X, X_target, labels) = column_names(X), _labeled(X, y, X_target, y_target)
    share = as_fraction(share, "share", or_zero=True)
    n, m = len(X), len(X_target)
    weights = (n + m) * np.repeat([(1 - share) / n, share / m], [n, m])
    return with_names(learn(np.vstack([X, X_target]), labels, weights=weights), names)


def augment(X: ArrayLike, in_target: bool) -> Floats:
    """Return (n, 3d): each source point x as (x, x, 0), or each target point as (x, 0, x).

    >>> augment([[1, 2]], in_target=True)
    array([[1., 2., 0., 0., 1., 2.]])
    """
    X = as_points(X)
    blank = np.zeros_like(X)
    return np.hstack([X, blank, X] if in_target else [X, X, blank])


def share_and_specialize(
    X: ArrayLike,
    y: ArrayLike,
    X_target: ArrayLike,
    y_target: ArrayLike,
    learn: Learner = logistic.fit,
) -> Specialized:
    """Fit shared weights plus a correction for each domain, by way of `augment`.

    It is the penalty that ties the domains together, so `learn` must have one. They share the
    bias, and the result depends on where the origin is: to free the bias, append a constant column.

    >>> X = [[-2], [-1], [1], [2]]
    >>> share_and_specialize(X, list("aabb"), X, list("bbaa")).predict([[3]]).tolist()
    ['a']
    """
    names, (X, X_target, labels) = column_names(X), _labeled(X, y, X_target, y_target)
    both = np.vstack([augment(X, in_target=False), augment(X_target, in_target=True)])
    return Specialized(learn(both, labels), X.shape[1], names)
